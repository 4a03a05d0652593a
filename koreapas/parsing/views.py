"""What a question is parsed on: one table, a stack, or a join."""

from typing import NamedTuple

from koreapas.query.node import Step
from koreapas.query.steps.tables import Join
from koreapas.tables.combining.shelf import TableName


class View(NamedTuple):
    table: int
    steps: tuple[Step, ...] = ()
    subject: str = ""  # what it is called, if not what its table is
    muted: frozenset[str] = frozenset()  # columns that only repeat others
    # Of a join:
    joined: frozenset[str] = frozenset()  # the columns that the other table gave
    repeated: frozenset[str] = frozenset()  # those of them whose figures stand in several rows, and have no sum
    settled: tuple[str, ...] = ()  # the question's words that its steps have read

    @property
    def tables(self) -> set[TableName]:
        return {self.table, *(step.table for step in self.steps if isinstance(step, Join))}
