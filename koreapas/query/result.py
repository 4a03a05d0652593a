"""What a query gives: its table, read out as items, with the cells behind them and what should be said."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.executor import Executor
from koreapas.query.expressions.references import Constant
from koreapas.query.query import Query
from koreapas.query.scope import Caution, LeftOut
from koreapas.query.steps.columns import Select
from koreapas.query.steps.rows import Distinct, Sort, Top
from koreapas.tables.column import EXACT_FLOATS, Column, Kind
from koreapas.tables.stated_units import UNMEASURED
from koreapas.tables.typed import TypedTable
from koreapas.values.periods import Grain, Period
from koreapas.values.units import CLOCK, Unit

_WON_SIGNS = ("₩", "\\")  # Korean fonts draw the second as the first


class Run(NamedTuple):
    """Cells of one column."""

    table: int
    rows: np.ndarray
    column: int


class ResultColumn(NamedTuple):
    """One of a result's columns, apart from the tables that it came from."""

    name: str
    kind: Kind
    is_figure: bool  # an amount, and no key, year or time of day
    unit: str
    texts: list[str]
    numbers: list[float | None]  # a period's is its start
    plain: list[Any]  # of one Python type


@dataclass(frozen=True, eq=False)
class Result:
    query: Query
    table: TypedTable
    notes: list[str]
    executor: Executor
    start: int  # the place of the one that it began with

    @classmethod
    def of(cls, query: Query, executor: Executor) -> "Result":
        notes: list[str] = []
        table = executor.run(query.steps, query.table, notes)
        return cls(query, table, notes, executor, executor.place_of(query.steps, query.table))

    @cached_property
    def keys(self) -> list[Column]:
        """The leading columns that say what each value is of."""
        columns = self.table.columns
        if self.table.keys is not None:
            return columns[: self.table.keys]
        return columns[: next((at for at, one in enumerate(columns) if one.kind == Kind.NUMBER), len(columns) - 1)]

    @cached_property
    def values(self) -> list[Column]:
        return self.table.columns[len(self.keys) :]

    @cached_property
    def items(self) -> list[str]:
        """A value; or "a / b: value", the column's name being the last key if there are several values."""
        values, keys = self.values, [key.all_shown() for key in self.keys]
        by_column = []
        for column in values:
            labels = [*keys, *[[column.name] * len(column)] * (len(values) > 1)]
            shown = _shown(column)
            if labels:
                shown = [
                    f"{label}: {text}" if label else text for label, text in zip(map(" / ".join, zip(*labels)), shown)
                ]
            by_column.append(shown)
        known = np.stack([column.known for column in values], axis=1).ravel().tolist() if values else []
        return [*compress(chain.from_iterable(zip(*by_column)), known)]

    @property
    def unit(self) -> str | None:
        """Unless the cells say it themselves."""
        units = {column.unit for column in self.values}
        if len(units) > 1 or (unit := units.pop()) == CLOCK or not unit.name or not self.items:
            return None
        column = self.values[0]
        if column.texts is not None and column.shown(int(column.known.argmax()))[-1:].isalpha():
            return None
        return _named(unit)

    @cached_property
    def runs(self) -> list[Run]:
        """Its cells, each once. Those of the values come before those of the keys."""
        found, taken = [], dict[tuple[int, int], np.ndarray]()
        for column in (*self.values, *self.keys):
            for table, rows, place in column.lineage.cells(np.arange(len(self.table))):
                before = taken.get(key := (self.executor.shelf.sources[id(table)], place))
                rows = rows if before is None else rows[~np.isin(rows, before)]
                taken[key] = rows if before is None else np.concatenate([before, rows])
                found += [Run(key[0], rows, place)] if len(rows) else []
        return found

    @property
    def cells(self) -> list[tuple[int, int, int]]:
        """Table, row and column."""
        return [(table, row, column) for table, rows, column in self.runs for row in rows.tolist()]

    @property
    def first_cell(self) -> tuple[int, int, int] | None:
        """Without following the others."""
        found = (
            one for column in (*self.values, *self.keys) for one in column.lineage.cells(np.arange(len(self.table)))
        )
        return next(
            ((self.executor.shelf.sources[id(table)], int(rows[0]), place) for table, rows, place in found), None
        )

    @property
    def explanation(self) -> str:
        chosen = {node.constant for step in self.query.steps for node in step.walk() if isinstance(node, Constant)}
        # Among the rows of 전국, it is their own total that is left out.
        names = ("합계" if note in chosen else str(note) for note in self.notes if isinstance(note, LeftOut))
        return self.query.explanation([*dict.fromkeys(names)])

    @property
    def warnings(self) -> list[str]:
        blanks = {column.name: int((~column.known).sum()) for column in self.values}
        return [
            *dict.fromkeys(str(note) for note in self.notes if isinstance(note, Caution)),
            *(
                f"{count:,} {'row has' if count == 1 else 'rows have'} no value in {name}"
                for name, count in blanks.items()
                if count and self.items
            ),
        ]

    def columns(self) -> list[ResultColumn]:
        return [_detached(column, column in self.values) for column in self.table.columns]

    def ranking(self) -> list[ResultColumn]:
        """If it ends in names that were put in order: those, with the figures that they were ordered by."""
        *before, last = (step for step in self.query.steps if not isinstance(step, Distinct))
        order = before[-1] if before else None
        if not isinstance(order, Top | Sort) or not isinstance(last, Select) or len(last.columns) > 1:
            return []
        by = order.by if isinstance(order, Top) else order.by[0]
        try:
            table = self.executor.run([*before, Select((*last.columns, by))], self.start, [])
        except KoreapasError:
            return []
        return [_detached(table.column(0), False), _detached(table.column(1), True)]


def _named(unit: Unit) -> str:
    return "원" if unit.name in _WON_SIGNS else unit.name


def _shown(column: Column) -> list[str]:
    """Without a won sign, which its unit gives."""
    texts = column.all_shown()
    sign = column.units[0].name
    return [text.replace(sign, "") for text in texts] if len(column.units) == 1 and sign in _WON_SIGNS else texts


def _detached(column: Column, is_value: bool) -> ResultColumn:
    is_amount = column.kind == Kind.NUMBER and column.units != (CLOCK,) and column.unit_of_row is None
    is_figure = is_value and is_amount and not (column.texts is not None and UNMEASURED.search(column.name))
    unit = _named(column.unit) * is_figure
    numbers = [value if is_known else None for value, is_known in zip(column.values.tolist(), column.known.tolist())]
    return ResultColumn(column.name, column.kind, is_figure, unit, _shown(column), numbers, _plain_values(column))


def _plain_values(column: Column) -> list[Any]:
    """Of one Python type, with None for a blank."""
    rows = np.flatnonzero(column.known).tolist()
    known: list[Any] = column.values[rows].tolist()
    if column.kind == Kind.YES_NO:
        known = [bool(value) for value in known]
    elif column.kind == Kind.NUMBER and column.units != (CLOCK,):
        is_whole = column.decimals == 0 and all(abs(value) < EXACT_FLOATS for value in known)
        known = [int(value) for value in known] if is_whole else known
    elif column.grains is not None and not column.is_yearless and (column.grains[rows] >= Grain.DAY).all():
        known = [Period(value, Grain.SECOND).moment for value in known]
        known = known if (column.grains[rows] == Grain.SECOND).any() else [moment.date() for moment in known]
    else:
        known = [column.shown(row) for row in rows]
    by_row = dict(zip(rows, known))
    return [by_row.get(row) for row in range(len(column))]
