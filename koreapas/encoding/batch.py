"""Examples packed end to end, with no padding."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Generic, TypeVar

import numpy as np

from koreapas.answers.scoring import MISSING_PARTS
from koreapas.encoding.encoded import Encoded, Extra
from koreapas.values.column import dense_index

Array = TypeVar("Array")
Converted = TypeVar("Converted")


@dataclass(frozen=True)
class Batch(Generic[Array]):
    """NumPy arrays until a back end converts them. Cells, rows and columns are numbered across the batch."""

    examples: int
    lengths: tuple[int, ...]  # of each sequence; an example may own several
    offsets: Array  # (sequences + 1,)

    token_ids: Array  # (tokens,)
    positions: Array  # (tokens,)
    channels: Array  # (tokens, channels)
    first_tokens: Array  # (examples,)

    cell_tokens: Array  # (cell tokens,) the tokens that stand in a body cell
    cell_of_token: Array  # (cell tokens,)
    coordinates: Array  # (cells, 2) row and column in the cell's own table
    features: Array  # (cells, features), or empty
    row_of_cell: Array  # (cells,)
    column_of_cell: Array  # (cells,)
    example_of_cell: Array  # (cells,)
    example_of_row: Array  # (rows,)
    example_of_column: Array  # (columns,)
    header_tokens: Array  # (header tokens,)
    column_of_header_token: Array  # (header tokens,)

    answer_cells: Array  # (answers,)
    missing: Array  # (unanswerable examples,) an index into (examples, MISSING_PARTS), flattened
    masked_tokens: Array  # (masked,)
    masked_ids: Array  # (masked,)

    extras: dict[str, Array]
    owners: dict[str, Array]  # the example of each item of each extra

    def convert(self, function: Callable[[Array], Converted]) -> "Batch[Converted]":
        arrays: dict[str, Any] = {field.name: function(getattr(self, field.name)) for field in fields(self)[2:-2]}
        for group in ("extras", "owners"):
            arrays[group] = {name: function(array) for name, array in getattr(self, group).items()}
        return Batch(self.examples, self.lengths, **arrays)

    def arrays(self) -> dict[str, Array]:
        """All of them, by name."""
        named = {field.name: getattr(self, field.name) for field in fields(self)[2:-2]}
        return named | {
            f"{group}/{name}": one for group in ("extras", "owners") for name, one in getattr(self, group).items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Batch[Array]":
        """With no count of examples, and no lengths."""
        named: dict[str, Any] = {"extras": {}, "owners": {}}
        for key, array in arrays.items():
            group, _, name = key.rpartition("/")
            (named[group] if group else named)[name] = array
        return cls(0, (), **named)


def collate(examples: Sequence[Encoded]) -> Batch[np.ndarray]:
    rows = [dense_index(example.cells[:, 0]) for example in examples]
    columns = [dense_index(example.cells[:, 1]) for example in examples]
    in_cell = [np.flatnonzero(example.cell_of_token >= 0) for example in examples]
    header_tokens, header_columns = zip(*map(_headers, examples))
    token_counts = [len(example.token_ids) for example in examples]
    cell_counts = [len(example.cells) for example in examples]
    row_counts, column_counts = [index.max() + 1 for index in rows], [index.max() + 1 for index in columns]
    lengths = _join(example.lengths for example in examples)
    numbers = np.arange(len(examples))
    counts = {"tokens": token_counts, "cells": cell_counts, "columns": column_counts}
    counts |= {name: [len(example.extras[name].values) for example in examples] for name in examples[0].extras}
    return Batch(
        examples=len(examples),
        lengths=tuple(lengths.tolist()),
        offsets=np.concatenate([[0], lengths.cumsum()]).astype(np.int32),
        token_ids=_join(example.token_ids for example in examples),
        positions=_join(example.positions for example in examples),
        channels=_join(example.channels for example in examples),
        first_tokens=np.cumsum([0, *token_counts[:-1]]),
        features=np.concatenate([example.features for example in examples]),
        missing=_renumber([example.missing for example in examples], [len(MISSING_PARTS)] * len(examples)),
        cell_tokens=_renumber(in_cell, token_counts),
        cell_of_token=_renumber([example.cell_of_token[at] for example, at in zip(examples, in_cell)], cell_counts),
        coordinates=_join(example.cells for example in examples),
        row_of_cell=_renumber(rows, row_counts),
        column_of_cell=_renumber(columns, column_counts),
        example_of_cell=np.repeat(numbers, cell_counts),
        example_of_row=np.repeat(numbers, row_counts),
        example_of_column=np.repeat(numbers, column_counts),
        header_tokens=_renumber(header_tokens, token_counts),
        column_of_header_token=_renumber(header_columns, column_counts),
        answer_cells=_renumber([example.answer_cells for example in examples], cell_counts),
        masked_tokens=_renumber([example.masked_tokens for example in examples], token_counts),
        masked_ids=_join(example.masked_ids for example in examples),
        extras={
            name: _join_extras([example.extras[name] for example in examples], counts) for name in examples[0].extras
        },
        owners={name: np.repeat(numbers, counts[name]) for name in examples[0].extras},
    )


def _join_extras(extras: Sequence[Extra], counts: Mapping[str, Sequence[int]]) -> np.ndarray:
    if into := extras[0].into:
        starts = np.cumsum([0, *counts[into]])
        return _join(np.where(extra.values < 0, -1, extra.values + start) for extra, start in zip(extras, starts))
    joined = np.concatenate([extra.values for extra in extras])
    return joined if joined.dtype.kind == "f" else joined.astype(np.int64)


def _headers(example: Encoded) -> tuple[np.ndarray, np.ndarray]:
    """The tokens of the headers over the example's cells, and each one's place among its columns."""
    columns, column_of_token = np.unique(example.cells[:, 1]), -2 - example.cell_of_token
    tokens = np.flatnonzero(np.isin(column_of_token, columns))
    return tokens, np.searchsorted(columns, column_of_token[tokens])


def _join(arrays: Iterable[np.ndarray]) -> np.ndarray:
    return np.concatenate(list(arrays), dtype=np.int64)


def _renumber(indices: Sequence[np.ndarray], counts: Sequence[int]) -> np.ndarray:
    """Each example's indices, shifted past the items of the examples before it."""
    return _join(index + start for index, start in zip(indices, np.cumsum([0, *counts])))


