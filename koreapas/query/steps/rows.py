"""Steps that choose rows, or order them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.particles import with_particle
from koreapas.query.expressions.windows import Order, ranked
from koreapas.query.groups import Groups, identity
from koreapas.query.measures import in_one_unit
from koreapas.query.node import Clause, Expression, Step, adnominal, each, listed
from koreapas.query.scope import Scope
from koreapas.tables.typed import TypedTable


@dataclass(frozen=True)
class Filter(Step):
    """Keeps the rows for which `where` holds. A total counts from here on only if the condition names it."""

    where: Expression
    op: Literal["filter"] = "filter"

    def apply(self, scope: Scope) -> TypedTable:
        table = scope.table.with_hidden(scope.table.revealed(self.where.names(scope)))
        return table.take(np.flatnonzero(scope.truth(self.where).check(table.is_member).values == 1))

    def clause(self) -> Clause:
        return Clause.choosing(f"{adnominal(self.where.stem())} 행")

    def __str__(self) -> str:
        return f"WHERE {self.where}"


@dataclass(frozen=True)
class Sort(Step):
    """Orders the rows by each of `by` in turn. Blanks come last, and equals keep their order."""

    by: tuple[Expression, ...]
    order: Order = "asc"
    op: Literal["sort"] = "sort"

    def apply(self, scope: Scope) -> TypedTable:
        everyone = Groups.of([], scope.members())
        columns = [in_one_unit(scope.value(key), everyone).check(everyone.rows) for key in self.by]
        return scope.table.take(everyone.sorted_by(*(c.order if self.order == "asc" else -c.order for c in columns)))

    def clause(self) -> Clause:
        direction = "오름차순" if self.order == "asc" else "내림차순"
        return Clause(f"{listed(self.by)} {direction}", "만들고", "만들었습니다")


@dataclass(frozen=True)
class Top(Step):
    """The `count` rows with the highest `by`, or the lowest with "asc", from `place` on, in each group by `per`.

    All who share a place are kept. With `dense`, second place is the second highest value.
    """

    by: Expression
    order: Order = "desc"
    count: int = 1
    place: int = 1
    per: tuple[Expression, ...] = ()
    dense: bool = False
    op: Literal["top"] = "top"

    def apply(self, scope: Scope) -> TypedTable:
        if self.count < 1 or self.place < 1:
            raise KoreapasError("places and counts start at 1")
        column, first, last = ranked(scope, self.by, self.order, self.per, self.dense, self.place + self.count - 1)
        kept = scope.partition(self.per, (last >= self.place) & (first < self.place + self.count))
        if kept.sizes.max(initial=0) > self.count:
            scope.warn(f"{column.name} has a tie, so {kept.sizes.max():,} rows share {self.count:,} of the places")
        return scope.table.with_hidden(scope.table.revealed(-1)).take(kept.sorted_by(first))

    def clause(self) -> Clause:
        adjective = "큰" if self.order == "desc" else "작은"
        which = f"가장 {adjective}" if self.place == 1 else f"{self.place}번째로 {adjective}"
        rows = "행" if self.count == 1 else f"것부터 {self.count}개 행"
        return Clause.choosing(f"{each(self.per)}{with_particle(self.by.wording(), '이')} {which} {rows}")


@dataclass(frozen=True)
class Ends(Step):
    """The first or last `count` rows in the present order, in each group by `per`."""

    op: Literal["first", "last"]
    count: int = 1
    per: tuple[Expression, ...] = ()

    def apply(self, scope: Scope) -> TypedTable:
        if self.count < 1:
            raise KoreapasError("the count must be 1 or more")
        places = np.arange(len(scope)) * (1 if self.op == "first" else -1)
        ranks, _ = scope.partition(self.per, scope.members()).ranks([places])
        return scope.table.take(np.flatnonzero(ranks <= self.count))

    def clause(self) -> Clause:
        return Clause.choosing(f"{each(self.per)}{'처음' if self.op == 'first' else '마지막'} {self.count}개 행")


@dataclass(frozen=True)
class Distinct(Step):
    """Keeps the first of the rows that are the same in every column."""

    op: Literal["distinct"] = "distinct"

    def apply(self, scope: Scope) -> TypedTable:
        members = scope.members()
        keys = [identity(column.check(members)) for column in scope.table.columns]
        return scope.table.take(np.sort(Groups.of(keys, members).firsts))

    def clause(self) -> Clause:
        return Clause("중복", "없애고", "없앴습니다")
