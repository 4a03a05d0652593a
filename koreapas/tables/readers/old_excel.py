"""Excel 97-2003 workbooks. xlrd also opens those of DART, which the reader of newer ones refuses."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path

import xlrd

from koreapas.errors import KoreapasError
from koreapas.tables.readers.containers import ENCRYPTED
from koreapas.tables.readers.grid import INDENT_WIDTH, INDENTED_COLUMNS, Grid, Merge, indents_of
from koreapas.tables.readers.limits import check_size
from koreapas.tables.table import cell_text
from koreapas.text import compose, tidy

_END_OF_DATES = 2_957_000  # the year 9996


def xls_grids(path: Path, choose: Callable[[list[str], list[str]], list[str]]) -> Iterator[Grid]:
    """`choose` is given the names of all sheets, and of the visible ones."""
    try:
        book = xlrd.open_workbook(
            file_contents=path.read_bytes(), formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in path.read_bytes():
            raise KoreapasError(ENCRYPTED) from error
        raise
    for name in choose(book.sheet_names(), [sheet.name for sheet in book.sheets() if not sheet.visibility]):
        sheet = book.sheet_by_name(name)
        check_size(sheet.nrows, sheet.ncols)
        lines = [sheet.row(row) for row in range(sheet.nrows)]
        indents = indents_of(
            [
                " " * INDENT_WIDTH * book.xf_list[cell.xf_index].alignment.indent_level + str(cell.value)
                for cell in line[:INDENTED_COLUMNS]
            ]
            for line in lines
        )
        merges = [Merge(top, left, bottom, right) for top, bottom, left, right in sheet.merged_cells]
        rows = [[_text(cell, book.datemode) for cell in line] for line in lines]
        yield Grid(rows, merges, sheet=compose(name), indents=indents)


def _text(cell: xlrd.sheet.Cell, date_mode: int) -> str:
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < _END_OF_DATES:
        moment = xlrd.xldate_as_datetime(cell.value, date_mode)
        return cell_text(moment.time() if cell.value < 1 else moment)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#VALUE!")
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return cell_text(bool(cell.value))
    return tidy(cell.value) if isinstance(cell.value, str) else cell_text(cell.value)
