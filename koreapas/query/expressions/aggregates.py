"""One value from many rows, or from several columns."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query import reductions
from koreapas.query.groups import Groups, identity
from koreapas.query.measures import in_one_unit
from koreapas.query.node import Expression, adnominal, each, listed
from koreapas.query.scope import Scope
from koreapas.tables.column import Column, Kind
from koreapas.tables.lineage import Lineage
from koreapas.tables.totals.outline import Role
from koreapas.tables.views import stacked

Statistic = Literal["sum", "mean", "median", "min", "max", "stdev", "variance"]
Counting = Literal["count", "count_distinct", "count_missing", "count_duplicates"]

_WORDS = {
    "sum": "합계", "mean": "평균", "median": "중앙값", "min": "최솟값", "max": "최댓값", "stdev": "표준편차",
    "variance": "분산", "count": "개수", "count_distinct": "가짓수", "count_missing": "빈칸 수",
    "count_duplicates": "중복 수",
}  # fmt: skip


@dataclass(frozen=True)
class Aggregate(Expression):
    """In an aggregate step it has a value for each group. Elsewhere each row gets that of its group by `per`."""

    where: Expression | None = field(default=None, kw_only=True)
    per: tuple[Expression, ...] = field(default=(), kw_only=True)

    @abstractmethod
    def reduce(self, rows: Scope, groups: Groups) -> Column: ...

    @abstractmethod
    def noun(self) -> str: ...

    def evaluate(self, scope: Scope) -> Column:
        if scope.groups and self.per:
            raise KoreapasError("in an aggregate step the groups come from `by`, not from `per`")
        rows = scope if scope.rows is None else scope.rows
        groups = scope.groups or rows.partition(self.per, np.ones(len(rows), dtype=bool))
        hidden, among = rows.table.hidden, groups.is_grouped
        if self.where is not None:
            hidden = rows.table.revealed(self.where.names(rows))
            among = among & (rows.truth(self.where).check(among & (hidden == 0)).values == 1)
        column = self.reduce(rows, groups.only(rows.members(hidden, among)))
        column = column.changed(name=self.wording(), reveals=0, unrivalled=None, origins=None, is_repeated=False)
        return column if scope.groups else column.take(groups.ids)

    def wording(self) -> str:
        return each(self.per) + (f"{adnominal(self.where.stem())} 행의 " if self.where else "") + self.noun()


def _measure(scope: Scope, expression: Expression, op: str) -> Column:
    column = scope.value(expression)
    if column.kind == Kind.YES_NO and op in ("sum", "mean"):
        return Column(column.name, Kind.NUMBER, column.values, column.lineage, faults=column.faults, decimals=0)
    return column.require(Kind.NUMBER, *((Kind.DATE, Kind.PERIOD) if op in ("min", "max") else ()))


def _reduced(scope: Scope, column: Column, groups: Groups, reduce: Callable[[Column, Groups], Column]) -> Column:
    """A group with a fault among its cells has that fault, and no value."""
    column = in_one_unit(column, groups)
    if column.origins is not None:  # a merged cell counts once in a group
        firsts = Groups.of([groups.ids, column.origins], groups.is_grouped).firsts
        groups = groups.only(np.isin(np.arange(len(column)), firsts))
    result = reduce(column, groups.only(scope.skip_blanks(column, groups.is_grouped)))
    if column.faults is None or not (column.faulty & groups.is_grouped).any():
        return result
    faults = column.take(groups.only(column.faulty).firsts).faults
    assert faults is not None
    return replace(result, values=np.where(faults.astype(bool), np.nan, result.values), faults=faults)


@dataclass(frozen=True)
class Summary(Aggregate):
    """Of the figures in the rows for which `where` holds. min and max take dates too; stdev is the sample's."""

    op: Statistic
    of: Expression

    def reduce(self, rows: Scope, groups: Groups) -> Column:
        column = _measure(rows, self.of, self.op)
        if self.op != "sum":
            return _reduced(rows, column, groups, reductions.REDUCTIONS[self.op])
        _refuse_double_count(rows, column, groups)
        result = _reduced(rows, column.with_nil(), groups, reductions.total)
        if self.where is None or not len(groups.rows):
            return result
        is_empty, exact = groups.sizes == 0, result.exact  # a branch that sold none of it sold 0
        values = np.where(is_empty, 0, result.values)
        return replace(result, values=values, precise=exact if result.decimals is None else None)

    def noun(self) -> str:
        return f"{self.of.wording()} {_WORDS[self.op]}"


