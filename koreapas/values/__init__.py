"""Text to numbers, dates and durations, and their order within a column."""
