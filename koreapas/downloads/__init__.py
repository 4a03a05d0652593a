"""The public data sets: where each is, and fetching it."""
