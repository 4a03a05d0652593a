"""Making questions that no one had to label."""
