"""The leaves of an expression, a name for one, and a query within one."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.groups import identity
from koreapas.query.node import Expression, Step
from koreapas.query.scope import Scope
from koreapas.tables.column import Column, Kind, settled
from koreapas.tables.combining.shelf import TableName
from koreapas.tables.times import dated
from koreapas.values.figures import Figure, decimal_of, read_figure
from koreapas.values.periods import NO_YEAR, Grain, Period, read_period
from koreapas.values.texts import Texts
from koreapas.values.truth import read_truth
from koreapas.values.units import Unit

_MONTH_AND_DAY = re.compile(r"^(\d\d?)[/.-] ?(\d\d?)\.?$")


@dataclass(frozen=True)
class ColumnName(Expression):
    """A column, by its name. In an aggregate step it must have one value in each group."""

    column: str

    def evaluate(self, scope: Scope) -> Column:
        if not scope.groups or scope.rows is None:
            return scope.table.column(scope.table.place_of(self.column))
        column, groups = scope.rows.value(self), scope.groups.only(scope.table.is_member)
        if groups.differing(identity(column)).any():
            raise KoreapasError("it has several values in a group; put it in `by`, or in an aggregate such as sum")
        return column.check(groups.rows).take(groups.firsts)

    def wording(self) -> str:
        return self.column

    def __str__(self) -> str:
        return self.column


@dataclass(frozen=True)
class Constant(Expression):
    """A number, or a text that is read as what it is set against: "5만 원", "2019년 3분기", "10%", "예"."""

    constant: str | int | float

    def evaluate(self, scope: Scope) -> Column:
        """On its own: a number if it is written as one, or a date, or else a text."""
        text = str(self.constant)
        period = read_period(text) if isinstance(self.constant, str) and not text.isdecimal() else None
        if period:
            return self._time(period, len(scope))
        if not isinstance(self.constant, str):
            return self._figures([self._figure().size], (Unit(),), np.zeros(len(scope), dtype=int))
        return self._text(len(scope))

    def like(self, other: Column, is_once: bool = False) -> Column:
        """Of the same kind as that column, and in its unit. With `is_once`, as one row that stands for all."""
        count = min(1, len(other)) if is_once and other.unit_of_row is None else len(other)
        if other.kind == Kind.NUMBER:
            figure = self._figure()
            units = tuple(unit if unit.name and unit.mixes_with(figure.unit) else figure.unit for unit in other.units)
            sizes = [figure.within(unit) for unit in units]
            places = np.zeros(count, dtype=int) if other.unit_of_row is None else other.unit_of_row
            return self._figures(sizes, units, places)
        if other.kind.is_time:
            return self._time(self._period(other), count)
        if other.kind == Kind.YES_NO:
            if (truth := read_truth(str(self.constant))) is None:
                raise KoreapasError(f"{other.name} holds yes and no, and {self} is neither")
            return Column(self.wording(), Kind.YES_NO, np.full(count, float(truth)))
        return self._text(count)

    def quantity(self, count: int) -> Column:
        """As a factor or a divisor, where 10% is 0.1."""
        figure = self._figure()
        size, unit = (figure.size / 100, Unit()) if figure.unit.dimension == "%" else (figure.size, figure.unit)
        return self._figures([size / decimal_of(unit.size)], (unit,), np.zeros(count, dtype=int))

    def _figure(self) -> Figure:
        if not isinstance(self.constant, str):
            return Figure(Decimal(str(self.constant)))
        if (figure := read_figure(self.constant)) is None:
            raise KoreapasError(f"{self} is not a number")
        return figure

    def _figures(self, sizes: list[Decimal], units: tuple[Unit, ...], places: np.ndarray) -> Column:
        decimals = max(0, *(-int(size.normalize().as_tuple().exponent) for size in sizes))
        return Column(
            self.wording(),
            Kind.NUMBER,
            **settled(np.array(sizes, dtype=float)[places], decimals),
            units=units,
            unit_of_row=places if len(units) > 1 else None,
            precise=lambda row: sizes[places[row]],
        )

    def _period(self, other: Column) -> Period:
        text = str(self.constant)
        if text.isdecimal() and len(text) < 3 and other.grains is not None and other.known.any():
            grain = Grain(other.grains[other.known].max())  # 3 among months is 3월
            months = {Grain.HALF: 6, Grain.QUARTER: 3, Grain.MONTH: 1}.get(grain)
            period = Period.of(NO_YEAR, (int(text) - 1) * months + 1, grain=grain) if months else None
        else:
            period = read_period(_MONTH_AND_DAY.sub(r"\1월 \2일", text))
        if period is None or (period := dated(period, other.first_term_year)) is None:
            raise KoreapasError(f"{self} is not a date or a period")
        return period

    def _time(self, period: Period, count: int) -> Column:
        kind = Kind.DATE if period.grain >= Grain.DAY else Kind.PERIOD
        return Column(self.wording(), kind, np.full(count, float(period.start)), grains=np.full(count, period.grain))

    def _text(self, count: int) -> Column:
        return Column.of_texts(self.wording(), Texts([str(self.constant)], np.zeros(count, dtype=int)))

    def wording(self) -> str:
        return str(self.constant)

    def __str__(self) -> str:
        return json.dumps(self.constant, ensure_ascii=False)


def alike(scope: Scope, left: Expression, right: Expression) -> tuple[Column, Column]:
    """Both values, a constant being read as what the other is."""
    if isinstance(right, Constant):
        first = scope.value(left)
        return first, right.like(first)
    second = scope.value(right)
    return left.like(second) if isinstance(left, Constant) else scope.value(left), second


@dataclass(frozen=True)
class Named(Expression):
    """In JSON, any expression with the key "as"."""

    of: Expression
    name: str

    def evaluate(self, scope: Scope) -> Column:
        return scope.value(self.of).called(self.name)

    def wording(self) -> str:
        return self.of.wording()

    def __str__(self) -> str:
        return f"{self.of} AS {self.name}"


@dataclass(frozen=True)
class Subquery(Expression):
    """The one value that other steps give, starting from the whole table, or from another. In `in` it may be many."""

    steps: tuple[Step, ...]
    table: TableName = None
    op: Literal["query"] = "query"

    def all_values(self, scope: Scope) -> Column:
        result = scope.start.run(self.steps, self.table, scope.notes)
        if len(result.names) != 1:
            raise KoreapasError(f"it gives {len(result.names)} columns; end it with a select of one")
        return result.column(0)

    def evaluate(self, scope: Scope) -> Column:
        column = self.all_values(scope)
        if (count := column.count_values()) != 1:
            raise KoreapasError(f"it gives {count or 'no'} values, where one is needed")
        return column.take(np.full(len(scope), column.known.argmax()))

    def wording(self) -> str:
        *before, last = (step.clause() for step in self.steps)
        if all(step.going_on == "고르고" for step in before):
            return "".join(f"{step.subject}의 " for step in before) + last.subject
        return f"({', '.join(step.subject for step in before)}에서 얻은 {last.subject})"

    def __str__(self) -> str:
        return f"({' → '.join(map(str, self.steps))})"
