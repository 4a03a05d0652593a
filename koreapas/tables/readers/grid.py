"""What every reader produces: cells where the file puts them, before any guess about their roles."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from koreapas.tables.readers.limits import MAX_COLUMN_SPAN, MAX_DOCUMENT_CELLS, check_size
from koreapas.text import tidy
from koreapas.values.texts import Texts

INDENTED_COLUMNS = 8  # further right, spaces only align figures
HEAD_ROWS = 300  # of a long sheet, within which its title and header stand
INDENT_WIDTH = 2  # the spaces that one level of a spreadsheet's indent, or a full-width space, counts for


class Merge(NamedTuple):
    """A merged range; `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Grid:
    rows: list[list[str]]  # tidied text; a merged range has it in its top left cell, and rows may be short
    merges: list[Merge] = field(default_factory=list)
    title: str = ""  # a caption
    heading: str = ""  # of the section that it stands in; the title of last resort
    sheet: str = ""
    header_marks: frozenset[int] = frozenset()  # rows that the format itself marks as header
    key_value: bool = False  # it has no header: each row is a key and its value
    indents: dict[tuple[int, int], int] = field(default_factory=dict)  # in spaces, by row and column
    units: dict[str, str] = field(default_factory=dict)  # that the file lists apart, by what is measured
    context: str = ""  # the headings that it stands under, beyond its title
    is_sheet: bool = False  # so that it may hold tables side by side
    needs_header: bool = False  # it can only be the rest of a table from the page before
    breaks: dict[tuple[int, int], list[str]] = field(default_factory=dict)  # the lines of a cell that has several
    exact: dict[tuple[int, int], tuple[str, str]] = field(default_factory=dict)  # as in Source
    skipped_rows: Collection[int] = ()  # that are empty only because they are hidden
    skipped_columns: Collection[int] = ()
    warnings: list[str] = field(default_factory=list)
    numbers: Sequence[int] = ()  # of its rows in the file, if it is an excerpt
    # A long sheet has these in place of its rows and of `exact`. Its indents and merges all lie in its first rows.
    columns: Sequence[Texts] = ()
    exact_columns: dict[int, Texts] = field(default_factory=dict)  # of those with a rounded figure: all their cells

    def with_rows(self, numbers: np.ndarray | None = None) -> "Grid":
        """All of them, or an excerpt."""
        if not self.columns:
            return self
        chosen = np.arange(len(self.columns[0])) if numbers is None else numbers
        shown = [column.texts_at(column.codes[chosen]) for column in self.columns]
        exact = {
            (row, at): pair
            for at, column in self.exact_columns.items()
            for row, pair in zip(chosen.tolist(), zip(shown[at], column.texts_at(column.codes[chosen])))
            if pair[0] != pair[1]
        }
        rows, excerpt = [*map(list, zip(*shown))], () if numbers is None else numbers.tolist()
        return replace(self, rows=rows, exact=exact, numbers=excerpt, columns=(), exact_columns={})


class SpanningCell(NamedTuple):
    text: str
    rows: int = 1
    columns: int = 1


class Placer:
    """Lays out the tables of one document as HTML does, within one budget of cells."""

    def __init__(self) -> None:
        self._remaining = MAX_DOCUMENT_CELLS

    def place(self, lines: Sequence[Iterable[SpanningCell]]) -> Grid:
        """Each cell takes the first place that no cell above reaches down into."""
        grid = Grid([[] for _ in lines])
        free_from: list[int] = []  # by column, the first row that is not covered
        for top, (line, row) in enumerate(zip(lines, grid.rows)):
            for cell in line:
                while len(row) < len(free_from) and free_from[len(row)] > top:
                    row.append("")
                left = len(row)
                merge = Merge(top, left, min(top + cell.rows, len(lines)), left + min(cell.columns, MAX_COLUMN_SPAN))
                check_size(len(lines), merge.right, self._remaining)
                row += [cell.text] + [""] * (merge.right - left - 1)
                free_from[left : merge.right] = [merge.bottom] * (merge.right - left)
                if (merge.bottom - top) * (merge.right - left) > 1:
                    grid.merges.append(merge)
        self._remaining -= len(lines) * len(free_from)
        return document_grid(grid.rows, grid.merges)


def indents_of(rows: Iterable[Sequence[object]]) -> dict[tuple[int, int], int]:
    """From cells that are not yet tidied."""
    return {
        (row, column): _indent(cell)
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells[:INDENTED_COLUMNS])
        if type(cell) is str and cell[:1].isspace() and not cell.isspace()
    }


def _indent(text: str) -> int:
    spaces = text[: len(text) - len(text.lstrip())]
    return len(spaces) + (INDENT_WIDTH - 1) * spaces.count("\u3000")


def breaks_of(rows: Iterable[Sequence[object]]) -> dict[tuple[int, int], list[str]]:
    """The lines of the cells that have several. From cells that are not yet tidied."""
    return {
        (row, column): [*map(tidy, cell.strip().splitlines())]
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        if type(cell) is str and "\n" in cell and "\n" in cell.strip()
    }


def document_grid(rows: Sequence[Sequence[str]], merges: list[Merge]) -> Grid:
    """From cells that are not yet tidied."""
    return Grid([[*map(tidy, row)] for row in rows], merges, indents=indents_of(rows), breaks=breaks_of(rows))
