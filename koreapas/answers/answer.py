"""What a model returns."""

from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any

from koreapas.answers.heat_map import HeatMap
from koreapas.answers.places import Place


@dataclass(frozen=True)
class Cell:
    """`table` is its place among the tables that were asked. Rows and columns count from 0, within the body."""

    table: int
    row: int
    column: int
    text: str


@dataclass(frozen=True)
class Choice:
    """A cell of one table that a model puts forward."""

    row: int
    column: int
    text: str
    confidence: float


@dataclass(frozen=True)
class Alternative:
    cell: Cell
    confidence: float
    place: Place


@dataclass(frozen=True)
class Answer:
    question: str
    text: str | None  # None if the model declined; its best guess is then the first alternative
    cells: list[Cell]
    confidence: float
    operation: str = "NONE"
    unit: str | None = None
    place: Place | None = None
    reason: str | None = None  # for declining: the table lacks the "entity" or the "attribute", or it is "unsure"
    alternatives: list[Alternative] = field(default_factory=list, repr=False)
    heat_map: HeatMap | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": self.text,
            "unit": self.unit,
            "operation": self.operation,
            "confidence": self.confidence,
            "cells": [asdict(cell) for cell in self.cells],
            "reason": self.reason,
            "place": asdict(self.place) if self.place else None,
            "alternatives": [asdict(alternative) for alternative in self.alternatives],
        }

    def _repr_html_(self) -> str:
        text = "No answer" if self.text is None else f"{self.text} {self.unit or ''}".strip()
        summary = f"<p>{escape(self.question)}<br><b>{escape(text)}</b> (confidence {self.confidence:.2f})</p>"
        # The classes keep a notebook from typesetting what stands between two dollar signs.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{summary}{self.heat_map.html() if self.heat_map else ""}</div>'
        )
