"""What a head is to learn from an example, in the terms of its encoding."""

from dataclasses import replace

import numpy as np

from koreapas.answers.scoring import MISSING_PARTS
from koreapas.datasets.example import Example
from koreapas.encoding.encoded import Encoded, Extra
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.vocabulary import Vocabulary
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.system import Abilities, Cell


def one_cell_abilities(blueprint: Blueprint) -> Abilities:
    return Abilities(picks_parts=blueprint.head.spans)


def cell_targets(blueprint: Blueprint, indexed: IndexedTable, example: Example, cell: Cell) -> Encoded | None:
    encoded = blueprint.layout.encode(example.question, indexed, cell, example.previous)
    if example.missing:
        return replace(encoded, missing=np.array([MISSING_PARTS.index(example.missing)]))
    encoded = encoded.with_answers([cell] if cell else [])
    return encoded if len(encoded.answer_cells) else None  # a snapshot may lack it


def with_span(encoded: Encoded, example: Example, vocabulary: Vocabulary) -> Encoded:
    """The answer's first and last token, counted within its cell."""
    spans = []
    for row, column in encoded.cells[encoded.answer_cells].tolist():
        text = example.table.rows[row][column]
        start, end = np.subtract(example.part or (0, len(text)), len(text) - len(text.lstrip()))
        offsets = vocabulary.split(text.strip()).offsets
        inside = [place for place, (first, last) in enumerate(offsets) if first < end and last > start] or [0]
        spans.append((inside[0], inside[-1]))
    return encoded.with_extras(answer_spans=Extra(np.array(spans, dtype=np.int64).reshape(-1, 2)))
