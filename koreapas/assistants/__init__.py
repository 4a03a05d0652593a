"""Working with language models: being their tool, and letting one write a query."""
