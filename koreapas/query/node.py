"""What all the nodes of a query have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import MISSING, dataclass, fields
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.tables.column import Column
from koreapas.tables.typed import TypedTable

if TYPE_CHECKING:
    from koreapas.query.scope import Scope


class QueryError(KoreapasError):
    """Its message already names the node."""


@dataclass(frozen=True)
class Node:
    """A node's `op` field names it in JSON, and its docstring describes it in the schema."""

    def children(self) -> list["Node"]:
        values = (getattr(self, name) for name in self.__dataclass_fields__)
        parts = (part for value in values for part in (value if type(value) is tuple else (value,)))
        return [part for part in parts if isinstance(part, Node)]

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children()[::-1]

    def given(self) -> dict[str, Any]:
        """Its fields but `op`, without those that are as they would be if left out."""
        values = ((one, getattr(self, one.name)) for one in fields(self) if one.name != "op")
        return {one.name: value for one, value in values if one.default is MISSING or value != one.default}

    def __str__(self) -> str:
        plain = {one.name for one in fields(self) if one.default is MISSING or one.name == "of"}
        parts = [printed(value) for name, value in self.given().items() if name in plain]
        parts += [f"{name}: {printed(value)}" for name, value in self.given().items() if name not in plain]
        return f"{op_of(self).upper()}({', '.join(parts)})"


def op_of(node: Node | None) -> str:
    """Empty for a column's name and a constant."""
    return getattr(node, "op", "")


def printed(value: Any) -> str:
    if isinstance(value, tuple):
        return printed(value[0]) if len(value) == 1 else f"[{', '.join(map(printed, value))}]"
    return str(value)


@dataclass(frozen=True)
class Expression(Node, ABC):
    @abstractmethod
    def evaluate(self, scope: "Scope") -> Column:
        """Callers use `scope.value`, which remembers the result and names the node in an error."""

    @abstractmethod
    def wording(self) -> str:
        """A Korean noun phrase, which is also the name of its column."""

    def names(self, scope: "Scope") -> np.ndarray | int:
        """Of a condition: for each row, the bits of TypedTable.hidden that it clears by naming the row."""
        return 0

    def stem(self) -> str:
        """As a Korean predicate, to which an ending is added."""
        return f"{self.wording()}이"


@dataclass(frozen=True)
class Condition(Expression):
    @abstractmethod
    def stem(self) -> str: ...

    def wording(self) -> str:
        return f"{adnominal(self.stem())}지 여부"


def adnominal(stem: str) -> str:
    """The form of a predicate before a noun: 이상이 -> 이상인."""
    return stem[:-1] + {"이": "인", "니": "닌"}.get(stem[-1], f"{stem[-1]}는")


def listed(parts: Sequence[Expression]) -> str:
    return ", ".join(part.wording() for part in parts)


def each(keys: Sequence[Expression]) -> str:
    return f"{listed(keys)}별 " if keys else ""


# In JSON a bare string is a column's name, except in a field of this type, where it is a constant.
Operand = Annotated[Expression, "a bare string is a constant"]


class Clause(NamedTuple):
    """What a step does, in Korean."""

    subject: str
    going_on: str
    ending: str

    @classmethod
    def choosing(cls, subject: str) -> "Clause":
        return cls(subject, "고르고", "골랐습니다")

    @classmethod
    def working_out(cls, subject: str) -> "Clause":
        return cls(subject, "구하고", "구했습니다")


@dataclass(frozen=True)
class Step(Node, ABC):
    @abstractmethod
    def apply(self, scope: "Scope") -> TypedTable: ...

    @abstractmethod
    def clause(self) -> Clause: ...
