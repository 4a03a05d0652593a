"""Several tables as one: stacked if they have the same columns, joined if they share a key."""
