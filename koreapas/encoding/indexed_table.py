"""What is known of a table before any question, worked out on first use and kept."""

from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.language.search import searchable
from koreapas.tables.stated_units import UNMEASURED
from koreapas.tables.table import NAMING_COLUMNS, Table
from koreapas.tables.typed import type_table
from koreapas.values.codes import distinct_texts
from koreapas.values.column import MISSING, ColumnValues, read_column

if TYPE_CHECKING:
    import polars as pl


class IndexedTable:
    def __init__(self, table: Table) -> None:
        if not table.height or not table.header:
            raise KoreapasError("the table has no rows under its header, so no cell can be the answer")
        self.table = table
        self._values: dict[int, ColumnValues] = {}
        self._distinct: dict[int, tuple[list[str], np.ndarray]] = {}
        self._holds_years: dict[int, bool] = {}

    def values(self, column: int) -> ColumnValues:
        if column not in self._values:
            self._values[column] = read_column(self.table.column(column))
        return self._values[column]

    def distinct(self, column: int) -> tuple[list[str], np.ndarray]:
        """A column's distinct texts, and each row's place among them."""
        if column not in self._distinct:
            self._distinct[column] = distinct_texts(self.table.column(column))
        return self._distinct[column]

    def filled(self, column: int) -> np.ndarray:
        """A mask of the rows that have something in that column: not a blank, a dash or a zero."""
        values = self.values(column)
        if values.kind != "text":
            return np.nan_to_num(values.values) != 0
        texts, codes = self.distinct(column)
        return np.array([text.strip("–—").lower() not in MISSING for text in texts])[codes]

    def amounts(self, column: int) -> np.ndarray | None:
        """Its numbers, or its years, if it can be computed with."""
        values = self.values(column)
        if values.kind == "date" and not np.nan_to_num(values.values % 10_000).any():
            return values.values // 10_000
        return values.values if values.kind == "number" else None

    def holds_years(self, column: int) -> bool:
        if column not in self._holds_years:
            amounts = self.amounts(column)
            known = np.zeros(1) if amounts is None else amounts[~np.isnan(amounts)]
            self._holds_years[column] = bool(((known >= 1800) & (known <= 2100) & (known % 1 == 0)).all())
        return self._holds_years[column]

    def is_measured(self, column: int) -> bool:
        """It holds figures, and not years, codes or ranks."""
        is_label = UNMEASURED.search(self.table.header[column]) or self.holds_years(column)
        return self.values(column).kind == "number" and not is_label

    @cached_property
    def naming_column(self) -> int:
        """Of the leading columns that hold no figures, the one that best tells the rows apart."""
        leading = range(min(NAMING_COLUMNS, len(self.table.header)))
        return max(
            leading,
            key=lambda column: (
                len(self.distinct(column)[0])
                * (1 if self.values(column).kind == "text" else 0.01 if self.is_measured(column) else 0.3)
            ),
        )

    @cached_property
    def totals(self) -> np.ndarray:
        """A mask of the rows that are no members: totals, parts of other rows, and notes."""
        return type_table(self.table).hidden > 0

    @cached_property
    def search_rows(self) -> "pl.Series":
        return searchable(self.table.rows)

    @cached_property
    def search_names(self) -> "pl.Series":
        """One line: all that the table and its columns are called."""
        table, source = self.table, self.table.source
        return searchable(
            [[table.title, *table.header, *([PurePath(source.file).stem, source.sheet] if source else [])]]
        )

    @cached_property
    def ordinary_rows(self) -> np.ndarray:
        """Those that are no total, and so can be the largest."""
        return np.flatnonzero(~self.totals)
