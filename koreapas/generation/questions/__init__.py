"""Questions with known answers, generated from tables."""
