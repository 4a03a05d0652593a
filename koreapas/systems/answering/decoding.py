"""From a head's outputs for one example to the answers that it puts forward."""

from dataclasses import replace

import numpy as np

from koreapas.answers.answer import Choice
from koreapas.answers.heat_map import HeatMap
from koreapas.answers.scoring import log_odds, parse_granularities, sigmoid
from koreapas.answers.spans import best_spans
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.system import Outputs


class Decoded:
    def __init__(
        self, blueprint: Blueprint, outputs: Outputs, indexed: IndexedTable, encoded: Encoded | None = None
    ) -> None:
        """Only a model that computes needs what was `encoded`."""
        assert blueprint.system.answering and blueprint.system.answering.decode
        self._blueprint, self.table = blueprint, indexed.table
        self._spans = best_spans(outputs)[1] if "starts" in outputs else None
        self.reading = blueprint.system.answering.decode(blueprint, indexed, encoded, outputs)
        self.probabilities = self.reading.probabilities

    def choices(self, count: int, scores: str | None = None) -> list[Choice]:
        """The best answers, best first, under the model's own set of scores or another."""
        granularities = parse_granularities(scores or self._blueprint.head.scores)
        confidences = self.probabilities.scores(granularities)
        offers_cells = self.reading.offers_cells or not self.reading.results
        cells = self.probabilities.ranking(granularities)[: count if offers_cells else 0]
        found = {
            (choice.operation, choice.cells): choice
            for choice in (self._cell(cell, confidences[cell]) for cell in cells)
        }
        for choice in self.reading.results:
            same = found.get((choice.operation, choice.cells))
            pooled = replace(same, confidence=same.confidence + choice.confidence) if same else choice
            found[choice.operation, choice.cells] = pooled
        best = sorted(found.values(), key=lambda choice: -choice.confidence)[:count]
        return [replace(choice, confidence=self._calibrated(choice.confidence)) for choice in best]

    def best_by_scores(self) -> dict[str, Choice]:
        """Every inference ablation, from the one forward pass."""
        return {scores: self.choices(1, scores)[0] for scores in self._blueprint.head.score_sets}

    def heat_map(self, choice: Choice) -> HeatMap:
        rows, columns = (len(np.unique(index)) for index in self.probabilities.coordinates.T)
        if choice.result or rows * columns > len(self.probabilities.cell):  # a synthetic row is no grid
            return HeatMap.of_cells(self.table, choice.cells, choice.confidence)
        return HeatMap(self.table, self.probabilities, marked=(choice.row, choice.column))

    def _calibrated(self, confidence: float) -> float:
        if line := self._blueprint.head.calibration:
            return float(sigmoid(line[0] * log_odds(np.array(confidence)) + line[1]))
        return min(1.0, float(confidence))

    def _cell(self, cell: int, confidence: float) -> Choice:
        row, column = self.probabilities.coordinates[cell].tolist()
        text = self.table.rows[row][column]
        if self._spans is not None:
            first, last = self._spans[cell]
            offsets = self._blueprint.layout.vocabulary.split(text.strip()).offsets
            if last - first + 1 < len(offsets):
                text = text.strip()[offsets[first][0] : offsets[last][1]].strip()
        return Choice(row, column, text, confidence)
