"""What takes a table and gives a table."""
