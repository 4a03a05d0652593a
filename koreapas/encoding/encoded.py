"""One example as tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np


class Extra(NamedTuple):
    """An array that only some layouts and heads share. A batch joins them, and records each item's example."""

    values: np.ndarray  # (items, ...)
    into: str = ""  # if they are indices: "tokens", "cells", "columns" or another extra's name. -1 is no index.


def _nothing() -> np.ndarray:
    return np.zeros(0, dtype=np.int32)


@dataclass(frozen=True)
class Encoded:
    """The example's windows, end to end."""

    token_ids: np.ndarray  # (tokens,)
    positions: np.ndarray  # (tokens,)
    channels: np.ndarray  # (tokens, channels)
    lengths: np.ndarray  # (windows,)
    cell_of_token: np.ndarray  # (tokens,) an index into `cells`; -2 - column in a header; otherwise -1
    cells: np.ndarray  # (cells, 2) row and column in the table's body
    features: np.ndarray = field(default_factory=_nothing)  # (cells, features), if they are on

    # Targets, where there are any.
    answer_cells: np.ndarray = field(default_factory=_nothing)  # indices into `cells`
    missing: np.ndarray = field(default_factory=_nothing)  # in place of an answer, an index into MISSING_PARTS
    masked_tokens: np.ndarray = field(default_factory=_nothing)  # indices into `token_ids`
    masked_ids: np.ndarray = field(default_factory=_nothing)  # what stood there

    extras: dict[str, Extra] = field(default_factory=dict)

    def with_extras(self, **extras: Extra) -> "Encoded":
        return replace(self, extras=self.extras | extras)

    @property
    def window_of_token(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def with_answer(self, row: int, column: int) -> "Encoded":
        return self.with_answers([(row, column)])

    def with_answers(self, cells: Sequence[tuple[int, int]]) -> "Encoded":
        wanted = set(cells)
        return replace(
            self, answer_cells=np.flatnonzero([(row, column) in wanted for row, column in self.cells.tolist()])
        )

    def answer_windows(self) -> np.ndarray:
        return np.unique(self.window_of_token[np.isin(self.cell_of_token, self.answer_cells)])

    def keep_windows(self, windows: Sequence[int] | np.ndarray) -> "Encoded":
        """Only those windows, with the cells numbered anew. Not for features, masks or extras."""
        kept = np.isin(self.window_of_token, windows)
        cell_of_token = self.cell_of_token[kept]
        cells = np.unique(cell_of_token[cell_of_token >= 0])
        return Encoded(
            token_ids=self.token_ids[kept],
            positions=self.positions[kept],
            channels=self.channels[kept],
            lengths=self.lengths[np.unique(windows)],
            cell_of_token=np.where(cell_of_token >= 0, np.searchsorted(cells, cell_of_token), cell_of_token),
            cells=self.cells[cells],
            answer_cells=np.flatnonzero(np.isin(cells, self.answer_cells)),
        )
