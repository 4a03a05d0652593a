"""TaBERT's vectors, for a parser of your own."""

from dataclasses import dataclass

import numpy as np

from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.offering import offer
from koreapas.systems.answering.answerer import layout_for
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.system import Run
from koreapas.text import tidy


@dataclass(frozen=True)
class Vectors:
    tokens: list[str]  # of the question
    question: np.ndarray  # (tokens, size)
    columns: np.ndarray  # (columns, size)
    table: np.ndarray  # (size,)
    cells: list[tuple[int, int]]  # the snapshot that was read


def encode(blueprint: Blueprint, run: Run, indexed: IndexedTable, question: str) -> Vectors:
    layout = layout_for(blueprint, indexed.table)
    encoded = blueprint.layout.sequences(question, offer(layout.settings, question, indexed, every_column=True))
    tokens = layout.vocabulary.split(tidy(question)).tokens[: layout.settings.text_room]
    pooled, columns = next(run([encoded]))["aligned"], encoded.extras["group_columns"].values
    # A wide table repeats the question for each band of columns.
    lead = np.stack([pooled[columns == -1 - place].mean(axis=0) for place in range(1 + len(tokens))])
    return Vectors(
        tokens, lead[1:], pooled[columns >= 0], lead[0], [(row, column) for row, column in encoded.cells.tolist()]
    )
