"""Steps that change a table's columns."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from koreapas.query.expressions.aggregates import Count
from koreapas.query.groups import Groups
from koreapas.query.node import Clause, Expression, Step, each, listed, printed
from koreapas.query.scope import Scope
from koreapas.tables.column import Column
from koreapas.tables.typed import TypedTable
from koreapas.tables.views import unpivot
from koreapas.values.column import MISSING
from koreapas.values.figures import is_broken_figure, read_figure
from koreapas.values.folding import fold


@dataclass(frozen=True)
class Derive(Step):
    """Adds columns. Give each a name with "as", by which later steps use it."""

    columns: tuple[Expression, ...]
    op: Literal["derive"] = "derive"

    def apply(self, scope: Scope) -> TypedTable:
        table = scope.table
        for expression in self.columns:
            table = table.with_column(scope.value(expression))
        return table

    def clause(self) -> Clause:
        return Clause.working_out(listed(self.columns))


def _as_written(column: Column, rows: np.ndarray) -> Column:
    """Where only a remark is wanted, such as 협의 or 3~4일 among figures, it is the answer though it has no value."""
    if column.texts is None or column.kind.is_words or (column.known & rows).any():
        return column
    texts = set(column.texts[rows].tolist())
    are_remarks = not any(fold(text) in MISSING or read_figure(text) or is_broken_figure(text) for text in texts)
    return column.as_text() if texts and are_remarks else column


@dataclass(frozen=True)
class Select(Step):
    """Keeps only those columns, which may be expressions."""

    columns: tuple[Expression, ...]
    op: Literal["select"] = "select"

    def apply(self, scope: Scope) -> TypedTable:
        is_member = scope.table.is_member
        table = scope.table.with_only([_as_written(scope.value(one), is_member) for one in self.columns])
        keys = scope.table.keys or 0
        keeps_keys = 0 < keys < len(table.names) and table.names[:keys] == scope.table.names[:keys]
        return replace(table, keys=keys) if keeps_keys else table

    def clause(self) -> Clause:
        return Clause(listed(self.columns), "가져오고", "가져왔습니다")


def _grouped(scope: Scope, by: tuple[Expression, ...], values: tuple[Expression, ...]) -> TypedTable:
    keys = [scope.value(key) for key in by]
    hidden = scope.hidden_for(keys)
    is_member = scope.table.is_member if hidden is scope.table.hidden else hidden == 0
    is_keyed = np.ones(len(scope), dtype=bool)
    for key in keys:
        scope.skip_blanks(key.check(is_member), is_keyed & is_member)
        is_keyed &= key.known
    # A total stays in its group, where a `where` may name it, but makes no group of its own.
    groups = Groups(*keys[0].listed) if len(keys) == 1 else Groups.of([key.listed[0] for key in keys], is_keyed)
    rows = scope if hidden is scope.table.hidden else scope.on(scope.table.with_hidden(hidden))
    if keys and not is_member.all():
        has_members = groups.holding(is_member)
        rows.members(among=is_keyed & ~np.append(has_members, True)[groups.ids])
        numbers = np.append(np.where(has_members, has_members.cumsum() - 1, -1), -1)
        groups = groups if has_members.all() else Groups(numbers[groups.ids], int(has_members.sum()))
    within, firsts = rows.grouped(groups), groups.only(is_member).firsts
    columns = [*(key.take(firsts) for key in keys), *(within.value(value) for value in values)]
    return TypedTable.of_columns(columns, np.zeros(groups.count, dtype=np.int64), keys=len(keys))


@dataclass(frozen=True)
class Summarize(Step):
    """One row for each group by `by`, or one in all, with `values` such as sum and count, or arithmetic on them."""

    values: tuple[Expression, ...]
    by: tuple[Expression, ...] = ()
    op: Literal["aggregate"] = "aggregate"

    def apply(self, scope: Scope) -> TypedTable:
        return _grouped(scope, self.by, self.values)

    def clause(self) -> Clause:
        return Clause.working_out(each(self.by) + listed(self.values))

    def __str__(self) -> str:
        return printed(self.values) + (f" BY {printed(self.by)}" if self.by else "")


@dataclass(frozen=True)
class Mode(Step):
    """The commonest value of `of`, or all that are equally common."""

    of: Expression
    op: Literal["mode"] = "mode"

    def apply(self, scope: Scope) -> TypedTable:
        counted = _grouped(scope, (self.of,), (Count("count"),))
        counts = counted.column(1).values
        return counted.with_only([counted.column(0)]).take(np.flatnonzero(counts == counts.max(initial=0)))

    def clause(self) -> Clause:
        return Clause.working_out(f"가장 많이 나오는 {self.of.wording()}")


@dataclass(frozen=True)
class Unpivot(Step):
    """Turns the headers of `columns` into a column `name` (기간 or 항목), and their cells into one, `value` (값).

    With no `columns` it takes the periods across the top, or else all the figures. Under periods, each thing that is
    measured keeps a column of its own: 2022 인구 and 2023 인구 become 기간 and 인구.
    """

    columns: tuple[str, ...] = ()
    name: str = ""
    value: str = ""
    op: Literal["unpivot"] = "unpivot"

    def apply(self, scope: Scope) -> TypedTable:
        return unpivot(scope.table, [scope.table.place_of(name) for name in self.columns], self.name, self.value)

    def clause(self) -> Clause:
        return Clause("가로로 놓인 열", "세로로 펴고", "세로로 폈습니다")
