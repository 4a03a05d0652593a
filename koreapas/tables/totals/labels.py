"""The columns that name a table's rows, and how they divide those into series."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np

from koreapas.tables.column import Column, Kind
from koreapas.tables.totals.names import CLAIMING, OVERLAPPING, Claim, claim_of, overlapping_groups
from koreapas.values.codes import count_distinct, dense_codes


class Label:
    def __init__(self, place: int, column: Column, indents: Sequence[int] = ()) -> None:
        assert column.texts is not None
        self.place, self.column, self.texts, self.indents = place, column, column.texts, indents
        self.cells, self.names, self.codes = column.written, column.written.distinct, column.written.codes
        self.claims = self._by_row({at: claim_of(name) for at, name in self.cells.found(CLAIMING).items()}, np.int8)
        self.is_blank = self.named(["", "-"])
        self._crosses: dict[Label, bool] = {}

    def _by_row(self, by_name: Mapping[int, int], dtype: type) -> np.ndarray:
        if not any(by_name.values()):
            return np.zeros(len(self.codes), dtype=dtype)
        results: np.ndarray = np.zeros(len(self.names), dtype=dtype)
        results[[*by_name]] = [*by_name.values()]
        return results[self.codes]

    def named(self, names: Collection[str]) -> np.ndarray:
        return self._by_row(dict.fromkeys(self.cells.places_of(names), True), bool)

    def is_same_as(self, other: "Label") -> np.ndarray:
        """The rows in which the two have the same text."""
        few, many = sorted((self, other), key=lambda one: len(one.names))
        if not many.cells.places_of(few.names):
            return np.zeros(len(self.codes), dtype=bool)
        return self.texts == other.texts

    @cached_property
    def overlapping(self) -> np.ndarray:
        """The rows that stand for others which it also lists."""
        is_worth_a_look = self.cells.matching(OVERLAPPING).any()
        return self.named(overlapping_groups(self.names) if is_worth_a_look else ())

    @cached_property
    def is_open(self) -> np.ndarray:
        """The rows that it does not narrow down."""
        return self.is_blank | (self.claims >= Claim.LIKELY)

    @cached_property
    def makes_groups(self) -> bool:
        filled_names = len(self.names) - len(self.cells.places_of(["", "-"]))
        return self.column.kind != Kind.DATE and int(np.count_nonzero(~self.is_blank)) > filled_names

    def crosses(self, other: "Label") -> bool:
        """Its names recur under each of the other's, as years do under regions. Districts do not."""
        if other not in self._crosses:
            needed = max(2 * len(self.names), 1.5 * len(other.names))
            pairs = self.codes.astype(np.int64) * len(other.names) + other.codes
            self._crosses[other] = len(pairs) >= needed and count_distinct(pairs) >= needed
        return self._crosses[other]


def combined(labels: Sequence[Label], count: int) -> np.ndarray:
    """A number for each row, the same where all those labels are."""
    codes = np.zeros(count, dtype=np.int64)
    for label in labels:
        codes = dense_codes(codes * len(label.names) + label.codes)[0]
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
