"""The one spreadsheet formula that gives a query's result, over a copy of the columns that it reads.

    WHERE 지점 = "강남" → SUM(매출)   ->   =SUMIFS(매출, 지점, "=강남", 행 구분, "=자료")

A formula is offered only where the spreadsheet's own way of comparing picks the same rows as the query did.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from koreapas.query.executor import Executor
from koreapas.query.expressions.aggregates import Count, Summary
from koreapas.query.expressions.comparisons import Between, Comparison
from koreapas.query.expressions.logic import Connective
from koreapas.query.expressions.references import ColumnName, Constant, Named
from koreapas.query.expressions.texts import TextTest
from koreapas.query.node import Expression, Step
from koreapas.query.query import Query
from koreapas.query.steps.columns import Select, Summarize
from koreapas.query.steps.rows import Filter, Top
from koreapas.tables.column import Column, Kind
from koreapas.tables.typed import TypedTable
from koreapas.values.periods import Grain, Period

MAX_ROWS = 100_000  # that are copied
MAX_FORMULAS = 200  # of one result's groups
ROLE, MEMBER, TOTAL = "행 구분", "자료", "합계"
DAY, EPOCH = 86400, 25569  # seconds; and the serial number of 1970-01-01
YEARLESS_SHIFT = int((np.datetime64("2000-01-01") - np.datetime64("0004-01-01")).astype(int))  # days
_FUNCTIONS = {"sum": "SUMIFS", "mean": "AVERAGEIFS", "max": "_xlfn.MAXIFS", "min": "_xlfn.MINIFS"}
_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "=": np.equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
}  # fmt: skip
# Wildcards, and what a criterion would take for a number, a date or a truth.
_READ_OTHERWISE = re.compile(r"[*?~]|^[-+\d\s.,:/%$₩년월일e]+$|^(?:true|false|#.*)$", re.IGNORECASE)
LONGEST_CRITERION = 250

Ranges = Callable[[str], str]  # from a column's name to its cells in the copy


class Test(NamedTuple):
    column: str
    sign: str  # a comparison's, or "contains"
    value: str | float

    def criterion(self, ranges: Ranges) -> str:
        text = f"=*{self.value}*" if self.sign == "contains" else f"{self.sign}{self.value}"
        return f"{ranges(self.column)},{_quoted(text)}"

    def truth(self, ranges: Ranges) -> str:
        value = _quoted(self.value) if isinstance(self.value, str) else repr(self.value)
        cells = ranges(self.column)
        return f"ISNUMBER(SEARCH({value},{cells}))" if self.sign == "contains" else f"({cells}{self.sign}{value})"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def copied(table: TypedTable, name: str) -> np.ndarray:
    """A column as the copy has it: numbers, dates as serial numbers, and the rest as text."""
    if name == ROLE and name not in table.names:
        return np.where(table.hidden == 0, MEMBER, TOTAL).astype(object)
    column = table.column(table.place_of(name))
    if column.kind.is_time:
        return _serials(column, column.values)
    return column.with_nil().values if column.kind == Kind.NUMBER else np.array(column.all_shown(), dtype=object)


def _serials(column: Column, seconds: np.ndarray) -> np.ndarray:
    """3월 is put in the year 2000, and a day before the spreadsheet's first is none."""
    days = seconds / DAY + EPOCH + YEARLESS_SHIFT * column.is_yearless
    return np.where(days > 60, days, np.nan)


@dataclass(frozen=True)
class Check:
    """The formulas of a result, one for each of its rows."""

    table: TypedTable  # that they read
    formulas: list[Callable[[Ranges], str]]
    is_array: bool = False


def check_of(query: Query, executor: Executor) -> Check | None:
    view = tuple(takewhile(lambda step: not isinstance(step, Filter | Summarize | Select | Top), query.steps))
    filters = tuple(takewhile(lambda step: isinstance(step, Filter), query.steps[len(view) :]))
    table, rest = executor.scope_after(view, query.table).table, query.steps[len(view) + len(filters) :]
    if len(table) > MAX_ROWS or ROLE in table.names or not rest:
        return None
    rows = _Rows(executor, query, view, table)
    if (tests := rows.tests([step.where for step in filters if isinstance(step, Filter)])) is None:
        return None
    match rest:
        case (Summarize((value,), ()),):
            return _summaries(rows, value, [tests])
        case (Summarize((value,), (ColumnName() as key,)), *more) if _only_shows(more):
            names = executor.run(query.steps, query.table, []).column(0).all_shown()
            wheres = [step.where for step in filters if isinstance(step, Filter)]
            groups = [rows.tests([*wheres, Comparison("=", key, Constant(name))]) for name in names[:MAX_FORMULAS]]
            is_whole = all(groups) and len(names) <= MAX_FORMULAS
            return _summaries(rows, value, [one for one in groups if one]) if is_whole else None
        case (Select((ColumnName(given),)),) if rows.picked(tests).sum() == 1:
            return _lookup(rows, given, tests, None)
        case (Top(ColumnName(), _, 1, 1, ()) as top, Select((ColumnName(given),))):
            return _lookup(rows, given, tests, top) if len(executor.run(query.steps, query.table, [])) == 1 else None
    return None


def _only_shows(steps: Sequence[Step]) -> bool:
    """A group's key and its figure, as they are."""
    return all(isinstance(step, Select) and [type(one) for one in step.columns] == [ColumnName] * 2 for step in steps)


