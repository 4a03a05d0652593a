"""DODUO: the types of columns, and their relations."""
