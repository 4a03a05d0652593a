"""From a grid to its tables: title, header and body."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

from koreapas.errors import KoreapasError
from koreapas.tables.readers.blocks import blocks_of
from koreapas.tables.readers.forms import count_closing_lines, count_form_lines, form_table
from koreapas.tables.readers.grid import Grid
from koreapas.tables.readers.groups import fill_groups
from koreapas.tables.readers.headers import count_header_lines, header_paths, unmangled, with_years
from koreapas.tables.readers.lines import Line, is_missing, is_number, read_lines, used_columns
from koreapas.tables.readers.margins import count_note_lines, count_title_lines, is_footnote, note_warnings
from koreapas.tables.readers.packed import unpacked
from koreapas.tables.readers.reshaping import reshaped
from koreapas.tables.readers.slips import slip_tables
from koreapas.tables.table import Source, Table
from koreapas.values.figures import is_phone_number

KEY_VALUE_HEADER = ["항목", "내용"]
FORM_LINES = 120
_UNIT_ASIDE = re.compile(r"[(\[] ?단위[^)\]]*[)\]]")
_CONTACTS_HEADER, _IN_CHARGE = ("항목", "담당 부서", "구분", "직위", "성명", "연락처"), ("책임자", "담당자")
_BULLETS = tuple("○●□■◦•")


def tables_of(grid: Grid, file: str = "", header_rows: int | None = None, reshapes: bool = False) -> list[Table]:
    """`header_rows` overrules the guess; it counts from the first line under any title.

    Unless it `reshapes`, each table is a part of the grid as it stands, which is what data sets are labelled on.
    """
    lines = unmangled(read_lines(grid)) if header_rows != 1 else read_lines(grid)
    if not lines:
        return []
    source = Source(
        file,
        grid.sheet,
        (),
        (),
        indents=grid.indents,
        units=grid.units,
        context=grid.context,
        exact=grid.exact,
        merged=_merged(grid),
        warnings=grid.warnings,
    )
    if grid.key_value and header_rows is None:
        source = replace(source, rows=[line.number for line in lines], columns=[0, 1])
        return [Table(KEY_VALUE_HEADER, [line.cells for line in lines], grid.title or grid.heading, source)]
    may_reshape = reshapes and header_rows is None and not grid.header_marks
    if may_reshape and grid.is_sheet and not _begins_with_a_form(grid, lines):
        opening = [text for line in lines[:2] for text in line.texts if len(line.texts) < 3]
        if slip := slip_tables(lines, " ".join([grid.title, *opening]).strip(), source):
            return slip
    tables: list[Table] = []
    form: list[Line] = []  # the lines of the last of them, if it is one
    for block in [lines] if header_rows is not None or grid.header_marks else blocks_of(grid, lines):
        titles = count_title_lines(block)
        if count := may_reshape and count_form_lines(block[titles:]):
            form = block[titles : titles + count]
            tables.append(form_table(form, _title(grid, block[:titles]), source))
            block = [*block[:titles], *block[titles + count :]]
        if len(block) > titles:
            end = len(block) - (may_reshape and count_closing_lines(block[titles + 1 :]))
            if form and block[end:]:  # they close the form that the table stands in
                tables[-1] = form_table([*form, *block[end:]], tables[-1].title, source)
            table = _table(grid, block[:end], source, header_rows, reshapes)
            tables.append(reshaped(table) if reshapes else table)
            if block[end:] and not form:
                tables.append(form_table(block[end:], table.title, source))
            form = []
    return tables


def _begins_with_a_form(grid: Grid, lines: list[Line]) -> bool:
    first = next(blocks_of(grid, lines[:FORM_LINES]))
    return bool(count_form_lines(first[count_title_lines(first) :]))


def _merged(grid: Grid) -> dict[tuple[int, int], tuple[int, int]]:
    """For each cell that a merged range covers, where that begins."""
    width = max(map(len, grid.rows), default=0)
    return {
        (row, column): merge[:2]
        for merge in grid.merges
        for row in range(merge.top, min(merge.bottom, len(grid.rows)))
        for column in range(merge.left, min(merge.right, width))
    }


def _title(grid: Grid, lines: Sequence[Line]) -> str:
    title = " ".join(dict.fromkeys(filter(None, [grid.title, *(text for line in lines for text in line.texts)])))
    # A line of units or a date is no title by itself, and a caption does not make the one above it untrue.
    if not title or (title.startswith("(") and not grid.title):
        return f"{grid.heading} {title}".strip()
    return " ".join([title, *(unit for unit in _UNIT_ASIDE.findall(grid.heading) if "단위" not in title)])


def _table(grid: Grid, lines: list[Line], source: Source, header_rows: int | None, reshapes: bool) -> Table:
    titles = count_title_lines(lines)
    title, head, lines = _title(grid, lines[:titles]), lines[:titles], lines[titles:]
    end = len(lines) - count_note_lines(lines[1:])
    lines, notes = lines[:end], lines[end:]
    columns = used_columns(lines)
    if header_rows is None and (
        table := _fare_chart(lines, columns) or _bulleted_pairs(lines, columns) or _contacts(lines, columns)
    ):
        source = replace(source, rows=[line.number for line in lines[: len(table.rows)]], columns=columns)
        return replace(table, title=title, source=source)
    depth = count_header_lines(lines, columns, grid.header_marks) if header_rows is None else header_rows
    if not 0 <= depth <= len(lines):
        raise KoreapasError(f"--header-rows {depth} does not fit a table of {len(lines)} rows")
    # Long printed tables repeat their title and header on each page.
    repeats = [line.cells for line in (*head, *lines[:depth])] if len(columns) > 1 else []
    body = [line for line in lines[depth:] if line.cells not in repeats]
    if reshapes and len(columns) > 1:
        notes += [line for line in body if is_footnote(line)]
        body = unpacked([line for line in body if not is_footnote(line)], grid.breaks)
    pick = itemgetter(*columns, columns[0])  # the extra item keeps a single column's result a tuple
    rows = [list(pick(line.cells)[:-1]) for line in body]
    fill_groups(rows)
    paths = header_paths(lines[:depth], columns)
    names = [*map(" ".join, paths)]
    source = replace(
        source,
        rows=[line.number for line in body],
        columns=columns,
        header_paths={name: path for name, path in zip(names, with_years(paths)) if len(path) > 1},
        notes=[" ".join(line.texts) for line in notes],
        warnings=[*source.warnings, *note_warnings(notes)],
    )
    return Table(names, rows, title, source)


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


def _contacts(lines: Sequence[Line], columns: Sequence[int]) -> Table | None:
    """A press release ends with whom to call, under no header."""
    rows = [[line.cells[column] for column in columns] for line in lines[:FORM_LINES]]
    is_of_contacts = len(columns) == len(_CONTACTS_HEADER) and len(lines) == len(rows)
    if is_of_contacts and all(is_phone_number(row[-1].strip("() ")) for row in rows) and rows[0][2] in _IN_CHARGE:
        return Table(list(_CONTACTS_HEADER), rows)
    return None
