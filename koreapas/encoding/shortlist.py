"""The few rows and columns of a large table that can matter to a question."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.view import View
from koreapas.language.cues import asks_for_an_end
from koreapas.language.matching import Overlap, measure_overlap
from koreapas.language.search import search
from koreapas.tables.table import Table
from koreapas.values.column import ColumnValues

MAX_ROWS = 16
MAX_COLUMNS = 16  # a table this wide is read whole
SHORT_COLUMNS = 10  # kept of a wider one
KEY_COLUMNS = 4
CANDIDATES = 100  # rows that the quick search passes on to the exact one
ORDERED_COLUMNS = 3
NEARLY_BEST = 0.7  # of the best row's score: a row that matches


def shortlist(question: str, indexed: IndexedTable, title: str = "") -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns, each in the table's order."""
    table = indexed.table
    if len(table.rows) <= MAX_ROWS and len(table.header) <= MAX_COLUMNS:
        return np.arange(len(table.rows)), np.arange(len(table.header))
    hits = search(question, indexed.search_rows)
    rough = hits.scores()
    candidates = np.argsort(-rough, kind="stable")[:CANDIDATES]
    overlap = measure_overlap(question, table.header, [table.rows[row] for row in candidates], title, hits.rarity())
    by_header = measure_overlap(question, [], [[name] for name in table.header]).rows
    columns = _columns(table, overlap, by_header)
    if len(table.rows) <= MAX_ROWS:
        return np.arange(len(table.rows)), columns

    order = np.argsort(-overlap.rows, kind="stable")
    matches = candidates[order[overlap.rows[order] > 0]].tolist()
    ends: list[int] = []
    if asks_for_an_end(question):
        named = sorted(columns.tolist(), key=lambda column: -by_header[column])
        rows = indexed.ordinary_rows
        ends = list(_ends(map(indexed.values, named), rows, rows[rough[rows] >= NEARLY_BEST * rough.max()]))
    # "The next one" is beside the row that the question names.
    beside = [row + step for row in matches[:1] for step in (1, -1) if 0 <= row + step < len(table.rows)]
    return _first_distinct([*matches[:3], *ends, *matches[:6], *beside, *matches, *range(MAX_ROWS)], MAX_ROWS), columns


def snapshot(view: View, count: int, with_ends: bool = True) -> np.ndarray:
    """The few rows of a view that a costly encoder reads: the best matches and, for a superlative, the ends."""
    order = np.argsort(-view.row_scores, kind="stable")
    matches = order[view.row_scores[order] > 0].tolist()
    ends: list[int] = []
    if with_ends and asks_for_an_end(view.question):
        named = np.argsort(-view.overlap.headers, kind="stable")
        matching = view.rows[view.row_scores >= NEARLY_BEST * view.row_scores.max()]
        ends = np.searchsorted(view.rows, [*_ends((view.values[c] for c in named), view.rows, matching)]).tolist()
    return _first_distinct([*ends[:2], *matches, *ends, *range(len(view.rows))], count)


def synthetic_row(view: View) -> np.ndarray:
    """TaBERT's snapshot of one row: for each column, the row of its best cell. The best row wins a tie."""
    order = np.argsort(-view.row_scores, kind="stable")
    return order[view.overlap.cells[order].argmax(axis=0)]


def _first_distinct(indices: Iterable[int], count: int) -> np.ndarray:
    return np.array(sorted(islice(dict.fromkeys(indices), count)))


def _columns(table: Table, overlap: Overlap, by_header: np.ndarray) -> np.ndarray:
    """Those that name the rows, those with the cells that the question quotes, and the best-matching headers."""
    width = len(table.header)
    if width <= MAX_COLUMNS:
        return np.arange(width)
    best = overlap.rows.argmax()
    words = [column for column in range(KEY_COLUMNS * 2) if any(map(str.isalpha, table.rows[0][column]))]
    quoted = [
        column for column in np.argsort(-overlap.cells[best], kind="stable")[:2] if overlap.cells[best, column] > 0.5
    ]
    named = np.argsort(-by_header, kind="stable")
    return _first_distinct([0, *words[:KEY_COLUMNS], *quoted, *named], SHORT_COLUMNS)


def _ends(columns: Iterable[ColumnValues], every: np.ndarray, matching: np.ndarray) -> Iterator[int]:
    """The rows at both ends of the likeliest ordered columns: among the matching rows, and among all."""
    scopes = [matching, every] if 1 < len(matching) < len(every) else [every]
    edges = [int(rows[end]) for rows in scopes for end in (0, -1)]
    for place, values in enumerate(islice((values for values in columns if values.kind != "text"), ORDERED_COLUMNS)):
        for rows in scopes:
            ranked = rows[values.ranks[rows] > 0]
            ranked = ranked[np.argsort(values.ranks[ranked], kind="stable")].tolist()
            yield from ranked[-1:] + ranked[:1]
            if place == 0:  # people also ask for the second or third
                yield from ranked[-2:-4:-1] + ranked[1:2]
        if place == 0:
            yield from edges
    yield from edges
