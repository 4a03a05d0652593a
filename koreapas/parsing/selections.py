"""Sets of conditions, and the rows that each leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import and_, or_

import numpy as np

from koreapas.parsing.atoms import Atom, rows_of
from koreapas.parsing.fields import Field
from koreapas.parsing.parts import State
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.comparisons import Comparison, OneOf
from koreapas.query.expressions.logic import Connective
from koreapas.query.node import Expression, Step
from koreapas.query.steps.rows import Filter
from koreapas.values.codes import count_distinct


@dataclass(frozen=True, eq=False)
class Group:
    """Conditions that go as one: 서울 and 부산 in a column mean either."""

    atoms: tuple[Atom, ...]
    holds: np.ndarray
    names: np.ndarray | int

    @property
    def field(self) -> Field:
        return self.atoms[0].field

    @cached_property
    def condition(self) -> Expression:
        conditions = tuple(dict.fromkeys(atom.condition for atom in self.atoms))
        if len(conditions) == 1:
            return conditions[0]
        equal = [
            one for one in conditions if isinstance(one, Comparison) and one.op == "=" and one.of == self.field.node
        ]
        return (
            OneOf(self.field.node, tuple(one.value for one in equal))
            if len(equal) == len(conditions)
            else Connective("or", conditions)
        )

    @property
    def pieces(self) -> int:
        return sum(atom.anchor for atom in self.atoms)


@dataclass(eq=False)
class Selection:
    reading: Reading
    state: State
    groups: tuple[Group, ...]
    relative: tuple[Atom, ...] = ()
    _distinct: dict[Field, int] = field(default_factory=dict, init=False)
    _without: dict[tuple[Group, ...], "Selection"] = field(default_factory=dict, init=False)

    @property
    def atoms(self) -> list[Atom]:
        return [*(atom for group in self.groups for atom in group.atoms), *self.relative]

    @property
    def names_several(self) -> bool:
        """In one column."""
        return any(len(group.atoms) > 1 for group in self.groups)

    @cached_property
    def holds(self) -> np.ndarray:
        """Totals too."""
        return reduce(and_, (one.holds for one in self.groups), np.ones(len(self.reading.profile.typed), dtype=bool))

    @cached_property
    def rows(self) -> np.ndarray:
        """The members that it leaves, but for its relative conditions."""
        table = self.reading.profile.typed
        if not table.has_hidden:
            return self.holds
        return self.holds & (table.revealed(reduce(or_, (group.names for group in self.groups), 0)) == 0)

    @cached_property
    def _row_numbers(self) -> np.ndarray:
        return np.flatnonzero(self.rows)

    @cached_property
    def _counts(self) -> tuple[int, int]:
        profile, count = self.reading.profile, int(np.count_nonzero(self.rows))
        if not profile.view or any(group.field.is_melted for group in self.groups):
            return count, count
        assert profile.typed.source_rows is not None
        return count_distinct(profile.typed.source_rows[self.rows]), count

    def count(self, *used: Field) -> int:
        """Of its rows, which are more if a column needs the unpivoted view."""
        return self._counts[any(one.is_melted for one in used)]

    def distinct(self, one: Field) -> int:
        if one not in self._distinct:
            self._distinct[one] = one.column.count_values(self._row_numbers)
        return self._distinct[one]

    def pins(self, one: Field) -> int:
        """How many of that column's values it names."""
        return self._pins.get(one, 0)

    @cached_property
    def _pins(self) -> dict[Field, int]:
        counts: dict[Field, int] = {}
        for atom in (atom for group in self.groups for atom in group.atoms):
            if atom.is_naming and getattr(atom.condition, "op", "") in ("=", "in"):
                counts[atom.field] = counts.get(atom.field, 0) + (2 if isinstance(atom.condition, OneOf) else 1)
        return counts

    def without(self, *left_out: Group) -> "Selection":
        if left_out not in self._without:
            groups = tuple(one for one in self.groups if one not in left_out)
            self._without[left_out] = Selection(self.reading, self.state, groups, self.relative)
        return self._without[left_out]

    def steps(self) -> list[Step]:
        stages = ([group.condition for group in self.groups], [atom.condition for atom in self.relative])
        return [Filter(all_of(conditions)) for conditions in stages if conditions]


def all_of(conditions: Sequence[Expression]) -> Expression:
    return conditions[0] if len(conditions) == 1 else Connective("and", tuple(conditions))


def size_name(count: int) -> str:
    return ("no row", "one row", "two rows")[count] if count < 3 else "many rows"


def group_of(reading: Reading, atom: Atom) -> Group | None:
    if atom.is_relative:
        return Group((atom,), np.ones(0, dtype=bool), 0)
    if (holds := rows_of(reading, atom.condition)) is None:
        return None
    scope = reading.profile.scope
    return Group((atom,), holds, atom.condition.names(scope) if scope.table.has_hidden else 0)
