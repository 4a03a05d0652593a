"""From logits to a ranking of cells (equation 10)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.values.column import dense_index

WEIGHTS = {"cell": 2.0, "row": 1.0, "column": 1.0}
GRANULARITIES = tuple(WEIGHTS)
SCORE_SETS = ["+".join(subset) for size in (1, 2, 3) for subset in combinations(GRANULARITIES, size)]
MISSING_PARTS = ("entity", "attribute")  # what a table can lack: the row that is asked about, or the column


def parse_granularities(value: str | Iterable[str]) -> tuple[str, ...]:
    """From "cell+row" or a list, in the order cell, row, column."""
    names = set(value.split("+") if isinstance(value, str) else value)
    if not names or not names <= set(GRANULARITIES):
        raise KoreapasError(f"{value!r} is not a set of granularities; join cell, row or column with +")
    return tuple(name for name in GRANULARITIES if name in names)


@dataclass(frozen=True)
class CellProbabilities:
    """For each cell that was read: where it is, and the probability of itself, its row and its column."""

    coordinates: np.ndarray  # (cells, 2) row and column in the table's body
    cell: np.ndarray  # (cells,)
    row: np.ndarray  # (cells,)
    column: np.ndarray  # (cells,)

    @classmethod
    def of_cells(cls, coordinates: np.ndarray, cell: np.ndarray) -> "CellProbabilities":
        """For a head that scores only cells: a row or a column is as probable as its best cell."""
        best = np.zeros((2, len(cell)))
        rows, columns = dense_index(coordinates[:, 0]), dense_index(coordinates[:, 1])
        np.maximum.at(best[0], rows, cell)
        np.maximum.at(best[1], columns, cell)
        return cls(coordinates, cell, best[0, rows], best[1, columns])

    def scores(self, granularities: Iterable[str]) -> np.ndarray:
        """The weighted sum of equation 10, scaled to lie between 0 and 1."""
        weights = {name: WEIGHTS[name] for name in granularities}
        return np.average([getattr(self, name) for name in weights], axis=0, weights=list(weights.values()))

    def ranking(self, granularities: Iterable[str]) -> np.ndarray:
        """Best first. A row or a column alone names no cell, so the cell's probability breaks ties."""
        return np.lexsort((-self.cell, -self.scores(granularities)))


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits.astype(np.float64) - logits.max())
    return weights / weights.sum()


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits.astype(np.float64)))


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    clipped = np.clip(probabilities, 1e-12, 1 - 1e-12)
    return np.log(clipped) - np.log1p(-clipped)


def granularity_probabilities(logits: Mapping[str, np.ndarray]) -> CellProbabilities:
    """Each cell is a Bernoulli variable; rows share one softmax, and so do columns, over all windows."""
    coordinates = logits["coordinates"]
    return CellProbabilities(
        coordinates,
        cell=sigmoid(logits["cells"]),
        row=softmax(logits["rows"])[dense_index(coordinates[:, 0])],
        column=softmax(logits["columns"])[dense_index(coordinates[:, 1])],
    )


def tapas_probabilities(logits: Mapping[str, np.ndarray], one_column: bool = True) -> CellProbabilities:
    """TAPAS chooses one column, and gives the cells of the others no chance."""
    in_chosen_column = dense_index(logits["coordinates"][:, 1]) == logits["columns"].argmax()
    return CellProbabilities.of_cells(
        logits["coordinates"], sigmoid(logits["cells"]) * (in_chosen_column | (not one_column))
    )


def surface_probabilities(logits: Mapping[str, np.ndarray]) -> tuple[CellProbabilities, np.ndarray]:
    """One softmax over the cells, MISSING_PARTS and any programs; the second result is MISSING_PARTS' share."""
    shares = softmax(np.concatenate([logits["cells"], logits["missing"][0], logits.get("programs", [])]))
    cell, missing, _ = np.split(shares, np.cumsum([len(logits["cells"]), len(MISSING_PARTS)]))
    rows, columns = (dense_index(index) for index in logits["coordinates"].T)
    return CellProbabilities(
        logits["coordinates"], cell, np.bincount(rows, cell)[rows], np.bincount(columns, cell)[columns]
    ), missing
