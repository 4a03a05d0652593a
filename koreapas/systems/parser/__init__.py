"""The parser as a system: how it is trained, stored and asked."""
