"""What a model returns."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Cell:
    """Rows and columns count from 0, within the table's body."""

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
class Answer:
    question: str
    text: str | None  # None if the model declined
    cells: list[Cell]
    confidence: float
    operation: str = "NONE"
    unit: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": self.text,
            "unit": self.unit,
            "operation": self.operation,
            "confidence": self.confidence,
            "cells": [asdict(cell) for cell in self.cells],
        }
