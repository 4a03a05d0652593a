"""Parts of dates, and the time between them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.expressions.references import alike
from koreapas.query.measures import derived, figures
from koreapas.query.node import Expression, Operand, listed
from koreapas.query.scope import Scope
from koreapas.tables.column import Column, Kind
from koreapas.values import periods
from koreapas.values.periods import DAY, Grain
from koreapas.values.units import CLOCK, Unit, stated_unit

PartOfDate = Literal["year", "half", "quarter", "month", "day", "weekday", "hour", "minute", "time"]
ElapsedSpan = Literal["year", "month", "week", "day", "hour", "minute"]
Span = Literal["year", "half", "quarter", "month", "week", "day"]

SPAN_WORDS = {"year": "년", "half": "반기", "quarter": "분기", "month": "개월", "week": "주", "day": "일"}
_LENGTH_WORDS = SPAN_WORDS | {"hour": "시간", "minute": "분"}
_PART_WORDS = SPAN_WORDS | {
    "year": "연도",
    "month": "월",
    "weekday": "요일",
    "hour": "시",
    "minute": "분",
    "time": "시각",
}
_SECONDS = {"week": 7 * DAY, "day": DAY, "hour": 3600, "minute": 60}
_MONTHS = {"year": 12, "half": 6, "quarter": 3, "month": 1}


def times(scope: Scope, expression: Expression) -> tuple[Column, np.ndarray]:
    column = scope.value(expression).require(Kind.DATE, Kind.PERIOD)
    assert column.grains is not None
    return column, column.grains


def _as_fine_as(node: Expression, column: Column, grain: Grain) -> Column:
    assert column.grains is not None
    cause = f"{node} fails: {column.name} has a period with no {grain.name.lower().replace('second', 'time of day')}"
    return column.failing(column.known & (column.grains < grain), cause)


def _periods(node: Expression, starts: np.ndarray, grain: Grain, *sources: Column) -> Column:
    kind = Kind.DATE if grain >= Grain.DAY else Kind.PERIOD
    return derived(node, kind, starts, *sources, grains=np.full(len(starts), grain))


@dataclass(frozen=True)
class DatePart(Expression):
    """A part of a date: 2024, 상반기, 1분기, 3월, the day's number, 월요일, the hour, the minute, or 9:30."""

    of: Expression
    part: PartOfDate
    op: Literal["part"] = "part"

    def evaluate(self, scope: Scope) -> Column:
        column = scope.value(self.of)
        if self.part in ("hour", "minute", "time"):
            return self._of_clock(column)
        column = _as_fine_as(self, times(scope, self.of)[0], Grain[self.part.replace("week", "").upper()])
        if column.is_yearless and self.part in ("year", "weekday"):
            raise KoreapasError(f"{column.name} does not say which year it is")
        if self.part in _MONTHS:
            starts = periods.truncated(column.values, grain := Grain[self.part.upper()])
            starts = starts if self.part == "year" else periods.without_year(starts) + starts * 0
            return _periods(self, starts, grain, column)
        values = periods.date_part(column.values, self.part)
        if self.part == "day":
            return figures(self, values, column, decimals=0, units=(stated_unit("일"),))
        return Column.of_words(self.wording(), periods.WEEKDAYS, values, lineage=column.lineage, faults=column.faults)

    def _of_clock(self, column: Column) -> Column:
        if column.units != (CLOCK,) and not np.any(column.require(Kind.DATE).grains == Grain.SECOND):
            raise KoreapasError(f"{column.name} has no times of day")
        if self.part == "time":
            return figures(self, column.values % DAY, column, decimals=0, units=(CLOCK,))
        unit = Unit("시") if self.part == "hour" else stated_unit("분")
        return figures(self, periods.date_part(column.values, self.part), column, decimals=0, units=(unit,))

    def wording(self) -> str:
        return f"{self.of.wording()}의 {_PART_WORDS[self.part]}"


@dataclass(frozen=True)
class Within(Expression):
    """The whole period that a date is in: 2024-03 for "month". A week starts on Monday."""

    of: Expression
    span: Span
    op: Literal["period"] = "period"

    def evaluate(self, scope: Scope) -> Column:
        column = _as_fine_as(self, times(scope, self.of)[0], grain := Grain[self.span.upper()])
        return _periods(self, periods.truncated(column.values, grain), grain, column)

    def wording(self) -> str:
        return f"{self.of.wording()}의 {_PART_WORDS[self.span]}"


