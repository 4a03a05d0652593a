"""Readings that are not trusted however well they score, since a rule can tell that the table lacks what is asked."""
