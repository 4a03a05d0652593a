"""Which cells a value came from. It is followed only for the values that end up in an answer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

RowMap = Callable[[np.ndarray], np.ndarray]  # from some rows to those of an earlier column; -1 is none


@dataclass(frozen=True, eq=False)
class Lineage:
    origin: tuple[Any, int] | None = None  # of a column that was read: its table, and its place there
    parents: tuple[tuple["Lineage", RowMap | None], ...] = ()
    parts: Sequence["Lineage"] = ()  # of columns that stand one under another
    starts: np.ndarray | None = None  # their first rows, and the end of the last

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
            rows = _in_order(rows)
            rows = rows[~np.isin(rows, before)] if len(before) else rows
            if not len(rows):
                continue
            followed[lineage] = np.concatenate([before, rows]) if len(before) else rows
            if lineage.origin:
                yield lineage.origin[0], rows, lineage.origin[1]
            waiting += [(parent, earlier(rows) if earlier else rows) for parent, earlier in lineage.parents[::-1]]
            for part, own in lineage._in_parts(rows):
                if part.origin:  # one of thousands, so it is spared the bookkeeping
                    yield part.origin[0], own, part.origin[1]
                else:
                    waiting.append((part, own))

    def _in_parts(self, rows: np.ndarray) -> Iterator[tuple["Lineage", np.ndarray]]:
        if self.starts is not None:
            cuts = np.searchsorted(rows, self.starts)
            within = rows - np.repeat(self.starts[:-1], np.diff(cuts))
            for at in np.flatnonzero(np.diff(cuts)).tolist():
                yield self.parts[at], within[cuts[at] : cuts[at + 1]]


def _in_order(rows: np.ndarray) -> np.ndarray:
    """Each once, and without -1. They usually are so already."""
    if len(rows) > 1 and not (rows[1:] > rows[:-1]).all():
        rows = np.sort(rows)
        rows = rows[np.append(True, rows[1:] > rows[:-1])]
    return rows[rows.searchsorted(0) :]