def _refuse_double_count(scope: Scope, column: Column, groups: Groups) -> None:
    outline, source_rows = scope.table.outline, scope.table.source_rows
    if outline is None or source_rows is None:
        return
    if column.is_repeated and Groups.of([groups.ids, source_rows], groups.is_grouped).count < len(groups.rows):
        raise KoreapasError(f"unpivot has repeated the cells of {column.name}, which would count several times")
    if outline.breakdowns is None and not outline.roles.any():
        return
    suspects = groups.holding(outline.roles[source_rows] != Role.DATA) | (outline.breakdowns is not None)
    for group in np.flatnonzero(suspects & (groups.sizes > 1)).tolist():
        if cause := outline.double_count(source_rows[groups.rows_of(group)]):
            raise KoreapasError(cause)


@dataclass(frozen=True)
class Quantile(Aggregate):
    """The figure below which that `fraction` lies, interpolated as in Excel's PERCENTILE."""

    of: Expression
    fraction: int | float
    op: Literal["quantile"] = "quantile"

    def reduce(self, rows: Scope, groups: Groups) -> Column:
        if not 0 <= self.fraction <= 1:
            raise KoreapasError("the fraction must be from 0 to 1")
        return _reduced(rows, rows.number(self.of), groups, partial(reductions.quantile, fraction=self.fraction))

    def noun(self) -> str:
        return f"{self.of.wording()}의 {self.fraction * 100:g}% 분위수"


@dataclass(frozen=True)
class Correlation(Aggregate):
    """Pearson's, over the rows that have both figures."""

    left: Expression
    right: Expression
    op: Literal["correlation"] = "correlation"

    def reduce(self, rows: Scope, groups: Groups) -> Column:
        pair = [in_one_unit(rows.number(part), groups).check(groups.rows) for part in (self.left, self.right)]
        for column in pair:
            groups = groups.only(rows.skip_blanks(column, groups.is_grouped))
        return reductions.correlation(pair[0], pair[1], groups)

    def noun(self) -> str:
        return f"{listed([self.left, self.right])}의 상관계수"


@dataclass(frozen=True)
class Count(Aggregate):
    """Of the cells of `of` that are filled, differ, are blank, or are repeats. With no `of`, of whole rows."""

    op: Counting
    of: Expression | None = None

    def reduce(self, rows: Scope, groups: Groups) -> Column:
        if self.of is not None:
            columns = [rows.value(self.of)]
        else:
            columns = [rows.table.naming_column] if self.op == "count" else rows.table.columns
        is_blank = [~column.known & ~column.faulty for column in columns]
        lineage = Lineage.of(*(column.lineage for column in columns))
        if self.op == "count_missing":
            counts, groups = groups.sums(np.sum(is_blank, axis=0)), groups.only(np.any(is_blank, axis=0))
        else:
            groups = groups if self.of is None else groups.only(~is_blank[0])
            counts = groups.sizes
        if self.op in ("count_distinct", "count_duplicates"):
            keys = [identity(one.as_text() if one.faulty.any() else one) for one in columns]
            distinct = np.bincount(
                groups.ids[Groups.of([groups.ids, *keys], groups.is_grouped).firsts], None, len(counts)
            )
            counts = distinct if self.op == "count_distinct" else counts - distinct
        return Column("", Kind.NUMBER, counts.astype(float), lineage.through(groups.members), decimals=0)

    def noun(self) -> str:
        return f"{self.of.wording()} {_WORDS[self.op]}" if self.of else _WORDS[self.op]


@dataclass(frozen=True)
class Only(Aggregate):
    """The value in the one row for which `where` holds. Rows that differ are an error."""

    of: Expression
    op: Literal["only"] = "only"

    def reduce(self, rows: Scope, groups: Groups) -> Column:
        column = rows.value(self.of)
        groups = groups.only(column.known | column.faulty)
        cause = f"{self} fails: several rows fit, with different values"
        return column.take(groups.firsts).failing(groups.differing(identity(column)), cause)

    def noun(self) -> str:
        return self.of.wording()


@dataclass(frozen=True)
class Across(Expression):
    """A `statistic` of several columns, in each row. Blanks are passed over."""

    statistic: Statistic
    of: tuple[Expression, ...]
    op: Literal["across"] = "across"

    def evaluate(self, scope: Scope) -> Column:
        filled = [part for part in self.of if (one := scope.value(part)).known.any() or one.faulty.any()]
        columns = [_measure(scope, part, self.statistic) for part in filled or self.of]
        if len({column.kind.is_time for column in columns}) > 1:
            raise KoreapasError("some of the columns hold dates, and others numbers")
        cells = stacked([column.with_nil() if self.statistic == "sum" else column for column in columns])
        groups = Groups(np.tile(np.arange(len(scope)), len(columns)), len(scope))
        result = _reduced(scope, cells.called(listed(self.of)), groups, reductions.REDUCTIONS[self.statistic])
        return result.called(self.wording())

    def wording(self) -> str:
        return f"{listed(self.of)}의 {_WORDS[self.statistic]}"
