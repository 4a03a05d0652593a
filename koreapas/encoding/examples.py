"""Encoding a data set."""

from collections.abc import Iterator, Sequence

from koreapas.datasets.example import Example
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import QuestionLayout


def by_table(examples: Sequence[Example]) -> Iterator[tuple[IndexedTable, list[int]]]:
    """Each table with its examples' indices, so that it is indexed once and then let go."""
    groups: dict[int, list[int]] = {}
    for index, example in enumerate(examples):
        groups.setdefault(id(example.table), []).append(index)
    for indices in groups.values():
        yield IndexedTable(examples[indices[0]].table), indices


def encode_examples(layout: QuestionLayout, examples: Sequence[Example]) -> Iterator[tuple[int, Encoded]]:
    """Each example's index and tokens, table by table."""
    for indexed, indices in by_table(examples):
        for index in indices:
            yield index, layout.encode(examples[index].question, indexed, None, examples[index].previous)
