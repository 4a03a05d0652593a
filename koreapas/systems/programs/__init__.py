"""The programs that could answer a question: conditions on rows, a pick among them, and an operation on a column."""
