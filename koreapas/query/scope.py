"""Where an expression is worked out: on a table's rows, or on its groups."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.groups import Groups, identity
from koreapas.query.node import Expression, QueryError
from koreapas.tables.column import Column, Kind
from koreapas.tables.totals.outline import Role
from koreapas.tables.typed import TypedTable

if TYPE_CHECKING:
    from koreapas.query.executor import Start

NAMED_TOTALS = 3  # in an explanation or a warning


class Caution(str):
    """What a careful person would want to know."""


class LeftOut(str):
    """The name of a total that was not counted among its members."""


@dataclass(eq=False)
class Scope:
    table: TypedTable
    start: "Start"
    notes: list[str] = field(default_factory=list)  # each is a Caution or LeftOut
    groups: Groups | None = None  # within an aggregate step, where an expression has a value for each
    rows: "Scope | None" = None  # there: the scope of the rows that are grouped
    _values: dict[Expression, tuple[Column, list[str]]] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.groups.count if self.groups else len(self.table)

    def value(self, expression: Expression) -> Column:
        if found := self._values.get(expression):
            self.notes += found[1]
            return found[0]
        start = len(self.notes)
        try:
            column = expression.evaluate(self)
        except QueryError:
            raise
        except KoreapasError as error:
            raise QueryError(f"{expression} fails: {error}") from error
        self._values[expression] = column, self.notes[start:]
        return column

    def number(self, expression: Expression) -> Column:
        return self.value(expression).require(Kind.NUMBER)

    def truth(self, expression: Expression) -> Column:
        return self.value(expression).require(Kind.YES_NO)

    def forget(self) -> None:
        self._values.clear()
        self.notes.clear()

    def on(self, table: TypedTable) -> "Scope":
        return Scope(table, self.start, self.notes, self.groups, self.rows)

    def grouped(self, groups: Groups) -> "Scope":
        return Scope(self.table, self.start, self.notes, groups, self)

    def require_rows(self) -> None:
        if self.groups:
            raise KoreapasError("this has a value for each row; derive it before or after the aggregate step")

    def warn(self, text: str) -> None:
        self.notes.append(Caution(text))

    def skip_blanks(self, column: Column, rows: np.ndarray) -> np.ndarray:
        """Those of the mask `rows` that have a value."""
        if blanks := not column.is_full and np.count_nonzero(rows & ~column.known & ~column.faulty):
            self.warn(f"{blanks:,} blank {'cell was' if blanks == 1 else 'cells were'} skipped in {column.name}")
        return rows if column.is_full else rows & column.known

    def members(self, hidden: np.ndarray | None = None, among: np.ndarray | bool = True) -> np.ndarray:
        """The rows that count: not totals, parts or notes, unless they were named."""
        is_member = self.table.is_member if hidden is None or hidden is self.table.hidden else hidden == 0
        outline, source_rows = self.table.outline, self.table.source_rows
        if outline and source_rows is not None and not is_member.all():
            rows = np.unique(source_rows[~is_member & among])
            rows = rows[~np.isin(outline.roles[rows], (Role.DATA, Role.NOTE))]
            self.notes += [LeftOut(name or "이름 없는 합계") for name in _some(outline.names[rows])]
            if guessed := _some(outline.names[rows[outline.is_guess[rows]]]):
                names = ", ".join(name or "a row with no name" for name in guessed[:NAMED_TOTALS])
                more = " and others" * (len(guessed) > NAMED_TOTALS)
                self.warn(f"{names}{more} seemed to hold or to be part of other rows, and did not count among them")
        return is_member if among is True else is_member & among

    def hidden_for(self, keys: Sequence[Column]) -> np.ndarray:
        """A group with only a 소계 row has that row as its member."""
        hidden = self.table.hidden
        for key in keys:
            hidden = hidden if key.unrivalled is None else hidden & ~(key.unrivalled & ~key.reveals)
        return hidden

    def partition(self, per: Sequence[Expression], rows: np.ndarray, *more: np.ndarray) -> Groups:
        """Those of the mask `rows`, by the values of `per`."""
        keys = [self.value(key).check(rows & self.table.is_member) for key in per]
        for key in keys:
            self.skip_blanks(key, rows & self.table.is_member)
            rows = rows & key.known
        return Groups.of([*map(identity, keys), *more], rows)


def _some(names: np.ndarray) -> list[str]:
    return list(dict.fromkeys(names.tolist()))[: NAMED_TOTALS + 1]
