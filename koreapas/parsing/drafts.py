"""A draft is a whole query that has not been run."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from koreapas.parsing.contrasts import NAMES
from koreapas.parsing.fields import Field
from koreapas.parsing.parts import State
from koreapas.parsing.series import Series
from koreapas.query.expressions.references import ColumnName, Named
from koreapas.query.node import Expression, Step
from koreapas.query.steps.columns import Derive

Steps = Callable[[], list[Step]]  # built only for the few drafts that are run


class Draft(NamedTuple):
    state: State
    series: Series
    steps: Steps
    shape: str  # what it gives, such as "top name"
    output: Field | None = None  # the column whose cells are the answer

    @property
    def plain_field(self) -> Field | None:
        """Its figure's column, if the figure is just that."""
        measure = self.series.measure
        return measure.fields[0] if measure and measure.is_plain else None


def _is_windowed(series: Series) -> bool:
    """Its figure depends on the other rows, so it is worked out before any is dropped."""
    return series.after is not None or (series.shape == "rows" and series.kind == "share")


def derived(series: Series) -> list[Step]:
    return [Derive((Named(series.figure, NAMES.get(series.kind, "누계")),))] if _is_windowed(series) else []


def ranked_by(series: Series) -> Expression:
    return ColumnName(NAMES.get(series.kind, "누계")) if _is_windowed(series) else series.figure


def after_derive(series: Series) -> Series:
    if not _is_windowed(series):
        return series
    name = ranked_by(series)
    return replace(series, after=lambda *_: name) if series.shape == "groups" else replace(series, value=name)


def followed(before: Steps, *more: Step) -> Steps:
    return lambda: [*before(), *more]


def ready(series: Series) -> Steps:
    """Up to where its figure can be ranked or tested."""
    return lambda: [*series.steps(), *derived(series)]
