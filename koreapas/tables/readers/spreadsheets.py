"""Workbooks: which sheets are read, and the cells of xlsx and ods files."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from koreapas.errors import KoreapasError
from koreapas.tables.readers import metadata
from koreapas.tables.readers.containers import ENCRYPTED, is_ole
from koreapas.tables.readers.grid import INDENT_WIDTH, INDENTED_COLUMNS, Grid, Merge, indents_of
from koreapas.tables.readers.limits import check_size
from koreapas.tables.readers.old_excel import xls_grids
from koreapas.tables.table import cell_text
from koreapas.text import compose, tidy

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br=["\']([A-Z]+)(\d+)["\'][^>/]*>')
# The two number formats that change what a value reads as: 007 for 7, and 12.5% for 0.125.
_PADDED = re.compile(r"0[0\\-]*0")
_PERCENT = re.compile(r"[#,]*0(?:\.(0+))?%.*")
_SHOWN_DIFFERENTLY = re.compile(rb'numFmtId="(?:9|10)"|formatCode="(?:0[0\\-]*0"|[^"]*%)|indent="[1-9]')


def spreadsheet_grids(path: Path, sheet: str | None) -> Iterator[Grid]:
    """Every visible sheet, or the one that is named, even if it is hidden."""

    def choose(names: list[str], visible: list[str]) -> list[str]:
        wanted = visible if sheet is None else [_sheet_named(sheet, names)]
        return list(dict.fromkeys([*wanted, *(name for name in names if name == metadata.SHEET)]))

    grids = list((xls_grids if is_ole(path) else _zipped_grids)(path, choose))
    described = [grid for grid in grids if not metadata.is_metadata(grid)]
    if not described or len(described) == len(grids):
        return iter(grids if sheet is None else grids[:1])
    return iter(metadata.described_by(next(filter(metadata.is_metadata, grids)), described))


def _zipped_grids(path: Path, choose: Callable[[list[str], list[str]], list[str]]) -> Iterator[Grid]:
    has_formats = zipfile.is_zipfile(path) and _inspect_xlsx(path)
    try:
        with path.open("rb") as stream:  # by content, whatever the file's ending
            workbook = CalamineWorkbook.from_filelike(stream)
    except PasswordError as error:
        raise KoreapasError(ENCRYPTED) from error
    sheets = [one for one in workbook.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
    visible = [one.name for one in sheets if one.visible == SheetVisibleEnum.Visible]
    for name in choose([one.name for one in sheets], visible):
        found = workbook.get_sheet_by_name(name)
        last_row, last_column = found.end or (0, 0)
        check_size(last_row + 1, last_column + 1)
        values = found.to_python(skip_empty_area=False)
        rows = [[tidy(cell) if type(cell) is str else cell_text(cell) for cell in row] for row in values]
        grid = Grid(rows, sheet=compose(name), indents=indents_of(values))
        if has_formats:
            _apply_formats(path, name, grid)
        grid.merges = [
            Merge(top, left, bottom + 1, right + 1) for (top, left), (bottom, right) in found.merged_cell_ranges or ()
        ]
        yield grid


def _sheet_named(wanted: str, names: list[str]) -> str:
    by_name = {str(number): name for number, name in enumerate(names)} | {tidy(name): name for name in names}
    if tidy(wanted) not in by_name:
        raise KoreapasError(f"it has no sheet {wanted}; its sheets are {', '.join(names)}")
    return by_name[tidy(wanted)]


def _inspect_xlsx(path: Path) -> bool:
    """Whether it has number formats or indents that matter. Also refuses a sheet whose few cells lie so far apart that
    the reader, which allocates the whole range between them, would run out of memory."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        for name in (name for name in names if name.startswith("xl/worksheets/") and name.endswith(".xml")):
            letters, rows = set(), 0
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                letters.add(cell[1])
                rows = max(rows, int(cell[2]))
            columns = (sum((letter - 64) * 26**power for power, letter in enumerate(one[::-1])) for one in letters)
            check_size(rows, max(columns, default=0))
        has_styles = {"xl/styles.xml", "xl/workbook.xml"} <= set(names)
        return has_styles and bool(_SHOWN_DIFFERENTLY.search(archive.read("xl/styles.xml")))


def _apply_formats(path: Path, sheet: str, grid: Grid) -> None:
    """A second, slower pass, since the fast reader gives values alone."""
    from openpyxl import load_workbook

    rows = grid.rows
    with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):  # about styles that it lacks
        cells = load_workbook(stream, read_only=True, data_only=True)[sheet]
        for number, (row, line) in enumerate(zip(rows, cells.iter_rows(1, len(rows), 1, len(rows[0]) if rows else 1))):
            for column, cell in enumerate(line):
                if type(cell.value) in (int, float):
                    row[column] = _shown(cell.value, cell.number_format) or row[column]
                elif column < INDENTED_COLUMNS and cell.value and (level := int(cell.alignment.indent)):
                    grid.indents[number, column] = grid.indents.get((number, column), 0) + INDENT_WIDTH * level


def _shown(value: float, number_format: str) -> str | None:
    if percent := _PERCENT.fullmatch(number_format):
        return f"{value * 100:.{len(percent[1] or '')}f}%"
    if not _PADDED.fullmatch(number_format) or value < 0 or value % 1:
        return None
    digits = list(str(int(value)).zfill(number_format.count("0")))
    shown = [digits.pop() if mark == "0" else mark for mark in reversed(number_format.replace("\\", ""))]
    return "".join(digits + shown[::-1])
