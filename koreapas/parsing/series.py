"""A series is the figures of some rows: one for each row, one for each group, or one in all."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from koreapas.parsing.contrasts import NAMES
from koreapas.parsing.keys import Key
from koreapas.parsing.measure import Measure
from koreapas.parsing.parts import Part, State
from koreapas.parsing.selections import Selection
from koreapas.query.expressions.references import ColumnName, Named
from koreapas.query.node import Expression, Step
from koreapas.query.steps.columns import Summarize

Reducer = Callable[..., Expression]  # given `where`: the condition, if any, on the rows that it takes


@dataclass(frozen=True, eq=False)
class Series:
    state: State
    origin: Selection  # all its conditions
    selection: Selection  # those that are a filter, and not within its figure
    shape: str  # rows, groups or scalar
    kind: str  # what its figures are, such as sum or growth
    value: Expression | None = None
    measure: Measure | None = None
    keys: tuple[Key, ...] = ()
    before: tuple[Step, ...] = ()  # between the filter and the grouping
    after: Callable[[Expression, Expression], Expression] | None = None  # from a group's key and figure to another
    size: int = 2  # its rows or groups, as far as is known

    @cached_property
    def _figure(self) -> Expression:
        assert self.value is not None
        is_long = self.kind in NAMES and not self.after
        name = NAMES[self.kind] if is_long else self.value.wording()
        return Named(self.value, name) if is_long else self.value

    def steps(self, selection: Selection | None = None) -> list[Step]:
        steps = [*(selection or self.selection).steps(), *self.before]
        return (
            steps
            if self.shape != "groups"
            else [*steps, Summarize((self._figure,), tuple(key.node for key in self.keys))]
        )

    @property
    def labels(self) -> tuple[Expression, ...]:
        """Of groups: their keys, as the steps after `steps` see them."""
        return tuple(ColumnName(key.node.wording()) for key in self.keys)

    @property
    def figure(self) -> Expression:
        """Likewise its value."""
        assert self.value is not None
        if self.shape != "groups":
            return self.value
        figure = ColumnName(self._figure.name if isinstance(self._figure, Named) else self._figure.wording())
        return self.after(self.labels[0], figure) if self.after else figure


@dataclass(frozen=True)
class Reduction:
    name: str
    parts: tuple[Part, ...]
    of: Reducer
