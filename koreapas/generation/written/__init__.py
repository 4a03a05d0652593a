"""Freely worded questions with their queries, on invented tables. A model wrote them."""
