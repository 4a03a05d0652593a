"""A row's place among the others: its rank, the row before it, and the sum so far."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.expressions.dates import SPAN_WORDS, Span, times
from koreapas.query.groups import Groups
from koreapas.query.measures import figures, in_one_unit, units_of
from koreapas.query.node import Expression, each
from koreapas.query.scope import Scope
from koreapas.tables.column import Column, Kind
from koreapas.values.codes import SORTED_UP_TO
from koreapas.values.periods import Grain, months_from_epoch, shifted

Order = Literal["desc", "asc"]


def ranked(
    scope: Scope, by: Expression, order: Order, per: tuple[Expression, ...], dense: bool, up_to: int = 0
) -> tuple[Column, np.ndarray, np.ndarray]:
    """The column, and the first and last place that each member shares with its equals.

    With `up_to`, a row that comes after that place may have none.
    """
    scope.require_rows()
    groups = scope.partition(per, scope.members(scope.hidden_for([scope.value(key) for key in per])))
    column = in_one_unit(scope.value(by), groups).check(groups.rows)
    if column.kind == Kind.TEXT and column.texts is not None:
        raise KoreapasError(f"{column.name} holds text, which has no rank; sort by it for its alphabetical order")
    groups = groups.only(scope.skip_blanks(column, groups.ids >= 0))
    key = column.order if order == "asc" else -column.order
    if groups.count == 1 and not dense and 0 < up_to < groups.sizes[0] - SORTED_UP_TO:
        groups = groups.only(key <= np.partition(key[groups.is_grouped], up_to - 1)[up_to - 1])
    return column, *groups.ranks([key], dense)


@dataclass(frozen=True)
class Rank(Expression):
    """The row's place by `of`, from 1, within its group by `per`. Equals share one; with `dense` none is skipped."""

    of: Expression
    order: Order = "desc"
    per: tuple[Expression, ...] = ()
    dense: bool = False
    op: Literal["rank"] = "rank"

    def evaluate(self, scope: Scope) -> Column:
        column, places, _ = ranked(scope, self.of, self.order, self.per, self.dense)
        return figures(self, places, column, decimals=0)

    def wording(self) -> str:
        return f"{each(self.per)}{self.of.wording()} {'순위' if self.order == 'desc' else '낮은 순위'}"


@dataclass(frozen=True)
class RowNumber(Expression):
    """The row's place in the present order, from 1."""

    op: Literal["row"] = "row"

    def evaluate(self, scope: Scope) -> Column:
        scope.require_rows()
        is_member = scope.table.is_member
        return figures(self, np.where(is_member, is_member.cumsum(), np.nan), scope.table.naming_column, decimals=0)

    def wording(self) -> str:
        return "순서"


def _series(scope: Scope, by: Expression | None, per: tuple[Expression, ...]) -> tuple[Groups, np.ndarray]:
    """The groups, and the key that orders each. Totals make series of their own, as do years among months."""
    scope.require_rows()
    hidden = scope.table.hidden
    if by is None:
        return scope.partition(per, np.ones(len(scope), dtype=bool), hidden), np.arange(len(scope))
    key = scope.value(by).check(hidden == 0)
    scope.skip_blanks(key, hidden == 0)
    groups = scope.partition(per, key.known, hidden, *([] if key.grains is None else [key.grains]))
    places = Groups.of([groups.ids, key.order], groups.ids >= 0)
    is_shared = np.append(places.sizes, 0)[places.ids] > 1
    if (is_shared & (hidden == 0)).any():
        raise KoreapasError(f"several rows have the same {key.name}; aggregate by it first, or add `per`")
    return groups.only(~np.append(groups.holding(is_shared), False)[groups.ids]), key.order


@dataclass(frozen=True)
class Previous(Expression):
    """The value `count` rows before, in order of `by`; after, if it is negative. With `span`, so long before."""

    of: Expression
    by: Expression | None = None
    count: int = 1
    span: Span | None = None
    per: tuple[Expression, ...] = ()
    op: Literal["previous"] = "previous"

    def evaluate(self, scope: Scope) -> Column:
        groups, key = _series(scope, self.by, self.per)
        sought = self._by_date(scope, groups) if self.span else self._by_place(scope, groups, key)
        return replace(scope.value(self.of).take(sought), name=self.wording(), reveals=0, unrivalled=None)

    def _by_place(self, scope: Scope, groups: Groups, key: np.ndarray) -> np.ndarray:
        ordered, sought = groups.sorted_by(key), np.full(len(scope), -1)
        earlier = np.arange(len(ordered)) - self.count
        is_there = (earlier >= 0) & (earlier < len(ordered))
        rows, before = ordered[is_there], ordered[earlier[is_there]]
        is_same_group = groups.ids[rows] == groups.ids[before]
        rows, before = rows[is_same_group], before[is_same_group]
        sought[rows] = before
        if self.by and (column := scope.value(self.by)).kind == Kind.PERIOD:
            gaps = months_from_epoch(column.values[rows]) - months_from_epoch(column.values[before])
            if len(np.unique(gaps[scope.table.hidden[rows] == 0])) > 1:
                scope.warn(f"the periods of {column.name} are not evenly spaced")
        return sought

    def _by_date(self, scope: Scope, groups: Groups) -> np.ndarray:
        if self.by is None or self.span is None:
            raise KoreapasError("`span` needs the dates in `by`")
        dates, count = times(scope, self.by)[0].values, len(scope)
        wanted = shifted(dates, Grain[self.span.upper()], -self.count)
        pairs = Groups.of([np.tile(groups.ids, 2), np.concatenate([dates, wanted])], np.tile(groups.ids >= 0, 2))
        firsts = np.append(pairs.firsts, -1)[pairs.ids[count:]]
        return np.where(firsts < count, firsts, -1)

    def wording(self) -> str:
        if self.span:
            return f"{abs(self.count)}{SPAN_WORDS[self.span]} {'뒤' if self.count < 0 else '전'} {self.of.wording()}"
        far = f"{abs(self.count)}칸 {'뒤' if self.count < 0 else '앞'}"
        return f"{ {1: '직전', -1: '다음'}.get(self.count, far) } {self.of.wording()}"


@dataclass(frozen=True)
class RunningSum(Expression):
    """The sum up to and with this row, in order of `by`, within its group by `per`."""

    of: Expression
    by: Expression | None = None
    per: tuple[Expression, ...] = ()
    op: Literal["running_sum"] = "running_sum"

    def evaluate(self, scope: Scope) -> Column:
        groups, key = _series(scope, self.by, self.per)
        column = in_one_unit(scope.number(self.of).with_nil(), groups).check(scope.table.is_member)
        scope.skip_blanks(column, scope.table.is_member)
        scale, ordered = 10.0 ** (column.decimals or 0), groups.sorted_by(key)
        whole = np.nan_to_num(column.values if column.decimals is None else np.round(column.values * scale))
        sums = np.full(len(scope), np.nan)
        for rows in np.split(ordered, groups.starts[1:]):
            sums[rows] = whole[rows].cumsum() / scale

        def so_far(rows: np.ndarray) -> np.ndarray:
            last = np.full(groups.count + 1, -np.inf)
            np.fmax.at(last, groups.ids[rows], key[rows])
            return np.flatnonzero((groups.ids >= 0) & (key <= last[groups.ids]))

        result = figures(self, sums, decimals=column.decimals, **units_of(column))
        return replace(result, lineage=column.lineage.through(so_far))

    def wording(self) -> str:
        return f"{each(self.per)}{self.of.wording()} 누계"
