"""Dates and periods against each other, as stretches of time."""

from dataclasses import replace

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.scope import Scope
from koreapas.tables.column import Column
from koreapas.values.periods import Period, date_part, without_year


def compare_times(scope: Scope, op: str, left: Column, right: Column, is_bound: bool) -> tuple[np.ndarray, np.ndarray]:
    """Where it holds, and where nobody can say. `is_bound` is for a constant on the right."""
    left = _in_same_calendar(scope, left, right)
    both = left.known & right.known
    is_before, is_after = left.ends <= right.values, left.values >= right.ends
    is_within = (left.values >= right.values) & (left.ends <= right.ends)
    is_longer = both & ~(is_before | is_after | is_within)
    if not is_bound:  # a day, and a moment of that day
        is_within, is_longer = is_within | is_longer, np.zeros_like(both)
    if op in ("=", "!="):
        if is_longer.any() and not is_within.any():
            raise KoreapasError(f"{left.name} has nothing as short as {right.name}")
        # A year's own row answers for it, and not the months beside it.
        if op == "=" and is_bound and (is_same := both & (left.order == right.order)).any():
            is_within = is_same
        return is_within == (op == "="), np.zeros_like(both)
    holds = {
        "<": is_before,
        ">": is_after,
        ">=": left.values >= right.values if is_bound else ~is_before,
        "<=": left.ends <= right.ends if is_bound else ~is_after,
    }[op]
    edge = right.values if op in ("<", ">=") else right.ends
    return holds, is_longer & (left.values < edge) & (edge < left.ends)


def _in_same_calendar(scope: Scope, left: Column, right: Column) -> Column:
    if not (left.known.any() and right.known.any()):
        return left
    if right.is_yearless and not left.is_yearless:
        bare = replace(left, values=np.where(left.known, without_year(left.values), np.nan))
        within = (bare.values >= right.values) & (bare.values < right.ends)
        if len(years := np.unique(date_part(left.values[within], "year"))) > 1:
            scope.warn(f"{right.name} has no year, and is taken in each of {len(years)} years")
        return bare
    if left.is_yearless and not right.is_yearless:
        raise KoreapasError(f"{left.name} does not say which year it is")
    if _is_term(left) != _is_term(right):
        raise KoreapasError("the table does not say which year each 기 is")
    return left


def _is_term(column: Column) -> bool:
    assert column.grains is not None
    row = column.known.argmax()
    return Period(column.values[row], column.grains[row]).is_term
