"""From a head's outputs for one example to the answers that it puts forward."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from koreapas.answers.answer import Choice
from koreapas.answers.heat_map import HeatMap
from koreapas.answers.operations import OPERATIONS, Result, execute
from koreapas.answers.scoring import (
    MISSING_PARTS,
    CellProbabilities,
    granularity_probabilities,
    log_odds,
    parse_granularities,
    sigmoid,
    softmax,
    surface_probabilities,
    tapas_probabilities,
)
from koreapas.answers.spans import best_spans
from koreapas.checkpoints.folder import Blueprint
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.programs.space import ProgramSpace
from koreapas.tables.table import Table

EXECUTED_PROGRAMS = 20  # at most; those that agree pool their probability
UNLIKELY = 0.01


class Decoded:
    def __init__(
        self, blueprint: Blueprint, outputs: Mapping[str, np.ndarray], table: Table, space: ProgramSpace | None = None
    ) -> None:
        self._blueprint, self.table, head = blueprint, table, blueprint.head
        self._spans = best_spans(outputs)[1] if "starts" in outputs else None
        self._results: list[Choice] = []
        self._offers_cells = head.kind != "program"
        self.missing: str | None = None  # why there is no answer, if that is likelier than any
        self.is_empty = False  # it selects nothing, whatever its confidence
        if head.kind == "span":
            self.probabilities = best_spans(outputs)[0]
        elif head.kind in ("surface", "ordered_surface"):
            self.probabilities, missing = surface_probabilities(outputs)
            self._execute(space, outputs, share=1 - self.probabilities.cell.sum() - missing.sum())
            if missing.sum() > max([self.probabilities.cell.max(), *(one.confidence for one in self._results)]):
                self.missing = MISSING_PARTS[missing.argmax()]
        elif head.kind == "program":
            self.probabilities = CellProbabilities.of_cells(
                outputs["coordinates"], np.zeros(len(outputs["coordinates"]))
            )
            self._execute(space, outputs, share=1)
        elif head.kind in ("tapas", "tapas_qa"):
            self.probabilities = tapas_probabilities(outputs, head.tapas.one_column)
            if head.kind == "tapas_qa":
                self._select(outputs)
        else:
            self.probabilities = granularity_probabilities(outputs)

    def _execute(self, space: ProgramSpace | None, outputs: Mapping[str, np.ndarray], share: float) -> None:
        if space is None or not len(space.programs):
            return
        probabilities = share * softmax(outputs["programs"])
        pooled: dict[frozenset[str], Choice] = {}
        for place, program in enumerate(np.argsort(-probabilities, kind="stable")[:EXECUTED_PROGRAMS].tolist()):
            if probabilities[program] < UNLIKELY and (pooled or self._offers_cells):
                break
            if result := space.run(program):
                choice = pooled.get(frozenset(result.items)) or _choice_of(result, 0, space.describe(program))
                pooled[frozenset(result.items)] = replace(choice, confidence=choice.confidence + probabilities[program])
            elif not place and probabilities[program] > 0.5:
                self.missing = "units"
        self._results = list(pooled.values())

    def _select(self, outputs: Mapping[str, np.ndarray]) -> None:
        """TAPAS's rule: the cells above one half, and the likeliest operation."""
        found, operations = self.probabilities, softmax(outputs.get("operations", np.zeros((1, 1)))[0])
        operation, is_selected = OPERATIONS[operations.argmax()], found.cell > 0.5
        cells = [(row, column) for row, column in found.coordinates[is_selected].tolist()]
        if operation != "NONE":
            totals = IndexedTable(self.table).totals
            cells = [cell for cell in cells if not totals[cell[0]]] or cells
        result = execute(operation, cells, self.table)
        self.is_empty, self._offers_cells = result is None, result is None
        if result:
            sureness = found.cell[is_selected].mean() if cells else 1 - found.cell.max()
            formula = "" if operation == "NONE" else f"{operation} of {len(cells)} cells"
            self._results = [_choice_of(result, operations.max() * sureness, formula)]

    def choices(self, count: int, scores: str | None = None) -> list[Choice]:
        """The best answers, best first, under the model's own set of scores or another."""
        granularities = parse_granularities(scores or self._blueprint.head.scores)
        confidences = self.probabilities.scores(granularities)
        cells = self.probabilities.ranking(granularities)[: count if self._offers_cells or not self._results else 0]
        found = {
            (choice.operation, choice.cells): choice
            for choice in (self._cell(cell, confidences[cell]) for cell in cells)
        }
        for choice in self._results:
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


def _choice_of(result: Result, confidence: float, formula: str) -> Choice:
    row, column = result.cells[0] if result.cells else (0, 0)  # a count may be of nothing
    return Choice(row, column, result.items[0] if len(result.items) == 1 else result.text, confidence, result, formula)
