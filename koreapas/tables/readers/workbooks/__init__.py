"""Workbooks. Each format fills a Sheet, which becomes the grid that its author sees."""
