"""Figures with units: how two columns come to be in the same one, and how a result stays exact."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np

from koreapas.query.groups import Groups
from koreapas.query.node import Expression
from koreapas.tables.column import Column, Kind, first_faults, settled
from koreapas.tables.lineage import Lineage
from koreapas.values.figures import decimal_of
from koreapas.values.units import Unit

PERCENT, POINTS = Unit("%"), Unit("%p")


def derived(node: Expression, kind: Kind, values: np.ndarray, *sources: Column, **more: Any) -> Column:
    """Each row rests on the same row of `sources`, and has their faults."""
    lineage = Lineage.of(*(source.lineage for source in sources))
    faults = first_faults(*(source.faults for source in sources))
    return Column(node.wording(), kind, values, lineage, faults=faults, **more)


def figures(
    node: Expression,
    values: np.ndarray,
    *sources: Column,
    decimals: int | None = None,
    precise: Callable[[int], Decimal] | None = None,
    **more: Any,
) -> Column:
    is_infinite = np.isinf(values)
    exact = settled(np.where(is_infinite, np.nan, values), decimals)
    column = derived(node, Kind.NUMBER, exact["values"], *sources, decimals=exact["decimals"], **more)
    return replace(column, precise=precise and cache(precise)).failing(is_infinite, f"{node} is too large")


def units_of(column: Column) -> dict[str, Any]:
    return {"units": column.units, "unit_of_row": column.unit_of_row}


def units_by_pair(left: Column, right: Column, rule: Callable[[Unit, Unit], Unit]) -> dict[str, Any]:
    if len(left.units) == len(right.units) == 1:
        return {"units": (rule(left.units[0], right.units[0]),)}
    pairs, rows = np.unique(left.unit_places * len(right.units) + right.unit_places, return_inverse=True)
    found = [rule(left.units[pair // len(right.units)], right.units[pair % len(right.units)]) for pair in pairs]
    units = tuple(dict.fromkeys(found)) or (Unit(),)
    return {"units": units, "unit_of_row": np.array([units.index(unit) for unit in found], dtype=int)[rows]}


def factor(source: Unit, target: Unit) -> Decimal:
    """A figure with no unit is taken as it stands."""
    return decimal_of(source.size) / decimal_of(target.size) if source.name and target.name else Decimal(1)


def combines(one: Unit, other: Unit) -> bool:
    """Accidents may be set against the injured, but not won against dollars or metres."""
    return one.mixes_with(other) or (one.is_count and other.is_count)


def converted(
    column: Column,
    units: tuple[Unit, ...],
    places: np.ndarray | None = None,
    fits: Callable[[Unit, Unit], bool] | None = combines,
) -> Column:
    """Each row in the unit that `places` gives it. One that it does not fit is a fault, or with no `fits` is kept."""
    if len(units) == 1 and column.units == units:
        return column
    places = np.zeros(len(column), dtype=int) if places is None else places
    pairs, pair_of_row = np.unique(column.unit_places * len(units) + places, return_inverse=True)
    factors, results = [], []
    for number, pair in enumerate(pairs.tolist()):
        own, target = column.units[pair // len(units)], units[pair % len(units)]
        is_fit = (fits or Unit.mixes_with)(own, target)
        factors.append(factor(own, target) if is_fit else Decimal(1))
        results.append(target if is_fit and own.mixes_with(target) and own.name and target.name else own)
        if fits and not is_fit:
            cause = f"{column.name} has figures in {own.name}, which do not mix with {target.name}"
            column = column.failing(column.known & (pair_of_row == number), cause)
    if all(one == 1 for one in factors):
        return column
    added = max(0, *(-int(one.normalize().as_tuple().exponent) for one in factors))
    values = column.values * np.array(factors, dtype=float)[pair_of_row]
    return replace(
        column,
        **settled(values, None if column.decimals is None else column.decimals + added),
        texts=None,
        units=tuple(results),
        unit_of_row=pair_of_row,
        precise=cache(lambda row: column.exact(row) * factors[pair_of_row[row]]),
    )


def aligned(column: Column, to: Column, fits: Callable[[Unit, Unit], bool] | None = combines) -> Column:
    return converted(column, to.units, to.unit_of_row, fits)


def in_one_unit(column: Column, groups: Groups) -> Column:
    """So that each group's figures can be added or ranked: in the unit of its first that has one."""
    if column.kind != Kind.NUMBER or column.unit_of_row is None:
        return column
    is_named = np.array([bool(unit.name) for unit in column.units])[column.unit_of_row]
    leaders = np.append(groups.only(column.known & is_named).firsts, -1)[groups.ids]
    places = np.where(leaders >= 0, column.unit_of_row[leaders], column.unit_of_row)
    return replace(converted(column, column.units, places, Unit.mixes_with), units=column.units, unit_of_row=places)
