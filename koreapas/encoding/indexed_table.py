"""What is known of a table before any question, worked out on first use and kept."""

from functools import cached_property
from pathlib import PurePath

import numpy as np
import polars as pl

from koreapas.encoding.cues import TOTAL
from koreapas.encoding.search import searchable
from koreapas.errors import KoreapasError
from koreapas.tables.table import Table
from koreapas.values.column import ColumnValues, read_column


class IndexedTable:
    def __init__(self, table: Table) -> None:
        if not table.rows or not table.header:
            raise KoreapasError("the table has no rows under its header, so no cell can be the answer")
        self.table = table
        self._values: dict[int, ColumnValues] = {}

    def values(self, column: int) -> ColumnValues:
        if column not in self._values:
            self._values[column] = read_column(self.table.column(column))
        return self._values[column]

    @cached_property
    def search_rows(self) -> pl.Series:
        return searchable(self.table.rows)

    @cached_property
    def search_names(self) -> pl.Series:
        """One line: all that the table and its columns are called."""
        table, source = self.table, self.table.source
        return searchable(
            [[table.title, *table.header, *([PurePath(source.file).stem, source.sheet] if source else [])]]
        )

    @cached_property
    def ordinary_rows(self) -> np.ndarray:
        """Those that are no total, and so can be the largest; or all, if none is."""
        totals = {
            text
            for column in range(min(2, len(self.table.header)))
            for text in set(self.table.column(column))
            if TOTAL.fullmatch(text)
        }
        rows = np.flatnonzero([totals.isdisjoint(row[:2]) for row in self.table.rows])
        return rows if len(rows) else np.arange(len(self.table.rows))
