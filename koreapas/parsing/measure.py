"""A figure for each row, with the parts of the question that ask for it."""

from typing import NamedTuple

from koreapas.parsing.fields import Field
from koreapas.parsing.parts import Part
from koreapas.query.node import Expression


class Measure(NamedTuple):
    node: Expression
    parts: tuple[Part, ...]
    fields: tuple[Field, ...]
    kind: str  # number, time, or the operation that gives it
    sides: tuple[Expression, ...] = ()  # of one figure that is set against another: the base, and the other

    @property
    def is_plain(self) -> bool:
        return self.node is self.fields[0].node

    @property
    def sense(self) -> str:
        """What decides which end 높은 or 오래된 means."""
        special = sorted(self.fields[0].classes & {"rank", "birth", "age", "speed", "clock"}) if self.is_plain else []
        return special[0] if special else "time" if "time" in self.fields[0].classes and self.is_plain else self.kind
