"""Whether a row's figures are the sum of those beside it. Rows are counted within one series."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

MAX_ROUNDING = 0.005  # of a total: how far its rounded parts may miss it
# A row with an ordinary name needs so many digits in agreement, beyond those of the number of rows.
CONVINCING_DIGITS = 4
DIGITS_AMONG_GROUPS = 2  # in a table that is known to have groups
MIN_PATTERN = 2  # totals that add up, after which others of their pattern need less evidence
RARELY = 4  # less often than once in so many
MIN_AGREEING_COLUMNS = 0.7


class Span(NamedTuple):
    """The rows that a total covers. It may stand among them."""

    start: int
    end: int


class Figures:
    """(rows, columns), as whole numbers of each column's last decimal, with 0 for no value."""

    def __init__(self, values: np.ndarray, is_member: np.ndarray) -> None:
        self.values, self.is_member = values, is_member
        self._sums = np.concatenate([np.zeros((1, values.shape[1])), (values * is_member[:, None]).cumsum(axis=0)])
        self._counts = np.concatenate([[0], (is_member & values.any(axis=1)).cumsum()])
        self._breaks = np.concatenate([[-1], np.flatnonzero(~is_member), [len(values)]])

    def spans(self, row: int) -> dict[str, Span]:
        """The members above it and below it, as far as the next row that is none; and all."""
        before = self._breaks[np.searchsorted(self._breaks, row) - 1]
        after = self._breaks[np.searchsorted(self._breaks, row, side="right")]
        return {"above": Span(before + 1, row), "below": Span(row + 1, after), "all": Span(0, len(self.values))}

    def summed_span(self, row: int, least: int = 2) -> Span | None:
        """Of those, the one that the row is the sum of in at least half of its columns."""
        own = self.values[row]
        for span in self.spans(row).values():
            inside = self.is_member[row] and span.start <= row < span.end
            count = self._counts[span.end] - self._counts[span.start] - inside
            total = self._sums[span.end] - self._sums[span.start] - own * inside
            agrees = (np.abs(total - own) <= np.minimum(count / 2, MAX_ROUNDING * np.abs(own))) & (own != 0)
            if count >= least and agrees.any() and 2 * agrees.sum() >= np.count_nonzero(own):
                return span
        return None


def possible_totals(values: np.ndarray, is_member: np.ndarray, possible: np.ndarray, found: int) -> dict[int, Span]:
    """Of the rows whose names allow it: first as if all were totals, then as if those that failed were members."""
    spans: dict[int, Span] = {}
    for members in (is_member & ~possible, is_member.copy()) if possible.any() else ():
        members[list(spans)] = False
        sums = Figures(values, members)
        for row in np.flatnonzero(possible).tolist():
            if row not in spans and (span := sums.summed_span(row, 1 if found + len(spans) >= MIN_PATTERN else 2)):
                spans[row] = span
    if 2 * len(spans) > possible.sum():
        return spans
    # Among 상계, 중계 and 하계, one may be the sum of its small neighbours by chance.
    digits = {row: np.log10(np.abs(values[row]) + 1).sum() for row in spans}
    covers_all = {row for row, span in spans.items() if span.end - span.start >= len(values) - 1}
    # Where many names end so and few of them add up, the ending is that of a word, such as 유량계.
    needed = math.inf if possible.sum() > RARELY * max(2, len(spans)) else 2 + math.log10(len(values))
    return {row: span for row, span in spans.items() if row in covers_all or digits[row] >= needed}


def unnamed_totals(values: np.ndarray, is_member: np.ndarray, has_groups: bool = False) -> dict[int, Span]:
    """Statistics list a province before its districts, or after them, with no word that marks it."""
    last = len(values) - 1
    leading = dict(_sums_of_earlier(values[::-1], is_member[::-1], has_groups))
    leading = {last - row: Span(last + 1 - span.end, last + 1 - span.start) for row, span in leading.items()}
    trailing = dict(_sums_of_earlier(values, is_member, has_groups))
    return max(leading, trailing, key=len)


def _sums_of_earlier(values: np.ndarray, is_member: np.ndarray, has_groups: bool) -> Iterator[tuple[int, Span]]:
    lead = values[:, np.abs(values).sum(axis=0).argmax()].tolist()
    leaves: list[int] = []
    running, reached = 0.0, {0.0: 0}  # the sum of the leaves so far, and how many it took to reach each such sum
    for row in np.flatnonzero(is_member).tolist():
        first = reached.get(running - lead[row], len(leaves)) if lead[row] > 0 else len(leaves)
        if len(parts := leaves[first:]) > 1 and _is_no_accident(values[row], values[parts], len(values), has_groups):
            has_groups = True
            yield row, Span(parts[0], row)
        else:
            running += lead[row]
            leaves.append(row)
            reached[running] = len(leaves)


def _is_no_accident(own: np.ndarray, parts: np.ndarray, rows: int, has_groups: bool) -> bool:
    """Round figures add up by chance, as 10,000,000 and 20,000,000 do, so only their significant digits count."""
    agrees = (parts.sum(axis=0) == own) & (own > 0)
    if agrees.sum() < MIN_AGREEING_COLUMNS * np.count_nonzero(own):
        return False
    whole = parts[:, agrees].astype(np.int64)
    # A column that is another times a price or a tax rate is no further evidence.
    reduced = np.unique(whole // np.gcd.reduce(whole, axis=0), axis=1)
    if reduced.shape[1] == 1 and len(parts) == 2 and not has_groups:  # as when two bills are paid at once
        return False
    digits = np.log10(np.abs(reduced).mean(axis=0)).sum()
    return digits >= (DIGITS_AMONG_GROUPS if has_groups else CONVINCING_DIGITS) + math.log10(rows)
