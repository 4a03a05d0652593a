"""From each group's values to one. Blanks have been taken out of the groups already."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import cache

import numpy as np

from koreapas.query.groups import Groups
from koreapas.tables.column import EXACT_FLOATS, Column, Kind, settled
from koreapas.tables.lineage import Lineage
from koreapas.values.figures import decimal_of
from koreapas.values.units import Unit


def _result(
    column: Column,
    groups: Groups,
    values: np.ndarray,
    decimals: int | None = None,
    precise: Callable[[int], Decimal] | None = None,
) -> Column:
    """In the unit of the group's figures, and resting on all of them."""
    return Column(
        column.name,
        Kind.NUMBER,
        np.where(groups.sizes > 0, values, np.nan),
        column.lineage.through(groups.members),
        units=column.units,
        unit_of_row=None if column.unit_of_row is None else np.append(column.unit_of_row, 0)[groups.firsts],
        decimals=decimals,
        precise=precise and cache(precise),
    )


def total(column: Column, groups: Groups) -> Column:
    def precise(group: int) -> Decimal:
        return sum(map(column.exact, groups.rows_of(group)), Decimal())

    scale = 10.0 ** (column.decimals or 0)
    whole = np.round(column.values * scale) if column.decimals else column.values
    is_small = column.magnitude * scale < EXACT_FLOATS / 16
    bound = column.magnitude if is_small else groups.sums(np.abs(column.values)).max(initial=0)
    return _result(column, groups, **settled(groups.sums(whole) / scale, column.decimals, bound), precise=precise)


def mean(column: Column, groups: Groups) -> Column:
    sums = total(column, groups)
    return _result(column, groups, sums.values / groups.sizes, precise=lambda g: sums.exact(g) / int(groups.sizes[g]))


def quantile(column: Column, groups: Groups, fraction: float = 0.5) -> Column:
    ordered, place = groups.sorted_by(column.values), np.round((groups.sizes - 1) * fraction, 9)
    low, high = (column.take(groups.pick(ordered, edge(place).astype(int))) for edge in (np.floor, np.ceil))

    def precise(group: int) -> Decimal:
        return low.exact(group) + (high.exact(group) - low.exact(group)) * decimal_of(round(place[group] % 1, 9))

    return _result(column, groups, low.values + (high.values - low.values) * (place % 1), precise=precise)


def _deviations(column: Column, groups: Groups) -> np.ndarray:
    return column.values - np.append(mean(column, groups).values, np.nan)[groups.ids]


def variance(column: Column, groups: Groups) -> Column:
    """The sample's."""
    squares = groups.sums(_deviations(column, groups) ** 2) * groups.differing(column.values)
    values = np.where(groups.sizes > 1, squares / (groups.sizes - 1), np.nan)
    return replace(_result(column, groups, values), units=(Unit(),), unit_of_row=None)


def deviation(column: Column, groups: Groups) -> Column:
    return _result(column, groups, np.sqrt(variance(column, groups).values))


def correlation(first: Column, second: Column, groups: Groups) -> Column:
    """Pearson's."""
    x, y = _deviations(first, groups), _deviations(second, groups)
    varies = groups.differing(first.values) & groups.differing(second.values)
    values = np.where(varies, groups.sums(x * y) / np.sqrt(groups.sums(x * x) * groups.sums(y * y)), np.nan)
    return Column(first.name, Kind.NUMBER, values, Lineage.of(first.lineage, second.lineage).through(groups.members))


def least(column: Column, groups: Groups) -> Column:
    return column.take(groups.least_by(column.order))


def greatest(column: Column, groups: Groups) -> Column:
    return column.take(groups.least_by(-column.order))


REDUCTIONS: dict[str, Callable[[Column, Groups], Column]] = {
    "sum": total,
    "mean": mean,
    "median": quantile,
    "min": least,
    "max": greatest,
    "stdev": deviation,
    "variance": variance,
}
