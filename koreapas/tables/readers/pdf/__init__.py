"""Tables in a PDF, found from its characters and its rules."""
