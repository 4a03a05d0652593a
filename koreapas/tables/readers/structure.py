"""From a grid to its tables: title, header and body."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from koreapas.errors import KoreapasError
from koreapas.tables.readers.grid import Grid
from koreapas.tables.readers.groups import fill_groups
from koreapas.tables.readers.headers import count_header_lines, header_paths
from koreapas.tables.readers.lines import (
    SAMPLE_LINES,
    Line,
    is_missing,
    is_number,
    is_year,
    names_numbers,
    read_lines,
    used_columns,
)
from koreapas.tables.readers.margins import MAX_MARGIN_LINES, count_note_lines, count_title_lines
from koreapas.tables.table import Source, Table

KEY_VALUE_HEADER = ["항목", "내용"]
_BULLETS = tuple("○●□■◦•")


def tables_of(grid: Grid, file: str = "", header_rows: int | None = None) -> list[Table]:
    """`header_rows` overrules the guess; it counts from the first line under any title."""
    lines = read_lines(grid)
    if not lines:
        return []
    if grid.key_value and header_rows is None:
        source = Source(file, grid.sheet, [line.number for line in lines], [0, 1])
        return [Table(KEY_VALUE_HEADER, [line.cells for line in lines], grid.title or grid.heading, source)]
    blocks = [lines] if header_rows is not None or grid.header_marks else _stacked_blocks(lines)
    return [_table(grid, block, file, header_rows) for block in blocks]


def _stacked_blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """A sheet may hold one table under another: after an empty row, words stand over numbers again."""
    start, body = 0, _first_body_line(lines)
    for place, line in enumerate(lines):
        if not line.after_gap or place <= body:
            continue
        if len(line.texts) > 2 and any(is_number(text) and not is_year(text) for text in line.texts):
            continue  # a row of data; a double-spaced file has nothing else
        following = lines[place : place + SAMPLE_LINES]
        titles = count_title_lines(following)
        header, *below = following[titles:]
        if not titles and any(header.cells == earlier.cells for earlier in lines[start:body]):
            continue  # the same header again, on a new page
        if len(below) > 1 and len(header.texts) > 1 and names_numbers(header, below[:3], years=titles > 0):
            # Of several loose lines, those after the last gap are the new title, and the rest the old notes.
            cut = place + max(offset for offset in range(max(titles, 1)) if following[offset].after_gap)
            yield lines[start:cut]
            start, body = cut, cut + _first_body_line(lines[cut : cut + MAX_MARGIN_LINES + SAMPLE_LINES])
    yield lines[start:]


def _first_body_line(lines: Sequence[Line]) -> int:
    titles = count_title_lines(lines)
    sample = lines[titles : titles + 2 * SAMPLE_LINES]
    return titles + count_header_lines(sample, used_columns(sample), frozenset())


def _table(grid: Grid, lines: list[Line], file: str, header_rows: int | None) -> Table:
    titles = count_title_lines(lines)
    title = " ".join(
        dict.fromkeys(filter(None, [grid.title, *(text for line in lines[:titles] for text in line.texts)]))
    )
    lines = lines[titles:]
    end = len(lines) - count_note_lines(lines[1:])
    lines, notes = lines[:end], [" ".join(line.texts) for line in lines[end:]]
    columns = used_columns(lines)
    if header_rows is None and (table := _fare_chart(lines, columns) or _bulleted_pairs(lines, columns)):
        source = Source(file, grid.sheet, [line.number for line in lines[: len(table.rows)]], columns)
        return replace(table, title=title or grid.heading, source=source)
    depth = count_header_lines(lines, columns, grid.header_marks) if header_rows is None else header_rows
    if not 0 <= depth <= len(lines):
        raise KoreapasError(f"--header-rows {depth} does not fit a table of {len(lines)} rows")
    # Long printed tables repeat their header on each page.
    repeats = [line.cells for line in lines[:depth]] if len(columns) > 1 else []
    body = [line for line in lines[depth:] if line.cells not in repeats]
    pick = itemgetter(*columns, columns[0])  # the extra item keeps a single column's result a tuple
    rows = [list(pick(line.cells)[:-1]) for line in body]
    fill_groups(rows)
    paths = header_paths(lines[:depth], columns)
    levels = {" ".join(path): path for path in paths if len(path) > 1}
    source = Source(file, grid.sheet, [line.number for line in body], columns, levels, grid.indents, notes, grid.units)
    return Table([*map(" ".join, paths)], rows, title or grid.heading, source)


def _fare_chart(lines: Sequence[Line], columns: Sequence[int]) -> Table | None:
    """A triangle of fares or distances has its names on the diagonal, where each names a row and a column."""
    if not 3 <= len(lines) == len(columns):
        return None
    rows = []
    for place, line in enumerate(lines):
        cells = [line.own[column] for column in columns]
        name, figures = cells[place], cells[place + 1 :]
        if any(cells[:place]) or not name or is_number(name) or not all(is_number(x) or is_missing(x) for x in figures):
            return None
        rows.append([name, *[""] * place, *figures])
    return Table(["", *(row[0] for row in rows[1:])], rows[:-1])


def _bulleted_pairs(lines: Sequence[Line], columns: Sequence[int]) -> Table | None:
    """A list such as a sheet of metadata has no header."""
    if (
        len(columns) != 2
        or len(lines) < 2
        or not all(line.cells[columns[0]].startswith(_BULLETS) for line in lines[:2])
    ):
        return None
    return Table(KEY_VALUE_HEADER, [[line.cells[column] for column in columns] for line in lines])
