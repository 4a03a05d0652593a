"""What a head's outputs say of one table."""

from collections.abc import Sequence
from dataclasses import dataclass

from koreapas.answers.answer import Choice
from koreapas.answers.operations import Result
from koreapas.answers.scoring import CellProbabilities


@dataclass(frozen=True)
class Reading:
    probabilities: CellProbabilities
    results: Sequence[Choice] = ()  # of operations, or of selecting several cells
    offers_cells: bool = True  # single cells compete with the results
    missing: str | None = None  # why there is no answer, if that is likelier than any
    is_empty: bool = False  # it selects nothing, whatever its confidence


def choice_of(result: Result, confidence: float, formula: str) -> Choice:
    row, column = result.cells[0] if result.cells else (0, 0)  # a count may be of nothing
    return Choice(row, column, result.items[0] if len(result.items) == 1 else result.text, confidence, result, formula)
