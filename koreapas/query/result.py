"""What a query gives: its table, read out as items, with the cells behind them and what should be said."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, repeat
from typing import Any

import numpy as np

from koreapas.query.executor import Executor
from koreapas.query.query import Query
from koreapas.query.scope import Caution, LeftOut
from koreapas.tables.column import EXACT_FLOATS, Column, Kind
from koreapas.tables.typed import TypedTable
from koreapas.values.periods import Grain, Period
from koreapas.values.units import CLOCK, Unit

WON_SIGN = "₩"


@dataclass(frozen=True, eq=False)
class Result:
    query: Query
    table: TypedTable
    notes: list[str]
    sources: dict[int, int]  # from the id of a table that was typed to its place among those that were given
    start: int  # the place of the one that it began with

    @classmethod
    def of(cls, query: Query, executor: Executor) -> "Result":
        notes: list[str] = []
        table = executor.run(query.steps, query.table, notes)
        return cls(query, table, notes, executor.shelf.sources, executor.place_of(query.steps, query.table))

    @cached_property
    def keys(self) -> list[Column]:
        """The leading columns that say what each value is of."""
        columns = self.table.columns
        if self.table.keys is not None:
            return columns[: self.table.keys]
        return columns[: next((at for at, one in enumerate(columns) if one.kind == Kind.NUMBER), len(columns) - 1)]

    @property
    def values(self) -> list[Column]:
        return self.table.columns[len(self.keys) :]

    @cached_property
    def items(self) -> list[str]:
        """A value; or "a / b: value", the column's name being the last key if there are several values."""
        values, keys = self.values, [key.all_shown() for key in self.keys]
        by_column = []
        for column in values:
            labels = [*keys, *[[column.name] * len(column)] * (len(values) > 1)]
            shown = column.all_shown()
            if column.units == (Unit(WON_SIGN),):  # which `unit` gives
                shown = [text.replace(WON_SIGN, "") for text in shown]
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
        return unit.name.replace(WON_SIGN, "원")

    @property
    def cells(self) -> list[tuple[int, int, int]]:
        """Table, row and column. Those of the values come before those of the keys."""
        found: dict[tuple[int, int, int], None] = {}
        for column in (*self.values, *self.keys):
            for table, rows, place in column.lineage.cells(np.arange(len(self.table))):
                found |= dict.fromkeys(zip(repeat(self.sources[id(table)]), rows.tolist(), repeat(place)))
        return list(found)

    @property
    def first_cell(self) -> tuple[int, int, int] | None:
        """Without following the others."""
        found = (
            one for column in (*self.values, *self.keys) for one in column.lineage.cells(np.arange(len(self.table)))
        )
        return next(((self.sources[id(table)], int(rows[0]), place) for table, rows, place in found), None)

    @property
    def explanation(self) -> str:
        return self.query.explanation([*dict.fromkeys(str(note) for note in self.notes if isinstance(note, LeftOut))])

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

    def by_column(self) -> dict[str, list[Any]]:
        return {column.name: _plain_values(column) for column in self.table.columns}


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
