"""Rows in groups, and in order within them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from koreapas.tables.column import Column
from koreapas.tables.lineage import RowMap


@dataclass(frozen=True, eq=False)
class Groups:
    ids: np.ndarray  # of each row; -1 for one that is in none
    count: int

    @classmethod
    def of(cls, keys: Sequence[np.ndarray], rows: np.ndarray) -> "Groups":
        """Those of the mask `rows` that have the same keys, in the keys' order. With no keys there is one group."""
        found, count = np.zeros(rows.sum(), dtype=np.int64), 1
        for key in keys:
            distinct, codes = np.unique(key[rows], return_inverse=True)
            present, found = np.unique(found * len(distinct) + codes, return_inverse=True)
            count = len(present)
        ids = np.full(len(rows), -1)
        ids[rows] = found
        return cls(ids, count)

    def only(self, rows: np.ndarray) -> "Groups":
        return Groups(np.where(rows, self.ids, -1), self.count)

    @cached_property
    def rows(self) -> np.ndarray:
        return np.flatnonzero(self.ids >= 0)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.ids[self.rows], minlength=self.count)

    @cached_property
    def starts(self) -> np.ndarray:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def together(self) -> np.ndarray:
        return self.sorted_by()

    def sorted_by(self, *keys: np.ndarray) -> np.ndarray:
        """The rows, group after group."""
        return self.rows[np.lexsort([key[self.rows] for key in (*keys[::-1], self.ids)])]

    def pick(self, ordered: np.ndarray, places: np.ndarray | int = 0) -> np.ndarray:
        """From the result of `sorted_by`: each group's row at that place, or -1 if it has none."""
        return np.append(ordered, -1)[np.where(self.sizes > 0, self.starts + places, -1)]

    @cached_property
    def firsts(self) -> np.ndarray:
        return self.pick(self.together)

    def rows_of(self, group: int) -> np.ndarray:
        return self.together[self.starts[group] :][: self.sizes[group]]

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.ids[self.rows], values[self.rows], minlength=self.count).astype(float)

    def holding(self, rows: np.ndarray) -> np.ndarray:
        """Which groups have a row of that mask."""
        return self.sums(rows) > 0

    def differing(self, keys: np.ndarray) -> np.ndarray:
        """Which groups have several of those keys."""
        return self.holding(keys != keys[self.firsts[self.ids]]) if len(self.rows) else np.zeros(self.count, bool)

    @property
    def members(self) -> RowMap:
        return lambda groups: np.flatnonzero(np.isin(self.ids, groups))

    def ranks(self, keys: Sequence[np.ndarray], dense: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The first and the last place, from 1, that each row shares with its equals. NaN outside the groups."""
        equals = Groups.of([self.ids, *keys], self.ids >= 0)
        first, last = np.full((2, len(self.ids)), np.nan)
        own, before = equals.ids[self.rows], equals.ids[self.pick(equals.together)[self.ids[self.rows]]]
        first[self.rows] = 1 + (own - before if dense else equals.starts[own] - equals.starts[before])
        last[self.rows] = first[self.rows] + (0 if dense else equals.sizes[own] - 1)
        return first, last


def identity(column: Column) -> np.ndarray:
    """Equal for equal values, and for two blanks."""
    return np.where(column.known, column.order, np.inf)


def listing_order(column: Column) -> np.ndarray:
    """Names are listed as the file lists them; all else in its own order."""
    if not column.kind.is_words or column.texts is None:
        return identity(column)
    _, first, codes = np.unique(identity(column), return_index=True, return_inverse=True)
    return first[codes]
