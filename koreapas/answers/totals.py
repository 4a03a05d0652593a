"""Rows that sum up other rows, and so must not be counted with them."""

import math
import re
from collections.abc import Sequence

import numpy as np

from koreapas.answers.places import NAMING_COLUMNS
from koreapas.tables.table import Table

TOTAL = re.compile(r"(?:[합총소누] ?계|계|전 ?[국체]|총합|평균|(?:grand |sub)?totals?|all)(?: ?\(.*\))?", re.IGNORECASE)
CHECKED_COLUMNS = 4
# Beyond those of the number of rows: with so many digits in agreement, a sum is no accident.
CONVINCING_DIGITS = 6

_NAMED_TOTAL = re.compile(r".{1,30}(?:[ (][합총소] ?계\)?| 계|[합총소]계| (?:sub)?totals?:?)|totals?:", re.IGNORECASE)


def is_total(label: str) -> bool:
    return bool(TOTAL.fullmatch(label) or _NAMED_TOTAL.fullmatch(label))


def total_rows(table: Table, figures: Sequence[np.ndarray]) -> np.ndarray:
    """A mask of the rows that are called a total, or that are the sum of those beside them in `figures`."""
    totals = np.zeros(len(table.rows), dtype=bool)
    for column in range(min(NAMING_COLUMNS, len(table.header))):
        cells = table.column(column)
        labels = set(filter(is_total, set(cells)))
        marked = np.array([cell in labels for cell in cells]) if labels else totals
        if not marked.all():  # a column that says 합계 throughout tells no row from another
            totals |= marked
    whole = [column for column in map(np.nan_to_num, figures) if (column == column.round()).all() and column.any()]
    distinct = {column.tobytes(): column for column in whole if column.min() >= 0 and column.sum() < 2**53}
    if distinct:
        largest = sorted(distinct.values(), key=lambda column: -column.sum())[:CHECKED_COLUMNS]
        values = np.stack(largest, axis=1)
        totals |= _sums_of_earlier(values[::-1], totals[::-1])[::-1]
        totals |= _sums_of_earlier(values, totals)
    return totals if not totals.all() else ~totals


def _sums_of_earlier(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Statistics list a province beside its districts, with no word that marks it."""
    is_long = np.log10(values + 1).sum(axis=1) >= CONVINCING_DIGITS + math.log10(len(values))
    sums = np.zeros(len(values), dtype=bool)
    running = (0,) * values.shape[1]
    reached, parts, has_groups = {running: 0}, 0, False
    for row in np.flatnonzero(~known).tolist() if is_long.any() else []:
        cells = values[row].tolist()
        length = parts - reached.get(tuple(total - cell for total, cell in zip(running, cells)), parts)
        # A row that only repeats its neighbour is a group of one, in a table that has groups.
        if is_long[row] and (length > 1 or (length == 1 and has_groups)):
            sums[row] = has_groups = True
        else:
            running, parts = tuple(total + cell for total, cell in zip(running, cells)), parts + 1
            reached[running] = parts
    return sums
