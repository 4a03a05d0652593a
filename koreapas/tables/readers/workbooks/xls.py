"""Excel 97-2003 workbooks. xlrd also opens those of DART, which the reader of newer ones refuses."""

import datetime
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import xlrd

from koreapas.errors import KoreapasError
from koreapas.tables.readers.containers import ENCRYPTED
from koreapas.tables.readers.grid import Merge
from koreapas.tables.readers.limits import check_size
from koreapas.tables.readers.workbooks.number_formats import BUILT_IN
from koreapas.tables.readers.workbooks.sheet import Sheet
from koreapas.tables.readers.workbooks.sheets import Choose

_END_OF_DATES = 2_957_000  # the year 9996
_IN_DOLLARS = (5, 6, 7, 8, 42, 44)  # to xlrd; Excel shows them in its own country's currency
_FILTER_RANGE = "_FilterDatabase"


def xls_sheets(path: Path, choose: Choose) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=path.read_bytes(), formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in path.read_bytes():
            raise KoreapasError(ENCRYPTED) from error
        raise
    codes = {
        key: one.format_str for key, one in book.format_map.items() if one.format_str and key not in _IN_DOLLARS
    } | BUILT_IN
    for name in choose(book.sheet_names(), [sheet.name for sheet in book.sheets() if not sheet.visibility]):
        found = book.sheet_by_name(name)
        check_size(found.nrows, found.ncols)
        sheet = Sheet(name, [], [Merge(top, left, bottom, right) for top, bottom, left, right in found.merged_cells])
        for row in range(found.nrows):
            for column, cell in ((at, cell) for at, cell in enumerate(found.row(row)) if cell.value != ""):
                style = book.xf_list[cell.xf_index]
                sheet.formats[row, column] = code = codes.get(style.format_key, "General")
                sheet.indents[row, column] = style.alignment.indent_level
                sheet.put(row, column, _value(cell, code, book.datemode))
        sheet.indents = {place: level for place, level in sheet.indents.items() if level}
        # The format does not say which rows a filter hides, but only that the sheet has one.
        has_filter = any(one.name == _FILTER_RANGE and one.scope == found.number for one in book.name_obj_list)
        for row, about in found.rowinfo_map.items():
            if about.hidden:
                (sheet.folded_rows if has_filter or about.outline_level else sheet.hidden_rows).add(row)
        sheet.hidden_columns = {
            at for at, about in found.colinfo_map.items() if about.hidden and not about.outline_level
        }
        yield sheet


def _value(cell: xlrd.sheet.Cell, code: str, date_mode: int) -> Any:
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < _END_OF_DATES:
        if cell.value < 1 or "[h" in code.lower():
            return datetime.timedelta(cell.value)
        return xlrd.xldate_as_datetime(cell.value, date_mode)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#VALUE!")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
