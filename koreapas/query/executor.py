"""Runs steps on tables. Queries that begin alike share the work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.missing import MissingRows
from koreapas.query.node import QueryError, Step, op_of
from koreapas.query.scope import Scope
from koreapas.query.steps.tables import Stack
from koreapas.tables.combining.shelf import Shelf, TableName
from koreapas.tables.table import Table
from koreapas.tables.typed import TypedTable


@dataclass(eq=False)
class _Stage:
    scope: Scope
    notes: list[str]  # of all the steps so far
    missing: MissingRows | None = None
    after: dict[Step, "_Stage"] = field(default_factory=dict)
    is_kept: bool = False

    def forget(self) -> None:
        self.after = {step: stage for step, stage in self.after.items() if stage.is_kept}
        self.scope.forget()
        for stage in self.after.values():
            stage.forget()


class Executor:
    """It remembers all that it works out, until `forget`. `table` is for the queries that name none."""

    def __init__(self, tables: Sequence[Table] | Mapping[int, Table] | Shelf, table: int | None = None) -> None:
        self.shelf, self._table = tables if isinstance(tables, Shelf) else Shelf(tables), table
        self._starts: dict[int, _Stage] = {}

    def run(self, steps: Sequence[Step], table: TableName, notes: list[str]) -> TypedTable:
        """The rows that count in the end. What should be said about them is added to `notes`."""
        stage = self._stages(steps, table)[-1]
        stage.scope.notes.clear()
        members, result = stage.scope.members(), stage.scope.table
        result = result if members.all() else result.take(np.flatnonzero(members))
        for column in result.columns:
            column.check()
        notes += stage.notes + stage.scope.notes
        return result

    def scope_after(self, steps: Sequence[Step], table: TableName = None) -> Scope:
        return self._stages(steps, table)[-1].scope

    def keep(self, steps: Sequence[Step]) -> None:
        """First steps whose tables `forget` leaves in place."""
        for stage in self._stages(steps, None):
            stage.is_kept = True

    def forget(self) -> None:
        for start in self._starts.values():
            start.forget()

    def _stages(self, steps: Sequence[Step], table: TableName) -> list[_Stage]:
        place = self.place_of(steps, table)
        if place not in self._starts:
            self._starts[place] = _Stage(Scope(self.shelf.typed(place), Start(self, place)), [])
        stages = [self._starts[place]]
        for number, step in enumerate(steps, start=1):
            if (following := stages[-1].after.get(step)) is None:
                following = stages[-1].after[step] = self._apply(stages[-1], step, number)
            stages.append(following)
        return stages

    def place_of(self, steps: Sequence[Step], table: TableName) -> int:
        table = self._table if table is None else table
        if table is None and steps and isinstance(first := steps[0], Stack):
            table = first.tables[0] if first.tables else 0 if len(self.shelf.families) == 1 else None
        try:
            return self.shelf.place_of(table)
        except KoreapasError as error:
            raise QueryError(str(error)) from error

    def _apply(self, stage: _Stage, step: Step, number: int) -> _Stage:
        stage.scope.notes.clear()
        try:
            with np.errstate(all="ignore"):  # a blank is NaN, and a division by zero is found before it is made
                table = step.apply(stage.scope)
                missing = stage.missing and stage.missing.after(step)
                if isinstance(step, Stack) and (known := step.of(stage.scope).missing):
                    missing = MissingRows(Scope(known, stage.scope.start), np.ones(len(known), dtype=bool))
        except KoreapasError as error:
            raise QueryError(f"step {number} ({op_of(step)}): {error}") from error.__cause__ or error
        return _Stage(Scope(table, stage.scope.start), stage.notes + stage.scope.notes, missing)


@dataclass(frozen=True)
class Start:
    """The table that a query began with, from which a step reaches the others."""

    executor: Executor
    place: int

    @property
    def shelf(self) -> Shelf:
        return self.executor.shelf

    def run(self, steps: Sequence[Step], table: TableName, notes: list[str]) -> TypedTable:
        """An inner query may pass through the scope that is waiting for it, so that one's notes are put back."""
        waiting, own = list(notes), list[str]()
        result = self.executor.run(steps, self.place if table is None else table, own)
        notes[:] = waiting + own
        return result

    def scope_after(self, steps: Sequence[Step], table: TableName, notes: list[str]) -> Scope:
        """With its totals still in it. What is noted in it from now on goes to `notes`."""
        waiting = list(notes)
        stage = self.executor._stages(steps, self.place if table is None else table)[-1]
        if stage.missing:
            stage.missing.refuse(stage.missing.rows)
        notes[:] = waiting + stage.notes
        return replace(stage.scope.on(stage.scope.table), notes=notes)
