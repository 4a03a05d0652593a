"""What the library says, in Korean."""