@dataclass(frozen=True)
class MadeDate(Expression):
    """A month or a day, from the columns that hold its parts."""

    year: Expression
    month: Expression
    day: Expression | None = None
    op: Literal["date"] = "date"

    def evaluate(self, scope: Scope) -> Column:
        named = {name: scope.value(part) for name, part in self.given().items()}
        year, month, *day = (
            periods.date_part(one.values, name) if one.kind.is_time else one.require(Kind.NUMBER).values
            for name, one in named.items()
        )
        days = day[0] if day else np.ones(len(year))
        is_known, is_real = ~np.isnan(year + month + days), (year >= 1) & (year <= 9999) & (month >= 1) & (month <= 12)
        months = np.where(is_real, (year - 1970) * 12 + month - 1, 0).astype(int)
        starts = periods.shifted(np.zeros(len(year)), Grain.MONTH, months) + np.clip(days - 1, -1, 31) * DAY
        is_real &= (periods.months_from_epoch(starts) == months) & ((year + month + days) % 1 == 0)
        grain = Grain.DAY if day else Grain.MONTH
        column = _periods(self, np.where(is_known, starts, np.nan), grain, *named.values())
        return column.failing(is_known & ~is_real, f"{self} fails: a row has a date that no calendar has")

    def wording(self) -> str:
        return f"날짜({listed([*self.given().values()])})"


@dataclass(frozen=True)
class Shift(Expression):
    """So many years, months or days later; earlier if `count` is negative."""

    of: Expression
    count: int
    span: Span
    op: Literal["shift"] = "shift"

    def evaluate(self, scope: Scope) -> Column:
        column = _as_fine_as(self, times(scope, self.of)[0], grain := Grain[self.span.upper()])
        starts = periods.shifted(column.values, grain, self.count) + column.values * 0
        years = periods.date_part(starts, "year")
        moved = derived(self, column.kind, starts, column, grains=column.grains)
        return moved.failing((years < 1) | (years > 9998), f"{self} fails: it leaves the calendar")

    def wording(self) -> str:
        return f"{self.of.wording()}의 {abs(self.count)}{SPAN_WORDS[self.span]} {'전' if self.count < 0 else '뒤'}"


@dataclass(frozen=True)
class Elapsed(Expression):
    """The time from `start` to `end`. Years and months are whole ones, as in an age; days ignore the time of day."""

    start: Expression
    end: Operand
    span: ElapsedSpan = "day"
    op: Literal["elapsed"] = "elapsed"

    def evaluate(self, scope: Scope) -> Column:
        start, end = alike(scope, self.start, self.end)
        if not start.units == end.units == (CLOCK,):
            grain = {"year": Grain.YEAR, "month": Grain.MONTH}.get(self.span, Grain.DAY)
            start, end = (_as_fine_as(self, one.require(Kind.DATE, Kind.PERIOD), grain) for one in (start, end))
            if start.is_yearless != end.is_yearless:
                raise KoreapasError("one date has a year and the other has none")
        elif self.span not in ("hour", "minute"):
            raise KoreapasError("between times of day there are only hours and minutes")
        unit = stated_unit(_LENGTH_WORDS[self.span])
        if self.span in _MONTHS:
            return figures(self, _whole_months(start, end, _MONTHS[self.span]), start, end, decimals=0, units=(unit,))
        step = DAY if self.span in ("day", "week") else 1
        seconds = (end.values // step - start.values // step) * step
        decimals = 0 if self.span == "day" else None
        return figures(self, seconds / _SECONDS[self.span], start, end, decimals=decimals, units=(unit,))

    def wording(self) -> str:
        return f"{self.start.wording()}부터 {self.end.wording()}까지의 기간({_LENGTH_WORDS[self.span]})"


def _whole_months(start: Column, end: Column, size: int) -> np.ndarray:
    assert start.grains is not None
    assert end.grains is not None
    grains = np.minimum(np.minimum(start.grains, end.grains), Grain.DAY)  # from 1990 to 2024-03-01 is 34 years
    first, last = (np.choose(grains, [periods.truncated(c.values, g) for g in list(Grain)[:-1]]) for c in (start, end))
    early, late = np.minimum(first, last), np.maximum(first, last)
    months = periods.months_from_epoch(late) - periods.months_from_epoch(early)
    months -= periods.shifted(early, Grain.MONTH, months) > late
    return np.sign(last - first) * (months // size)
