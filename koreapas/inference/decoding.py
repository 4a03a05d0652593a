"""From a head's outputs for one example to the cells that it picks."""

from collections.abc import Mapping

import numpy as np

from koreapas.answers.answer import Choice
from koreapas.answers.scoring import (
    MISSING_PARTS,
    granularity_probabilities,
    log_odds,
    parse_granularities,
    sigmoid,
    surface_probabilities,
    tapas_probabilities,
)
from koreapas.answers.spans import best_spans
from koreapas.checkpoints.folder import Blueprint
from koreapas.tables.table import Table


class Decoded:
    def __init__(self, blueprint: Blueprint, outputs: Mapping[str, np.ndarray], table: Table) -> None:
        self._blueprint, self._table = blueprint, table
        self._spans: np.ndarray | None = None
        self.missing: str | None = None  # what the table lacks, if that is likelier than any cell
        if blueprint.head.kind == "span":
            self.probabilities, self._spans = best_spans(outputs)
        elif blueprint.head.kind == "surface":
            self.probabilities, missing = surface_probabilities(outputs)
            if missing.sum() > self.probabilities.cell.max():
                self.missing = MISSING_PARTS[missing.argmax()]
        elif blueprint.head.kind == "tapas":
            self.probabilities = tapas_probabilities(outputs)
        else:
            self.probabilities = granularity_probabilities(outputs)

    def choices(self, count: int, scores: str | None = None) -> list[Choice]:
        """The best cells, best first, under the model's own set of scores or another."""
        granularities = parse_granularities(scores or self._blueprint.head.scores)
        confidences = self.probabilities.scores(granularities)
        if calibration := self._blueprint.head.calibration:
            confidences = sigmoid(calibration[0] * log_odds(confidences) + calibration[1])
        return [
            self._choice(cell, float(confidences[cell])) for cell in self.probabilities.ranking(granularities)[:count]
        ]

    def best_by_scores(self) -> dict[str, Choice]:
        """Every inference ablation, from the one forward pass."""
        return {scores: self.choices(1, scores)[0] for scores in self._blueprint.head.score_sets}

    def _choice(self, cell: int, confidence: float) -> Choice:
        row, column = self.probabilities.coordinates[cell].tolist()
        text = self._table.rows[row][column]
        if self._spans is not None:
            first, last = self._spans[cell]
            offsets = self._blueprint.layout.vocabulary.split(text.strip()).offsets
            if last - first + 1 < len(offsets):
                text = text.strip()[offsets[first][0] : offsets[last][1]].strip()
        return Choice(row, column, text, confidence)
