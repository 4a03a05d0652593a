"""Runs steps on tables. Queries that begin alike share the work."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.node import QueryError, Step, op_of
from koreapas.query.scope import Scope, TableName
from koreapas.tables.column import text_key
from koreapas.tables.table import Table
from koreapas.tables.typed import TypedTable, typed


@dataclass(eq=False)
class _Stage:
    scope: Scope
    notes: list[str]  # of all the steps so far
    after: dict[Step, "_Stage"]


class Executor:
    """It remembers all that it works out, until `forget`."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables = tables
        self._starts: dict[int, _Stage] = {}
        self._kept: set[Step] = set()

    def run(self, steps: Sequence[Step], table: TableName, notes: list[str]) -> TypedTable:
        """The rows that count in the end. What should be said about them is added to `notes`."""
        stage = self._after(steps, table)
        stage.scope.notes.clear()
        members, result = stage.scope.members(), stage.scope.table
        result = result if members.all() else result.take(np.flatnonzero(members))
        for column in result.columns:
            column.check()
        notes += stage.notes + stage.scope.notes
        return result

    def scope_after(self, steps: Sequence[Step], table: TableName = None) -> Scope:
        return self._after(steps, table).scope

    def keep(self, view: Step) -> None:
        """A first step whose table `forget` leaves in place."""
        self._after([view], None)
        self._kept.add(view)

    def forget(self) -> None:
        for start in self._starts.values():
            start.after = {step: stage for step, stage in start.after.items() if step in self._kept}
            start.scope.forget()
            for stage in start.after.values():
                stage.after.clear()
                stage.scope.forget()

    def _after(self, steps: Sequence[Step], table: TableName) -> _Stage:
        stage = self._start(self.place_of(table))
        for number, step in enumerate(steps, start=1):
            if (following := stage.after.get(step)) is None:
                following = stage.after[step] = self._apply(stage, step, number)
            stage = following
        return stage

    def place_of(self, name: TableName) -> int:
        count = len(self.tables)
        if not isinstance(name, str):
            if name is None and count > 1:
                raise QueryError(f'there are {count} tables; say which with "table", as its number, sheet or title')
            if not 0 <= (name or 0) < count:
                raise QueryError(f"there is no table {name or 0}; they are numbered from 0, and there are {count}")
            return name or 0
        found = [place for place, table in enumerate(self.tables) if text_key(name) in map(text_key, _names(table))]
        if len(found) != 1:
            known = ", ".join(f"{place} ({' · '.join(_names(one))})" for place, one in enumerate(self.tables[:10]))
            raise QueryError(f"{len(found) or 'no'} tables are called {name!r}; there are {known}")
        return found[0]

    def _start(self, place: int) -> _Stage:
        def run(steps: Sequence[Step], table: TableName, notes: list[str]) -> TypedTable:
            """An inner query may pass through the scope that is waiting for it, so that one's notes are put back."""
            waiting, own = list(notes), list[str]()
            result = self.run(steps, place if table is None else table, own)
            notes[:] = waiting + own
            return result

        if place not in self._starts:
            self._starts[place] = _Stage(Scope(typed(self.tables[place]), run), [], {})
        return self._starts[place]

    def _apply(self, stage: _Stage, step: Step, number: int) -> _Stage:
        stage.scope.notes.clear()
        try:
            with np.errstate(all="ignore"):  # a blank is NaN, and a division by zero is found before it is made
                table = step.apply(stage.scope)
        except KoreapasError as error:
            raise QueryError(f"step {number} ({op_of(step)}): {error}") from error.__cause__ or error
        return _Stage(Scope(table, stage.scope.run), stage.notes + stage.scope.notes, {})


def _names(table: Table) -> list[str]:
    source = [table.source.file, PurePath(table.source.file).name, table.source.sheet] if table.source else []
    return [name for name in dict.fromkeys([*source, table.title]) if name]
