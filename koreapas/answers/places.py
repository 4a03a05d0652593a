"""A cell as its owner knows it: file, sheet, address, the names of its row and column, and its unit."""

import re
from dataclasses import dataclass

from koreapas.tables.lines import UNIT, is_number, is_year
from koreapas.tables.table import Table

NAMING_COLUMNS = 4  # a row's name is sought among the first so many

_NAMED_UNIT = re.compile(rf"[(\[] ?(?:단위 ?[:：]? ?)?({UNIT}(?:/{UNIT})?) ?[)\]]")
_STATED_UNIT = re.compile(r"(?:단위|unit) ?[:：] ?([^)\]]{1,30}?) ?(?:[)\]]|$)", re.IGNORECASE)
UNMEASURED = re.compile(r"(?:연도|년도|^년|^월|시점|기간|코드|번호|순위|연번|ID)$")


@dataclass(frozen=True)
class Place:
    file: str
    sheet: str
    title: str
    address: str  # such as C12: in the sheet, or within the table in a document
    row_name: str
    column_name: str

    @property
    def cell_name(self) -> str:
        return f"{self.row_name} / {self.column_name} ({self.address})"


def column_letters(column: int) -> str:
    """0 is A, and 26 is AA."""
    rest, last = divmod(column, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)


def place_of(table: Table, row: int, column: int) -> Place:
    source = table.source
    if source and (len(source.rows), len(source.columns)) != (len(table.rows), len(table.header)):
        source = None  # the table has been edited since it was read
    line, letter = (source.rows[row], source.columns[column]) if source else (row + 1, column)
    return Place(
        file=source.file if source else "",
        sheet=source.sheet if source else "",
        title=table.heading,
        address=f"{column_letters(letter)}{line + 1}",
        row_name=_row_name(table, row, column),
        column_name=table.header[column],
    )


def _row_name(table: Table, row: int, column: int) -> str:
    """The words, or the year, that lead up to that cell: as many as it takes to tell the row from the others."""
    cells, alike = table.rows[row], table.rows
    names: list[str] = []
    for place, cell in enumerate(cells[: min(column, NAMING_COLUMNS)]):
        if cell and (not is_number(cell) or (is_year(cell) and not place)) and not (names and len(alike) == 1):
            names.append(cell)
            alike = [other for other in alike if other[place] == cell]
    return " ".join(dict.fromkeys(names)) or cells[0]


def unit_of(table: Table, row: int, column: int) -> str | None:
    """For a bare number: from its header, its row, the title or the corner cell, if one names a single unit."""
    cells, name = table.rows[row], table.header[column]
    if not is_number(cells[column]) or cells[column].endswith("%"):
        return None
    if units := _NAMED_UNIT.findall(name):
        return units[-1]
    if UNMEASURED.search(name):
        return None
    if "단위" in table.header and cells[table.header.index("단위")]:
        return cells[table.header.index("단위")]
    if units := _NAMED_UNIT.findall(" ".join(cells[: min(column, NAMING_COLUMNS)])):
        return units[-1]
    if stated := _STATED_UNIT.search(f"{table.title}) {table.header[0]}"):
        return None if re.search(r",(?!\d{3})", stated[1]) else stated[1]
    # In the corner a unit is the table's only if that column holds names, not measurements of its own.
    units = _NAMED_UNIT.findall(table.title if is_number(cells[0]) else f"{table.title} {table.header[0]}")
    return units[0] if len(units) == 1 else None
