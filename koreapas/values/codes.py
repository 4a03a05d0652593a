"""Numbering the distinct values of a column. Sorting is avoided where counting will do."""

from collections.abc import Iterable

import numpy as np

SORTED_UP_TO = 2000  # values, below which the call costs more than the work
MAX_SPARSENESS = 4  # whole numbers are counted if their range is at most so many times their number


def distinct_texts(cells: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """In order of appearance, and each cell's place among them."""
    cells = cells if isinstance(cells, list) else list(cells)
    places = dict(zip(dict.fromkeys(cells), range(len(cells))))
    if len(places) == len(cells):
        return list(places), np.arange(len(cells))
    return list(places), np.fromiter(map(places.__getitem__, cells), dtype=np.int64, count=len(cells))


def dense_codes(values: np.ndarray) -> tuple[np.ndarray, int]:
    """Each value's place among the distinct values in order, and how many those are. NaN is one value, the last."""
    if (offsets := _offsets(values)) is not None:
        is_used = np.zeros(offsets.max() + 1, dtype=bool)
        is_used[offsets] = True
        count = int(np.count_nonzero(is_used))
        return offsets if count == len(is_used) else (is_used.cumsum() - 1)[offsets], count
    if len(values) > SORTED_UP_TO:
        distinct, codes = np.unique(values, return_inverse=True)
        return codes, len(distinct)
    ordered = np.sort(values)  # on a short array, np.unique takes four times as long
    lower = ordered[:-1][(ordered[:-1] != ordered[1:]) & (ordered[:-1] == ordered[:-1])]
    return lower.searchsorted(values), len(lower) + bool(len(values))


def count_distinct(values: np.ndarray) -> int:
    """None may be NaN."""
    if len(values) <= SORTED_UP_TO:
        return len(set(values.tolist()))
    if (offsets := _offsets(values)) is not None:
        return int(np.count_nonzero(np.bincount(offsets)))
    ordered = np.sort(values)
    return int(np.count_nonzero(ordered[:-1] != ordered[1:])) + 1


def first_rows(codes: np.ndarray, count: int) -> np.ndarray:
    """For each code below `count`, the first row that has it, or -1. A code of -1 is none."""
    firsts = np.full(count + 1, len(codes))
    # A long column has usually shown all its codes near its start.
    for end in (SORTED_UP_TO, len(codes)) if count < SORTED_UP_TO < len(codes) else (len(codes),):
        np.minimum.at(firsts, codes[:end], np.arange(end))
        if (firsts[:-1] < len(codes)).all():
            return firsts[:-1]
    return np.where(firsts < len(codes), firsts, -1)[:-1]


def _offsets(values: np.ndarray) -> np.ndarray | None:
    """From the least, if they are many whole numbers in a narrow range."""
    if len(values) <= SORTED_UP_TO:
        return None
    least = values.min()
    if not float(values.max()) - float(least) <= MAX_SPARSENESS * len(values):
        return None
    shifted = values.astype(np.int64) - int(least) if values.dtype.kind != "f" else values - least if least else values
    offsets = shifted.astype(np.int64, copy=False)
    return offsets if offsets is shifted or (offsets == shifted).all() else None
