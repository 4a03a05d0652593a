"""The paper's system, and its span baseline."""
