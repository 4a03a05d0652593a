"""The multi-hop reader: a plan, and one hop at a time."""
