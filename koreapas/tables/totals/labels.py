"""The columns that name a table's rows, and how they divide those into series."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from koreapas.tables.column import Column, Kind
from koreapas.tables.totals.names import Claim, claim_of
from koreapas.values.column import distinct_texts


class Label:
    def __init__(self, place: int, column: Column, indents: Sequence[int] = ()) -> None:
        assert column.texts is not None
        self.place, self.column, self.texts, self.indents = place, column, column.texts, indents
        self.names, self.codes = distinct_texts(self.texts)
        self.claims = np.array([claim_of(name) for name in self.names])[self.codes]
        self.is_blank = self.named([name for name in self.names if name in ("", "-")])

    def named(self, names: Iterable[str]) -> np.ndarray:
        wanted = set(names)
        return np.array([name in wanted for name in self.names])[self.codes]

    @cached_property
    def is_open(self) -> np.ndarray:
        """The rows that it does not narrow down."""
        return self.is_blank | (self.claims >= Claim.LIKELY)

    @cached_property
    def makes_groups(self) -> bool:
        return self.column.kind != Kind.DATE and np.bincount(self.codes[~self.is_blank]).max(initial=0) > 1

    def crosses(self, other: "Label") -> bool:
        """Its names recur under each of the other's, as years do under regions. Districts do not."""
        pairs = len(np.unique(self.codes * len(other.names) + other.codes))
        return pairs >= 2 * len(self.names) and pairs >= 1.5 * len(other.names)


def combined(labels: Sequence[Label], count: int) -> np.ndarray:
    """A number for each row, the same where all those labels are."""
    codes = np.zeros(count, dtype=np.int64)
    for label in labels:
        codes = np.unique(codes * len(label.names) + label.codes, return_inverse=True)[1]
    return codes


def series_of(label: Label, labels: Sequence[Label]) -> list[np.ndarray]:
    """The sets of rows that differ only in that label, each in the table's order."""
    dividing = [one for one in labels if (one.makes_groups if one.place < label.place else one.crosses(label))]
    codes = combined([one for one in dividing if one is not label], len(label.codes))
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def has_members(label: Label, rows: np.ndarray, alike_in: Sequence[Label], open_cells: bool) -> np.ndarray:
    """Of those rows, the ones beside which stands an ordinary row with the same other labels.

    A blank matches any label and, with `open_cells`, so does a word such as 소계.
    """
    found = np.zeros(len(rows), dtype=bool)
    wild = np.array([(one.is_open if open_cells else one.is_blank)[rows] for one in alike_in]).reshape(-1, len(rows))
    for pattern in np.unique(wild, axis=1).T if len(alike_in) else [()]:
        codes = combined([one for one, is_wild in zip(alike_in, pattern) if not is_wild], len(label.codes))
        these = np.equal(wild.T, pattern).all(axis=1)
        found[these] = np.isin(codes[rows[these]], codes[~label.is_open])
    return found
