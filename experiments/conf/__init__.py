"""Hydra finds configs in a wheel only if their folder is a package."""
