"""Published formats, read into plain examples."""
