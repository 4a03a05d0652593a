"""Encoding a data set."""

from collections.abc import Iterator, Sequence

from koreapas.datasets.example import Example
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import TableLayout
from koreapas.encoding.targets import Cell, with_cell


def by_table(examples: Sequence[Example]) -> Iterator[tuple[IndexedTable, list[int]]]:
    """Each table with its examples' indices, so that it is indexed once and then let go."""
    groups: dict[int, list[int]] = {}
    for index, example in enumerate(examples):
        groups.setdefault(id(example.table), []).append(index)
    for indices in groups.values():
        yield IndexedTable(examples[indices[0]].table), indices


def encode_examples(
    layout: TableLayout, examples: Sequence[Example], answers: Sequence[Cell] = ()
) -> Iterator[tuple[int, Encoded]]:
    """Each example's index and tokens, table by table. `answers` gives each example's cell, for training."""
    for indexed, indices in by_table(examples):
        for index in indices:
            example, answer = examples[index], answers[index] if answers else None
            encoded = layout.encode(example.question, indexed, answer, example.previous)
            yield index, with_cell(encoded, example, answer) or encoded