def within_budget(examples: Iterable[Encoded], max_tokens: int) -> Iterator[list[Encoded]]:
    """Consecutive groups of at most `max_tokens` tokens; a larger example goes alone."""
    group: list[Encoded] = []
    used = 0
    for example in examples:
        if group and used + len(example.token_ids) > max_tokens:
            yield group
            group, used = [], 0
        group.append(example)
        used += len(example.token_ids)
    if group:
        yield group


def split_outputs(outputs: Mapping[str, np.ndarray], batch: Batch[np.ndarray]) -> list[dict[str, np.ndarray]]:
    """A head's outputs and the cells' places, by example. A name says what it has one value for."""
    owners = {
        "coordinates": batch.example_of_cell,
        "cells": batch.example_of_cell,
        "rows": batch.example_of_row,
        "columns": batch.example_of_column,
        "missing": np.arange(batch.examples),
        "plans": np.arange(batch.examples),
        "operations": np.arange(batch.examples),
        "headers": batch.example_of_column,
    } | dict.fromkeys(("cell_of_token", "starts", "ends"), batch.example_of_cell[batch.cell_of_token])
    owners |= batch.owners
    parts = {
        name: np.split(values, np.searchsorted(owners[name], np.arange(1, batch.examples)))
        for name, values in {**outputs, "coordinates": batch.coordinates, "cell_of_token": batch.cell_of_token}.items()
    }
    return [{name: parts[name][index] for name in parts} for index in range(batch.examples)]
