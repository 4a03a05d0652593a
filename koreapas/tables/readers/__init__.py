"""One reader for each format, and the guesses that find a table's title, header and body."""
