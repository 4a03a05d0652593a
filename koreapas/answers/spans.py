"""From start and end logits to the best span of each cell."""

from collections.abc import Mapping

import numpy as np

from koreapas.answers.scoring import CellProbabilities, softmax
from koreapas.values.column import dense_index


def best_spans(logits: Mapping[str, np.ndarray]) -> tuple[CellProbabilities, np.ndarray]:
    """A cell is as probable as its best span. Also (cells, 2): that span's first and last token in the cell."""
    cell_of_token = dense_index(logits["cell_of_token"])
    by_cell = np.split(np.argsort(cell_of_token, kind="stable"), np.bincount(cell_of_token).cumsum()[:-1])
    starts, ends = softmax(logits["starts"]), softmax(logits["ends"])
    probabilities, spans = np.zeros(len(by_cell)), np.zeros((len(by_cell), 2), dtype=int)
    for cell, tokens in enumerate(by_cell):
        by_end = np.maximum.accumulate(starts[tokens]) * ends[tokens]
        last = by_end.argmax()
        probabilities[cell], spans[cell] = by_end[last], (starts[tokens[: last + 1]].argmax(), last)
    return CellProbabilities.of_cells(logits["coordinates"], probabilities), spans
