"""The one rule for which rows are totals, parts or notes. outline.py applies it."""
