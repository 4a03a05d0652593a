"""Configured training runs."""
