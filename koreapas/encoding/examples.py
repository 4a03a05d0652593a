"""Encoding a data set."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from koreapas.answers.scoring import MISSING_PARTS
from koreapas.datasets.example import Example
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import TableLayout


def encode_examples(
    layout: TableLayout, examples: Sequence[Example], answers: Sequence[tuple[int, int] | None] = ()
) -> Iterator[tuple[int, Encoded]]:
    """Each example's index and tokens, table by table, so that a table is indexed once and then let go.

    `answers` gives each example's cell, for training.
    """
    by_table: dict[int, list[int]] = {}
    for index, example in enumerate(examples):
        by_table.setdefault(id(example.table), []).append(index)
    for indices in by_table.values():
        indexed = IndexedTable(examples[indices[0]].table)
        for index in indices:
            answer = answers[index] if answers else None
            encoded = layout.encode(examples[index].question, indexed, answer)
            if missing := examples[index].missing:
                encoded = replace(encoded, missing=np.array([MISSING_PARTS.index(missing)]))
            yield index, encoded.with_answer(*answer) if answer else encoded
