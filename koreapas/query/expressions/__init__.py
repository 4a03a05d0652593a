"""What gives a value for each row, or for each group."""
