"""A header, a body and a title, all text."""

import datetime
import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from koreapas.errors import KoreapasError
from koreapas.text import compose

NAMING_COLUMNS = 4  # a row's name is sought among the first so many


@dataclass(frozen=True)
class Source:
    """Where a table's body stands in its sheet, or within its table in a document."""

    file: str
    sheet: str
    rows: Sequence[int]  # from 0
    columns: Sequence[int]
    header_paths: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of the names with several levels
    indents: Mapping[tuple[int, int], int] = field(default_factory=dict)  # in spaces, by row and column of the sheet
    notes: Sequence[str] = ()  # the lines below the table
    units: Mapping[str, str] = field(default_factory=dict)  # that the file lists apart, by what is measured


@dataclass
class Table:
    """Cells of any type become composed text, and short rows are padded with empty cells."""

    header: list[str]
    rows: list[list[str]]
    title: str = ""
    source: Source | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.typed_copy: tuple[Table, Any] | None = None  # see tables.typed
        self.title = cell_text(self.title)
        self.header = _texts(self.header)
        self.rows = [_texts(row) for row in self.rows]
        width = max(len(self.header), max(map(len, self.rows), default=0))
        for row in (self.header, *self.rows):
            if len(row) < width:
                row.extend([""] * (width - len(row)))

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"typed_copy": None}

    @property
    def located(self) -> Source | None:
        """Its source, unless rows or columns have been added or removed since it was read."""
        source = self.source
        return (
            source if source and (len(source.rows), len(source.columns)) == (len(self.rows), len(self.header)) else None
        )

    def address(self, row: int, column: int) -> str:
        """Such as C12: in the sheet, or within the table in a document."""
        source = self.located
        line, letter = (source.rows[row], source.columns[column]) if source else (row + 1, column)
        return f"{column_letters(letter)}{line + 1}"

    def indents(self, column: int) -> list[int]:
        """For each row; or empty, if none is indented."""
        source = self.located
        return (
            [source.indents.get((row, source.columns[column]), 0) for row in source.rows]
            if source and source.indents
            else []
        )

    @property
    def heading(self) -> str:
        """The title without the description that may follow it after three spaces, as in KorWikiTQ."""
        return self.title.strip().partition("   ")[0]


def column_letters(column: int) -> str:
    """0 is A, and 26 is AA."""
    rest, last = divmod(column, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)


def _texts(cells: Iterable[Any]) -> list[str]:
    if type(cells) is not list and (isinstance(cells, str | bytes | dict) or not isinstance(cells, Iterable)):
        raise KoreapasError(f"a table's header and each of its rows must be a list of cells, not {cells!r:.40}")
    texts = list(cells)
    try:
        if unicodedata.is_normalized("NFC", "".join(texts)):
            return texts
    except TypeError:  # not all of them are text
        pass
    return [cell_text(cell) for cell in texts]


def cell_text(value: Any) -> str:
    """A value as a spreadsheet would show it: 2023.0 is 2023, and a missing value is empty."""
    if isinstance(value, str):
        return compose(str(value))
    if value is None:
        return ""
    if isinstance(value, float):
        if math.isnan(value):
            return ""
        # Fifteen digits, as in Excel, hide the binary noise in 0.1 + 0.2.
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return compose(str(value))
