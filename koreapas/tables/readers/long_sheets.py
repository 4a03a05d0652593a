"""The table of a long sheet, found without looking at each row in Python.

The usual rules read an excerpt: the first rows, the last, and those around any row that is not plain data. If they find
one table that they have not reshaped, the other rows are put into it. Otherwise they read the whole sheet.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from koreapas.tables.exact import ExactColumns
from koreapas.tables.readers.grid import HEAD_ROWS, Grid
from koreapas.tables.readers.groups import MAX_GROUP_COLUMNS, MIN_BLANK_SHARE, group_columns
from koreapas.tables.readers.lines import NUMBER, SAMPLE_LINES, YEAR, is_missing
from koreapas.tables.readers.reshaping import may_be_reshaped
from koreapas.tables.readers.structure import tables_of
from koreapas.tables.table import Table
from koreapas.values.texts import Texts

CONTEXT_ROWS = 2 * SAMPLE_LINES  # on each side of an unusual row, which is as far as any rule looks
LONGEST_MISSING = 5  # letters of a word for a missing value


def long_table(grid: Grid, file: str, header_rows: int | None) -> Table | None:
    is_read = _excerpt(grid)
    if is_read.all():
        return None
    excerpt = grid.with_rows(np.flatnonzero(is_read))
    found = tables_of(excerpt, file, header_rows, reshapes=True)
    if len(found) != 1 or not _is_as_it_stands(table := found[0], excerpt):
        return None
    assert table.source
    is_body = ~is_read
    is_body[table.source.rows] = True
    rows = np.flatnonzero(is_body)
    if (rows[0], rows[-1]) != (table.source.rows[0], table.source.rows[-1]) or _repeats_its_head(grid, rows):
        return None
    if any(merge.bottom > rows[0] for merge in grid.merges) or any(row >= rows[0] for row, _ in grid.indents):
        return None
    span = range(rows[0], rows[-1] + 1)
    numbers, body = (span, slice(span.start, span.stop)) if len(span) == len(rows) else (rows.tolist(), rows)
    columns = {at: grid.columns[at].take(body) for at in table.source.columns}
    if any(map(may_be_reshaped, columns.values())) or _has_groups([*columns.values()]):
        return None
    exact = {at: (columns[at], own.take(body)) for at, own in grid.exact_columns.items() if at in columns}
    source = replace(table.source, rows=numbers, exact=ExactColumns(numbers, exact) if exact else {})
    return Table.of_columns(table.header, [*columns.values()], table.title, source)


def _excerpt(grid: Grid) -> np.ndarray:
    """A mask of its rows."""
    filled = [~column.rows_matching("^$") for column in grid.columns]
    is_unusual = _are_unusual(grid.columns, filled)
    is_unusual[[row for row, _ in grid.breaks]] = True
    is_unusual[[own.argmax() for own in filled]] = True  # so that every column that is used is seen to be
    is_read = np.zeros(len(is_unusual), dtype=bool)
    is_read[:HEAD_ROWS] = is_read[-HEAD_ROWS:] = True
    for row in np.flatnonzero(is_unusual).tolist():
        is_read[max(0, row - CONTEXT_ROWS) : row + CONTEXT_ROWS] = True
    return is_read


def _are_unusual(columns: Sequence[Texts], filled: Sequence[np.ndarray]) -> np.ndarray:
    """The rows that may be a gap, a note, or the title or header of another table."""
    texts, width = np.stack(filled).sum(axis=0, dtype=np.int16), sum(own.any() for own in filled)
    is_lone = texts < min(2, width)
    has_figure, has_words = np.zeros((2, len(texts)), dtype=bool)
    for column in columns:
        if not (is_number := column.matching(f"^(?:{NUMBER.pattern})$")).any():
            continue
        has_figure |= (is_number & ~column.matching(rf"\D$|^{YEAR.pattern}$"))[column.codes]
        is_word = ~is_number
        is_word[[at for at, text in _short_words(column, is_word) if is_missing(text)]] = False
        # Words over a figure.
        has_words[:-1] |= is_word[column.codes[:-1]] & is_number[column.codes[1:]]
    is_sparse = (texts < min(3, width)) & has_figure.any()
    return is_lone | (~has_figure & (has_words | is_sparse))


def _short_words(column: Texts, is_word: np.ndarray) -> list[tuple[int, str]]:
    places = np.flatnonzero(is_word & column.matching(rf"^\D{{0,{LONGEST_MISSING}}}$"))
    return list(zip(places.tolist(), column.texts_at(places)))


def _is_as_it_stands(table: Table, excerpt: Grid) -> bool:
    source, by_number = table.source, dict(zip(excerpt.numbers, excerpt.rows))
    if not source or not table.rows or source.moved or source.is_form or source.exact != excerpt.exact:
        return False
    rows = [[by_number[row][at] for at in source.columns] for row in source.rows]
    return table.rows == rows and len(set(source.rows)) == len(rows)


def _repeats_its_head(grid: Grid, body: np.ndarray) -> bool:
    """As a printed table does on each page."""
    for above in range(body[0]):
        rows = body
        for column in grid.columns:
            rows = rows[column.codes[rows] == column.codes[above]]
        if len(rows):
            return True
    return False


def _has_groups(columns: Sequence[Texts]) -> bool:
    leading = columns[: MAX_GROUP_COLUMNS + 1]
    if not any(column[0] and column.rows_matching("^$").mean() > MIN_BLANK_SHARE for column in leading[:-1]):
        return False
    return next(group_columns([column.array.tolist() for column in leading]), None) is not None