@dataclass(frozen=True)
class _Rows:
    executor: Executor
    query: Query
    view: tuple[Step, ...]
    table: TypedTable

    def column(self, name: str) -> Column:
        return self.table.column(self.table.place_of(name))

    def tests(self, conditions: Sequence[Expression]) -> list[Test] | None:
        """None unless they pick just the rows that those conditions do."""
        scope = self.executor.scope_after(self.view, self.query.table)
        holds, hidden = np.ones(len(self.table), dtype=bool), self.table.hidden
        for condition in conditions:
            holds, hidden = holds & (scope.truth(condition).values == 1), hidden & ~condition.names(scope)
        wanted = holds & (hidden == 0)
        found = [test for condition in conditions for test in self._tests_of(condition, wanted)]
        options = [found] * bool(found) + [[*found, Test(ROLE, "=", MEMBER)]]
        return next((one for one in options if wanted.any() and (self.picked(one) == wanted).all()), None)

    def _tests_of(self, condition: Expression, wanted: np.ndarray) -> Iterator[Test]:
        """Nothing for a condition that no criterion can state."""
        match condition:
            case Connective("and", parts):
                yield from (test for part in parts for test in self._tests_of(part, wanted))
            case Between(of, low, high):
                yield from self._tests_of(
                    Connective("and", (Comparison(">=", of, low), Comparison("<=", of, high))), wanted
                )
            case TextTest("contains", ColumnName(name), text) if _is_plain(text) and self.column(name).kind.is_words:
                yield Test(self.column(name).name, "contains", text)
            case Comparison(sign, ColumnName(name), Constant() as constant) if sign in _TESTS:
                yield from _compared(self.column(name), sign, constant, wanted)

    def picked(self, tests: Sequence[Test]) -> np.ndarray:
        found = np.ones(len(self.table), dtype=bool)
        for column, sign, value in tests:
            cells = copied(self.table, column)
            if isinstance(value, str):
                texts, value = [text.lower() for text in cells], value.lower()
                found &= [value in text if sign == "contains" else value == text for text in texts]
            else:
                found &= _TESTS[sign](cells, value)
        return found


def _is_plain(text: str) -> bool:
    return 0 < len(text) < LONGEST_CRITERION and text.isprintable() and not _READ_OTHERWISE.search(text)


def _compared(column: Column, sign: str, constant: Constant, wanted: np.ndarray) -> Iterator[Test]:
    if column.kind == Kind.NUMBER:
        yield Test(column.name, sign, _plain_number(constant.like(column).values[0]))
    elif column.kind.is_time:
        period = _in_the_rows_year(constant.like(column), column, wanted)
        start, end = (_plain_number(_serials(period, edge[:1])[0]) for edge in (period.values, period.ends))
        edges = {"=": [(">=", start), ("<", end)], ">": [(">=", end)], "<=": [("<", end)]}.get(sign, [(sign, start)])
        yield from (Test(column.name, *edge) for edge in edges)
    elif sign == "=" and _is_plain(text := column.shown(int(wanted.argmax()))):
        yield Test(column.name, "=", text)


def _in_the_rows_year(period: Column, column: Column, wanted: np.ndarray) -> Column:
    """3월, among dates."""
    starts = column.values[wanted & column.known]
    if not period.is_yearless or column.is_yearless or not len(starts) or period.grains is None:
        return period
    dated = Period(period.values[0], Grain(period.grains[0])).in_year(Period(starts[0], Grain.DAY).moment.year)
    return Constant(str(dated)).like(column) if dated else period


def _plain_number(value: float) -> float:
    return int(value) if float(value).is_integer() else float(value)


def _is_one_figure(column: Column) -> bool:
    """The copy has bare numbers, and each merged cell in every row that it covers."""
    return column.kind == Kind.NUMBER and len(column.units) == 1 and column.origins is None and not column.is_repeated


def _summaries(rows: _Rows, value: Expression, groups: Sequence[Sequence[Test]]) -> Check | None:
    match value.of if isinstance(value, Named) else value:
        case Count("count", None, where=None, per=()):
            function, read = "COUNTIFS", []
        case Summary(op, ColumnName(name), where=None, per=()) if op in _FUNCTIONS and _is_one_figure(
            rows.column(name)
        ):
            function, read = _FUNCTIONS[op], [rows.column(name).name]
        case _:
            return None

    def formula(tests: Sequence[Test]) -> Callable[[Ranges], str]:
        return lambda ranges: (
            f"={function}({','.join([*map(ranges, read), *(one.criterion(ranges) for one in tests)])})"
        )

    return Check(rows.table, [*map(formula, groups)])


def _lookup(rows: _Rows, given: str, tests: Sequence[Test], top: Top | None) -> Check | None:
    by = rows.column(top.by.wording()) if top else None
    if rows.column(given).kind.is_time or (by and not (_is_one_figure(by) and by.known[rows.picked(tests)].all())):
        return None
    given = rows.column(given).name

    def formula(ranges: Ranges) -> str:
        fits = "*".join(one.truth(ranges) for one in tests)
        if top and by:
            end = f"{'MAX' if top.order == 'desc' else 'MIN'}(IF({fits},{ranges(by.name)}))"
            fits = f"{fits}*({ranges(by.name)}={end})"
        return f"=INDEX({ranges(given)},MATCH(1,1*{fits},0))"

    return Check(rows.table, [formula], is_array=True)
