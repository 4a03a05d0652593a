"""The Table, and one reader for each kind of file."""
