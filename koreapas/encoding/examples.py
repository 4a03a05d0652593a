"""Encoding a data set."""

from collections.abc import Iterator, Sequence

from koreapas.datasets.example import Example
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import TableLayout


def encode_examples(layout: TableLayout, examples: Sequence[Example]) -> Iterator[tuple[int, Encoded]]:
    """Each example's index and tokens, table by table, so that a table is indexed once and then let go."""
    by_table: dict[int, list[int]] = {}
    for index, example in enumerate(examples):
        by_table.setdefault(id(example.table), []).append(index)
    for indices in by_table.values():
        indexed = IndexedTable(examples[indices[0]].table)
        for index in indices:
            yield index, layout.encode(examples[index].question, indexed)
