"""A folder for each system. Its spec.py needs no torch, and its head.py is imported on use."""
