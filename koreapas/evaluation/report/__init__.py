"""The report: the tables and figure of the paper's section 4, and error analysis."""
