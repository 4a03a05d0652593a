"""A header, a body and a title, all text."""

import datetime
import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.tables.exact import ExactColumns
from koreapas.text import compose
from koreapas.values.texts import Texts

NAMING_COLUMNS = 4  # a row's name is sought among the first so many

Place = tuple[int, int]  # a row and a column


class UnreadFile(NamedTuple):
    file: str
    cause: str  # a whole message, which names it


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
    context: str = ""  # the headings that it stands under, beyond its title
    moved: Mapping[Place, Place] = field(default_factory=dict)  # the cells that are not where `rows` and `columns` say
    # These two are by row and column of the sheet.
    exact: Mapping[Place, tuple[str, str]] = field(default_factory=dict)  # a figure as it is shown, and unrounded
    merged: Mapping[Place, Place] = field(default_factory=dict)  # where the range that covers a cell begins
    warnings: Sequence[str] = ()  # of what the reader left out or had to guess
    is_form: bool = False
    date_order: str = ""  # of dates such as 03/01/24, if the user gave it
    as_totals: Sequence[int] = ()  # rows of the body that the user has called totals
    as_data: Sequence[int] = ()  # and data
    unread_files: Sequence[UnreadFile] = ()  # of the folder that it was read from


@dataclass
class Table:
    """Cells of any type become composed text, and short rows are padded with empty cells.

    A long one is held by columns until its `rows` are first used, so the library reads it through the methods below.
    """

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

    @classmethod
    def of_columns(
        cls, header: Sequence[str], columns: Sequence[Texts], title: str = "", source: Source | None = None
    ) -> "Table":
        """Their texts must be composed."""
        table = cls(list(header), [], title, source)
        del table.rows
        vars(table)["_columns"] = tuple(columns)
        return table

    if not TYPE_CHECKING:  # it would hide every misspelt attribute

        def __getattr__(self, name):
            if name != "rows" or "_columns" not in vars(self):
                raise AttributeError(f"'Table' object has no attribute {name!r}")
            rows = np.stack([column.array for column in self._columns], axis=1).tolist()
            return vars(self).setdefault("rows", rows)

    @property
    def by_columns(self) -> tuple[Texts, ...]:
        """Empty once it has rows, which may have been edited."""
        return () if "rows" in vars(self) else vars(self)["_columns"]

    @property
    def height(self) -> int:
        """How many rows it has."""
        return len(columns[0] if (columns := self.by_columns) else self.rows)

    def row(self, index: int) -> list[str]:
        return [column[index] for column in columns] if (columns := self.by_columns) else self.rows[index]

    def head(self, count: int) -> list[list[str]]:
        return [*map(self.row, range(min(count, self.height)))]

    def cell(self, row: int, column: int) -> str:
        return columns[column][row] if (columns := self.by_columns) else self.rows[row][column]

    def cells(self, rows: np.ndarray, column: int) -> list[str]:
        if columns := self.by_columns:
            return columns[column].texts_at(columns[column].codes[rows])
        return [self.rows[row][column] for row in rows.tolist()]

    def column(self, index: int) -> list[str]:
        return columns[index].array.tolist() if (columns := self.by_columns) else [row[index] for row in self.rows]

    def texts(self, column: int) -> Texts:
        return columns[column] if (columns := self.by_columns) else Texts.of(self.column(column))

    def copy(self) -> "Table":
        """That no edit of this one reaches."""
        if len(self.by_columns) == len(self.header) > 0:
            return Table.of_columns(self.header, self.by_columns, self.title, self.source)
        return Table(self.header, self.rows, self.title, self.source)

    def has_rows_of(self, other: "Table") -> bool:
        if self.by_columns and other.by_columns:
            return self.by_columns == other.by_columns
        return self.height == other.height and self.rows == other.rows

    def is_copy_of(self, other: "Table") -> bool:
        is_same = self.header == other.header and self.title == other.title and self.has_rows_of(other)
        return is_same and (self.source is other.source or self.source == other.source)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"typed_copy": None}

    @property
    def located(self) -> Source | None:
        """Its source, unless rows or columns have been added or removed since it was read."""
        source = self.source
        return source if source and (len(source.rows), len(source.columns)) == (self.height, len(self.header)) else None

    def place_in_file(self, row: int, column: int) -> Place:
        if not (source := self.located):
            return row + 1, column
        return source.moved.get((row, column)) or (source.rows[row], source.columns[column])

    def _places(self, column: int) -> list[Place]:
        return [self.place_in_file(row, column) for row in range(self.height)]

    def address(self, row: int, column: int) -> str:
        """Such as C12: in the sheet, or within the table in a document."""
        line, letter = self.place_in_file(row, column)
        return f"{column_letters(letter)}{line + 1}"

    def indents(self, column: int) -> list[int]:
        """For each row; or empty, if none is indented."""
        source = self.located
        if not source or not source.indents or self.by_columns:
            return []
        return [source.indents.get(place, 0) for place in self._places(column)]

    def exact_texts(self, column: int, shown: Texts) -> Texts:
        """With the figure behind each cell that a number format has rounded, unless the cell has been edited."""
        source = self.located
        if not source or not source.exact:
            return shown
        if isinstance(source.exact, ExactColumns) and self.by_columns:
            return source.exact.behind(source.columns[column], shown)
        found = (source.exact.get(place, ("", "")) for place in self._places(column))
        return Texts.of(exact if own == cell and exact else cell for cell, (own, exact) in zip(shown.array, found))

    def merged_ranges(self, column: int) -> list[Place]:
        """For each row, where its cell or the merged range that covers it begins; or empty, if none is merged."""
        source = self.located
        if not source or not source.merged or self.by_columns:  # which have none in the body
            return []
        found = [source.merged.get(place) for place in self._places(column)]
        return [own or (-1 - row, column) for row, own in enumerate(found)] if any(found) else []

    @property
    def heading(self) -> str:
        """The title without the description that may follow it after three spaces, as in KorWikiTQ."""
        return self.title.strip().partition("   ")[0]


def name_of(table: Table) -> str:
    """As its owner would call it."""
    source = table.source
    names = [PurePath(source.file).name, source.sheet] if source else []
    return " · ".join(dict.fromkeys(filter(None, [*names, table.heading[:40]]))) or "a table with no name"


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
