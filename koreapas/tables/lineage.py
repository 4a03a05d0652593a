"""Which cells a value came from. It is followed only for the values that end up in an answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

RowMap = Callable[[np.ndarray], np.ndarray]  # from some rows to those of an earlier column; -1 is none


@dataclass(frozen=True, eq=False)
class Lineage:
    origin: tuple[Any, int] | None = None  # of a column that was read: its table, and its place there
    parents: tuple[tuple["Lineage", RowMap | None], ...] = ()

    @classmethod
    def of(cls, *parents: "Lineage") -> "Lineage":
        """Each row comes from the same row of those."""
        return cls(parents=tuple((parent, None) for parent in parents))

    def through(self, rows: RowMap) -> "Lineage":
        return Lineage(parents=((self, rows),))

    def cells(self, rows: np.ndarray) -> Iterator[tuple[Any, np.ndarray, int]]:
        """A table, some of its rows and a column. A column that several others share is followed once."""
        followed: dict[Lineage, np.ndarray] = {}
        waiting = [(self, rows)]
        while waiting:
            lineage, rows = waiting.pop()
            before = followed.get(lineage, rows[:0])
            rows = np.setdiff1d(rows[rows >= 0], before)
            if not len(rows):
                continue
            followed[lineage] = np.concatenate([before, rows])
            if lineage.origin:
                yield lineage.origin[0], rows, lineage.origin[1]
            waiting += [(parent, earlier(rows) if earlier else rows) for parent, earlier in lineage.parents[::-1]]
