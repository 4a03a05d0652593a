"""Cutting a table into windows that fit the token budget, with no token of its body left out.

Every window repeats the header. A table too wide for one row to fit is first cut into bands of columns,
each of which repeats the first column, and a very long cell continues on further lines of its row.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from koreapas.encoding.settings import MAX_INDEX


class Window(NamedTuple):
    """A grid of pieces of cells. Its first line is the header; a piece of length 0 is absent."""

    rows: np.ndarray  # (lines,) 0 for the header, and from 1 for the body
    columns: np.ndarray  # (columns,)
    starts: np.ndarray  # (lines, columns) the piece's first token within its cell
    lengths: np.ndarray  # (lines, columns)
    repeats_key: bool  # the first column is here only to tell the rows apart


def plan_windows(lengths: np.ndarray, budget: int) -> list[Window]:
    """`lengths` is (1 + rows, columns): the tokens in each cell, header first."""
    header, body = lengths[0], lengths[1:]
    if max(lengths.shape) <= MAX_INDEX and lengths.sum() <= budget:
        return [Window(np.arange(len(lengths)), np.arange(len(header)), np.zeros_like(lengths), lengths, False)]
    if len(header) <= MAX_INDEX and header.sum() + body.sum(axis=1).max() <= budget:
        return list(_pack(header, body, np.arange(len(header)), budget, piece=budget, repeats_key=False))
    # With these caps the key and any other column fit together.
    header, piece = np.minimum(header, max(1, budget // 8)), max(1, budget // 4)
    widths = header + np.minimum(body.max(axis=0), piece)
    return [
        window
        for number, band in enumerate(_bands(widths, budget // 2))
        for window in _pack(header[band], body[:, band], band, budget, piece, repeats_key=number > 0)
    ]


def _bands(widths: np.ndarray, room: int) -> list[np.ndarray]:
    bands, used = [[0]], widths[0]
    for column in range(1, len(widths)):
        if len(bands[-1]) > 1 and (used + widths[column] > room or len(bands[-1]) == MAX_INDEX):
            bands.append([0])
            used = widths[0]
        bands[-1].append(column)
        used += widths[column]
    return [np.array(band) for band in bands]


def _pack(
    header: np.ndarray, body: np.ndarray, columns: np.ndarray, budget: int, piece: int, repeats_key: bool
) -> Iterator[Window]:
    lines_of_row = -(-body[:, int(repeats_key) :].max(axis=1) // piece)
    rows = np.repeat(np.arange(len(body)), lines_of_row)
    starts = np.broadcast_to(piece * index_within_runs(lines_of_row)[:, None], (len(rows), len(columns)))
    lengths = np.clip(body[rows] - starts, 0, piece)
    ends = np.concatenate([[0], lengths.sum(axis=1).cumsum()])
    room = budget - header.sum()
    first = 0
    while first < len(rows):
        last = min(int(np.searchsorted(ends, ends[first] + room, side="right")) - 1, first + MAX_INDEX)
        yield Window(
            rows=np.concatenate([[0], rows[first:last] + 1]),
            columns=columns,
            starts=np.vstack([np.zeros_like(header), starts[first:last]]),
            lengths=np.vstack([header, lengths[first:last]]),
            repeats_key=repeats_key,
        )
        first = last


def index_within_runs(lengths: np.ndarray) -> np.ndarray:
    """[2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
