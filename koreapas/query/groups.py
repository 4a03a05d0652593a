"""Rows in groups, and in order within them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from koreapas.tables.column import Column
from koreapas.tables.lineage import RowMap
from koreapas.values.codes import dense_codes, first_rows


@dataclass(frozen=True, eq=False)
class Groups:
    ids: np.ndarray  # of each row; -1 for one that is in none
    count: int

    @classmethod
    def of(cls, keys: Sequence[np.ndarray], rows: np.ndarray) -> "Groups":
        """Those of the mask `rows` that have the same keys, in the keys' order. With no keys there is one group."""
        is_of_all = bool(rows.all())
        found, count = np.zeros(np.count_nonzero(rows), dtype=np.int64), 1
        for number, key in enumerate(keys):
            codes, distinct = dense_codes(key if is_of_all else key[rows])
            found, count = dense_codes(found * distinct + codes) if number else (codes, distinct)
        if is_of_all:
            return cls(found, count)
        ids = np.full(len(rows), -1)
        ids[rows] = found
        return cls(ids, count)

    def only(self, rows: np.ndarray) -> "Groups":
        return self if rows.all() else Groups(np.where(rows, self.ids, -1), self.count)

    @cached_property
    def is_grouped(self) -> np.ndarray:
        return self.ids >= 0

    @cached_property
    def _own(self) -> np.ndarray | slice:
        """Its rows, as an index that copies nothing if they are all."""
        return slice(None) if self.is_grouped.all() else self.rows

    @cached_property
    def rows(self) -> np.ndarray:
        return np.flatnonzero(self.is_grouped)

    @cached_property
    def sizes(self) -> np.ndarray:
        if self.count == 1:
            return np.array([np.count_nonzero(self.is_grouped)])
        return np.bincount(self.ids[self._own], minlength=self.count)

    @cached_property
    def starts(self) -> np.ndarray:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def together(self) -> np.ndarray:
        return self.sorted_by()

    def sorted_by(self, *keys: np.ndarray) -> np.ndarray:
        """The rows, group after group."""
        if not keys and self.count == 1:
            return self.rows
        return self.rows[np.lexsort([key[self.rows] for key in (*keys[::-1], self.ids)])]

    def pick(self, ordered: np.ndarray, places: np.ndarray | int = 0) -> np.ndarray:
        """From the result of `sorted_by`: each group's row at that place, or -1 if it has none."""
        return np.append(ordered, -1)[np.where(self.sizes > 0, self.starts + places, -1)]

    @cached_property
    def firsts(self) -> np.ndarray:
        return first_rows(self.ids, self.count)

    def rows_of(self, group: int) -> np.ndarray:
        return self.together[self.starts[group] :][: self.sizes[group]]

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.ids[self._own], values[self._own], minlength=self.count).astype(float)

    def holding(self, rows: np.ndarray) -> np.ndarray:
        """Which groups have a row of that mask."""
        if rows.all():
            return self.sizes > 0
        return self.sums(rows) > 0 if rows.any() else np.zeros(self.count, dtype=bool)

    def differing(self, keys: np.ndarray) -> np.ndarray:
        """Which groups have several of those keys."""
        return self.holding(keys != keys[self.firsts[self.ids]]) if len(self.rows) else np.zeros(self.count, bool)

    @property
    def members(self) -> RowMap:
        def rows(groups: np.ndarray) -> np.ndarray:
            is_wanted = np.zeros(self.count + 1, dtype=bool)
            is_wanted[groups] = True
            return self.rows if is_wanted[:-1].all() else np.flatnonzero(is_wanted[self.ids])

        return rows

    def least_by(self, key: np.ndarray) -> np.ndarray:
        """Each group's first row with the least key, or -1. It sorts nothing."""
        least = np.full(self.count + 1, np.inf)
        np.fmin.at(least, self.ids, key)
        return self.only(key == least[self.ids]).firsts

    def ranks(self, keys: Sequence[np.ndarray], dense: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The first and the last place, from 1, that each row shares with its equals. NaN outside the groups."""
        equals = Groups.of([self.ids, *keys], self.is_grouped)
        first, last = np.full((2, len(self.ids)), np.nan)
        own, before = equals.ids[self.rows], equals.ids[self.pick(equals.together)[self.ids[self.rows]]]
        first[self.rows] = 1 + (own - before if dense else equals.starts[own] - equals.starts[before])
        last[self.rows] = first[self.rows] + (0 if dense else equals.sizes[own] - 1)
        return first, last


def identity(column: Column) -> np.ndarray:
    """Equal for equal values, and for two blanks."""
    return np.where(column.known, column.order, np.inf)
