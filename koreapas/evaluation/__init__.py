"""Metrics, prediction files and their comparison."""
