"""The query language: a tree of values, each node with its type rule, execution, source cells and wording."""
