"""A cell as its owner knows it: file, sheet, address, and the names of its row and column."""

from dataclasses import dataclass

import numpy as np

from koreapas.tables.readers.lines import is_number, is_year
from koreapas.tables.table import NAMING_COLUMNS, Table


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


def place_of(table: Table, row: int, column: int) -> Place:
    source = table.located
    return Place(
        file=source.file if source else "",
        sheet=source.sheet if source else "",
        title=table.heading,
        address=table.address(row, column),
        row_name=_row_name(table, row, column),
        column_name=table.header[column],
    )


def _row_name(table: Table, row: int, column: int) -> str:
    """The words, or the year, that lead up to that cell: as many as it takes to tell the row from the others."""
    cells, alike = table.row(row), None
    names: list[str] = []
    for place, cell in enumerate(cells[: min(column, NAMING_COLUMNS)]):
        if cell and (not is_number(cell) or (is_year(cell) and not place)) and (alike is None or len(alike) > 1):
            names.append(cell)
            alike = _rows_like(table, row, place, alike)
    return " ".join(dict.fromkeys(names)) or cells[0]


def _rows_like(table: Table, row: int, column: int, among: np.ndarray | None) -> np.ndarray:
    """With the same cell in that column."""
    if table.by_columns:
        codes = table.by_columns[column].codes
        return np.flatnonzero(codes == codes[row]) if among is None else among[codes[among] == codes[row]]
    cell, rows = table.rows[row][column], table.rows
    return np.array([at for at in (range(len(rows)) if among is None else among.tolist()) if rows[at][column] == cell])
