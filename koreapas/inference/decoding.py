"""From a head's outputs for one example to the cells that it picks."""

from collections.abc import Iterable, Mapping

import numpy as np

from koreapas.answers.answer import Choice
from koreapas.answers.scoring import granularity_probabilities
from koreapas.checkpoints.folder import Blueprint
from koreapas.tables.table import Table


class Decoded:
    def __init__(self, blueprint: Blueprint, outputs: Mapping[str, np.ndarray], table: Table) -> None:
        self.table = table
        self.probabilities = granularity_probabilities(outputs)

    def choices(self, scores: Iterable[str], count: int = 1) -> list[Choice]:
        """The best cells under that set of scores, best first."""
        confidences = self.probabilities.scores(scores)
        choices = []
        for cell in self.probabilities.ranking(scores)[:count]:
            row, column = self.probabilities.coordinates[cell].tolist()
            choices.append(Choice(row, column, self.table.rows[row][column], float(confidences[cell])))
        return choices
