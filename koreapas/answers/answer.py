"""What a model returns."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any

from koreapas.answers.cells import Cell
from koreapas.answers.display import source_of
from koreapas.answers.heat_map import HeatMap
from koreapas.answers.operations import Cells, Result
from koreapas.answers.places import Place
from koreapas.charts.chart import Chart
from koreapas.query.query import Query
from koreapas.query.result import ResultColumn
from koreapas.query.steps.rows import Top

if TYPE_CHECKING:
    import polars


@dataclass(frozen=True)
class Choice:
    """What a model puts forward on one table: a cell or, if it has a `result`, that result's first cell."""

    row: int
    column: int
    text: str
    confidence: float
    result: Result | None = None  # of an operation, or of selecting cells
    formula: str = ""
    unrounded: tuple[str | float, ...] = ()  # of a query: see answers.hitab

    @property
    def cells(self) -> Cells:
        return self.result.cells if self.result else ((self.row, self.column),)

    @property
    def operation(self) -> str:
        return self.result.operation if self.result else "NONE"

    @property
    def items(self) -> tuple[str, ...]:
        return self.result.items if self.result else (self.text,)


@dataclass(frozen=True)
class Turn:
    """A question that has been answered, as the next one may refer to it."""

    question: str
    cells: Cells
    operation: str = "NONE"


@dataclass(frozen=True)
class Alternative:
    cell: Cell
    confidence: float
    place: Place
    formula: str = ""  # if it is computed; `cell` is then its first cell, with the result as its text


@dataclass(frozen=True)
class Answer:
    question: str
    text: str | None  # None if the model declined; its best guess is then the first alternative
    cells: Sequence[Cell]
    confidence: float
    operation: str = "NONE"
    unit: str | None = None
    place: Place | None = None
    # For declining: the table lacks the "entity" or the "attribute", the "units" do not mix, the result is "empty",
    # an unreadable file leaves it "incomplete", the question is "ambiguous" or "too_long", or the model is "unsure".
    # Another model's answer may be "beyond" it or "disputed".
    reason: str | None = None
    alternatives: list[Alternative] = field(default_factory=list, repr=False)
    heat_map: HeatMap | None = field(default=None, repr=False, compare=False)
    formula: str = ""  # how a computed answer was worked out, such as SUM(유임승차) where 호선명 = 2호선
    items: list[str] = field(default_factory=list, repr=False)  # that `text` joins
    query: Query | None = field(default=None, repr=False)
    explanation: str = field(default="", repr=False)  # in Korean
    unread: list[str] = field(default_factory=list)  # the words for which it declined
    warnings: list[str] = field(default_factory=list)
    planner: str | None = None  # the language model that wrote its query, if one did
    readings: list[Query] = field(default_factory=list, repr=False)  # that it could not choose among
    columns: list[ResultColumn] = field(default_factory=list, repr=False)  # of a query's result
    ranking: list[ResultColumn] = field(default_factory=list, repr=False)  # its names, with the figures that rank them

    @property
    def result(self) -> "polars.DataFrame":
        import polars

        if not self.columns:
            return polars.DataFrame({"answer": self.items}, schema={"answer": polars.String})
        return polars.DataFrame({column.name: column.plain for column in self.columns})

    @property
    def is_worth_a_chart(self) -> bool:
        """It has several figures, and something to call them by."""
        columns = self.ranking or self.columns
        return len({one.is_figure for one in columns}) == 2 and len(self.items) > 1 and len(columns[0].texts) > 1

    def chart(self) -> Chart:
        """A line for periods, and bars for groups and ranks. Its `save` writes svg, png or html."""
        is_ranked = self.query is not None and any(isinstance(step, Top) for step in self.query.steps[-3:])
        return Chart.of(self.ranking or self.columns, self.question or self.explanation, source_of(self), is_ranked)

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": self.text,
            "unit": self.unit,
            "operation": self.operation,
            "formula": self.formula,
            "confidence": self.confidence,
            "cells": [vars(cell).copy() for cell in self.cells],
            "reason": self.reason,
            "place": asdict(self.place) if self.place else None,
            "alternatives": [asdict(alternative) for alternative in self.alternatives],
            "items": self.items,
            "query": self.query.to_dict() if self.query else None,
            "explanation": self.explanation,
            "unread": self.unread,
            "warnings": self.warnings,
            "planner": self.planner,
        }

    def _repr_html_(self) -> str:
        text = "No answer" if self.text is None else f"{self.text} {self.unit or ''}".strip()
        summary = f"<p>{escape(self.question)}<br><b>{escape(text)}</b> (confidence {self.confidence:.2f})</p>"
        summary += "".join(
            f"<p>{escape(line)}</p>" for line in (self.explanation, self.formula, *self.warnings) if line
        )
        # The classes keep a notebook from typesetting what stands between two dollar signs.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{summary}{self.heat_map.html() if self.heat_map else ""}</div>'
        )
