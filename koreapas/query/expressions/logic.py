"""And, or, not, and a choice. A blank is neither true nor false, as in SQL."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.particles import with_particle
from koreapas.query.expressions.references import Constant, alike
from koreapas.query.measures import derived
from koreapas.query.node import Condition, Expression, Operand, adnominal
from koreapas.query.scope import Scope
from koreapas.tables.column import Column, Kind, first_faults
from koreapas.tables.lineage import Lineage
from koreapas.tables.views import stacked


@dataclass(frozen=True)
class Connective(Condition):
    """All of the conditions, or any."""

    op: Literal["and", "or"]
    of: tuple[Expression, ...]

    def evaluate(self, scope: Scope) -> Column:
        return self.joined(self, [scope.truth(part) for part in self.of], deciding=int(self.op == "or"))

    @staticmethod
    def joined(node: Expression, parts: Sequence[Column], deciding: int) -> Column:
        """One part that has the deciding value settles a row, whatever faults the others have."""
        is_decided = reduce(operator.or_, (part.values == deciding for part in parts))
        is_known = reduce(operator.and_, (part.known for part in parts))
        values = np.where(is_decided, deciding, np.where(is_known, 1 - deciding, np.nan))
        column = derived(node, Kind.YES_NO, values, *parts)
        return column if column.faults is None else replace(column, faults=np.where(is_decided, None, column.faults))  # type: ignore[call-overload]

    def names(self, scope: Scope) -> np.ndarray | int:
        return reduce(operator.or_, (part.names(scope) for part in self.of))

    def stem(self) -> str:
        stems = [f"({adnominal(p.stem())} 것)이" if isinstance(p, Connective) else p.stem() for p in self.of]
        return ("고 " if self.op == "and" else "거나 ").join(stems)

    def __str__(self) -> str:
        return f" {self.op.upper()} ".join(f"({p})" if isinstance(p, Connective) else str(p) for p in self.of)


@dataclass(frozen=True)
class Not(Condition):
    """The opposite of a condition."""

    of: Expression
    op: Literal["not"] = "not"

    def evaluate(self, scope: Scope) -> Column:
        column = scope.truth(self.of)
        if not scope.groups:
            scope.skip_blanks(column, scope.table.is_member)
        return derived(self, Kind.YES_NO, 1 - column.values, column)

    def stem(self) -> str:
        return f"{adnominal(self.of.stem())} 것이 아니"


@dataclass(frozen=True)
class Missing(Condition):
    """The cell is blank, or has a word for a missing value."""

    of: Expression
    op: Literal["missing"] = "missing"

    def evaluate(self, scope: Scope) -> Column:
        column = scope.value(self.of)
        return Column(self.wording(), Kind.YES_NO, (~column.known & ~column.faulty) * 1.0, column.lineage)

    def stem(self) -> str:
        return f"{with_particle(self.of.wording(), '이')} 비어 있"


@dataclass(frozen=True)
class Choice(Expression):
    """`then` where `when` holds, and `otherwise` where it does not or is blank."""

    when: Expression
    then: Operand
    otherwise: Operand
    op: Literal["if"] = "if"

    def evaluate(self, scope: Scope) -> Column:
        when, count = scope.truth(self.when), len(scope)
        if isinstance(self.then, Constant) and isinstance(self.otherwise, Constant):
            then, otherwise = scope.value(self.then), scope.value(self.otherwise)
        else:
            then, otherwise = alike(scope, self.then, self.otherwise)
        if (then.kind == Kind.NUMBER) != (otherwise.kind == Kind.NUMBER):
            raise KoreapasError(f"one side is a {then.kind} and the other a {otherwise.kind}")
        rows = np.where(when.faulty, -1, np.arange(count) + count * (when.values != 1))
        chosen = stacked([then, otherwise]).take(rows)
        lineage, faults = Lineage.of(chosen.lineage, when.lineage), first_faults(when.faults, chosen.faults)
        return replace(chosen, name=self.wording(), lineage=lineage, faults=faults)

    def wording(self) -> str:
        return f"{adnominal(self.when.stem())} 경우 {self.then.wording()}, 아니면 {self.otherwise.wording()}"
