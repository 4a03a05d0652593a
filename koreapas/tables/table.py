"""A header, a body and a title, all text."""

import datetime
import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from koreapas.errors import KoreapasError
from koreapas.text import compose


@dataclass(frozen=True)
class Source:
    """Where a table's body stands in its sheet, or within its table in a document."""

    file: str
    sheet: str
    rows: Sequence[int]  # from 0
    columns: Sequence[int]


@dataclass
class Table:
    """Cells of any type become composed text, and short rows are padded with empty cells."""

    header: list[str]
    rows: list[list[str]]
    title: str = ""
    source: Source | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.title = cell_text(self.title)
        self.header = _texts(self.header)
        self.rows = [_texts(row) for row in self.rows]
        width = max(len(self.header), max(map(len, self.rows), default=0))
        for row in (self.header, *self.rows):
            if len(row) < width:
                row.extend([""] * (width - len(row)))

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    @property
    def heading(self) -> str:
        """The title without the description that may follow it after three spaces, as in KorWikiTQ."""
        return self.title.strip().partition("   ")[0]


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
