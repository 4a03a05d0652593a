"""Steps that bring in other tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.groups import Groups
from koreapas.query.node import Clause, Expression, Step, listed
from koreapas.query.scope import NAMED_TOTALS, Scope
from koreapas.tables.column import Column, Kind
from koreapas.tables.combining.keys import find_keys
from koreapas.tables.combining.matching import key_numbers
from koreapas.tables.combining.shelf import TableName
from koreapas.tables.combining.stacking import Stacked
from koreapas.tables.lineage import Lineage
from koreapas.tables.table import name_of
from koreapas.tables.typed import TypedTable
from koreapas.tables.views import VALUE_NAME


@dataclass(frozen=True)
class Stack(Step):
    """The table and all with its columns, or only those `tables`, one under another. It must be the first step.

    What tells them apart becomes further columns: 연도, 분기, 월 or 날짜, and 지역, 지점, 파일, 시트 or the like.
    """

    tables: tuple[int | str, ...] = ()
    op: Literal["stack"] = "stack"

    def of(self, scope: Scope) -> Stacked:
        shelf, place = scope.start.shelf, scope.start.place
        if scope.table is not shelf.typed(place):
            raise KoreapasError("it must be the first step")
        return shelf.stack(place, [*map(shelf.place_of, self.tables)])

    def apply(self, scope: Scope) -> TypedTable:
        stacked = self.of(scope)
        for copy in stacked.family.copies:
            scope.warn(f"{name_of(copy)} repeats another table, and is left out")
        return stacked.table

    def clause(self) -> Clause:
        return Clause("열이 같은 표들", "하나로 쌓고", "하나로 쌓았습니다")


@dataclass(frozen=True)
class Join(Step):
    """Gives each row the columns of its one partner in `table`, after that one's own `steps`. No row is added or lost.

    With `values`, such as a sum, a row may have many partners, and gets those values of them. The keys are the columns
    `on` here and `to` there; if left out, they are found by their values. Regions match under any spelling, and a day
    matches its month. `found` names a yes/no column for having a partner. `prefixes` are put before the names of the
    figures: this table's, and the other's.
    """

    table: TableName
    steps: tuple[Step, ...] = ()
    on: tuple[str, ...] = ()
    to: tuple[str, ...] = ()
    values: tuple[Expression, ...] = ()
    found: str = ""
    prefixes: tuple[str, ...] = ()
    op: Literal["join"] = "join"

    def apply(self, scope: Scope) -> TypedTable:
        other = scope.start.scope_after(self.steps, self.table, scope.notes)
        own_keys, their_keys = self._keys(scope.table, other.table)
        if self.values:
            added, has_partner = self._gathered(scope, other, own_keys, their_keys)
        else:
            partners = self._partners(scope, own_keys, other, their_keys)
            kept = [one for one in other.table.columns if one.name not in [key.name for key in their_keys]]
            added, has_partner = [one.take(partners) for one in kept], partners >= 0
        own_prefix, their_prefix, *_ = *self.prefixes, "", ""
        added = [replace(_prefixed(one, their_prefix), reveals=0, unrivalled=None) for one in added]
        if self.found:
            added.append(Column(self.found, Kind.YES_NO, has_partner * 1.0, Lineage.of(own_keys[-1].lineage)))
        return scope.table.with_only([*(_prefixed(one, own_prefix) for one in scope.table.columns), *added])

    def _keys(self, table: TypedTable, other: TypedTable) -> tuple[list[Column], list[Column]]:
        names = (self.on or self.to, self.to or self.on) if self.on or self.to else find_keys(table, other)
        if names is None:
            raise KoreapasError('the tables share no column of values; name the keys with "on" and "to"')
        own, theirs = ([side.column(side.place_of(name)) for name in keys] for side, keys in zip((table, other), names))
        return own, theirs

    def _partners(self, many: Scope, keys: Sequence[Column], one: Scope, its_keys: Sequence[Column]) -> np.ndarray:
        """For each row of `many`, that of `one`, or -1. A total is a partner only where no other row has the key."""
        is_member = many.table.hidden == 0
        own, theirs = key_numbers([key.check(is_member) for key in keys], its_keys)
        size = max(own.max(initial=0), theirs.max(initial=0)) + 2  # the last stands for no key
        partners = np.full(size, -1)
        for rows in (np.flatnonzero(theirs >= 0), np.flatnonzero((theirs >= 0) & (one.table.hidden == 0))):
            counts = np.bincount(theirs[rows], minlength=size)
            partners[theirs[rows]] = np.where(counts[theirs[rows]] == 1, rows, _SEVERAL)
        partners = partners[own]
        if (several := (partners == _SEVERAL) & is_member).any():
            remedy = "aggregate this table first" if self.values else 'give "values", or aggregate it in "steps"'
            raise KoreapasError(
                f"{_keys_at(keys, several)[0]} has several partners, and would count for each; {remedy}"
            )
        if (alone := (partners < 0) & is_member).any():
            names = _keys_at(keys, alone)
            rows_of = "rows of the joined table" if self.values else "rows"
            many.warn(f"{alone.sum():,} of {is_member.sum():,} {rows_of} found no partner ({', '.join(names)})")
        return np.maximum(partners, -1)

    def _gathered(
        self, scope: Scope, other: Scope, own_keys: Sequence[Column], their_keys: Sequence[Column]
    ) -> tuple[list[Column], np.ndarray]:
        groups = Groups(self._partners(other, their_keys, scope, own_keys), len(scope))
        has_partner, is_member = groups.holding(other.table.hidden == 0), scope.table.hidden == 0
        if (alone := is_member & ~has_partner).any():
            names = ", ".join(_keys_at(own_keys, alone))
            scope.warn(f"{alone.sum():,} of {is_member.sum():,} rows found no partner ({names})")
        within, rows = other.grouped(groups), np.where(is_member | has_partner, np.arange(len(scope)), -1)
        return [within.value(value).take(rows) for value in self.values], has_partner

    def clause(self) -> Clause:
        keys = f"{', '.join(self.on)} 기준으로 " if self.on else ""
        what = f"다른 표의 {listed(self.values)}" if self.values else "다른 표"
        return Clause(what, f"{keys}붙이고", f"{keys}붙였습니다")


_SEVERAL = -2


def _prefixed(column: Column, prefix: str) -> Column:
    if not prefix or column.kind != Kind.NUMBER:
        return column
    if column.name == VALUE_NAME:
        return replace(column, name=prefix, path=(prefix,))
    return replace(column, name=f"{prefix} {column.name}", path=(prefix, *(column.path or [column.name])))


def _keys_at(keys: Sequence[Column], rows: np.ndarray) -> list[str]:
    named = (
        " ".join(key.shown(row) for key in keys).strip() or "a blank" for row in np.flatnonzero(rows)[:50].tolist()
    )
    return [*dict.fromkeys(named)][:NAMED_TOTALS]
