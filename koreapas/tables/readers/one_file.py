"""From a file to its tables. A format's library is imported only when such a file is read."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from koreapas.errors import KoreapasError, first_line
from koreapas.files import existing_file
from koreapas.tables.frames import as_table
from koreapas.tables.readers.containers import file_format
from koreapas.tables.readers.grid import Grid
from koreapas.tables.readers.joining import joined
from koreapas.tables.readers.limits import check_size
from koreapas.tables.readers.long_sheets import long_table
from koreapas.tables.readers.structure import tables_of
from koreapas.tables.readers.workbooks.sheets import workbook_grids
from koreapas.tables.table import Source, Table
from koreapas.values.dates import ORDERS

_WORKBOOKS = {name: f"workbooks.{name}:{name}_sheets" for name in ("xlsx", "xls", "ods", "spreadsheetml")}
_OTHERS = {
    "delimited": "delimited:delimited_grids",
    "hwp": "hwp:hwp_grids",
    "hwpml": "hwp:hwpml_grids",
    "docx": "word:docx_grids",
    "pdf": "pdf.pages:pdf_grids",
    "picture": "pdf.pages:picture_grids",
    "html": "html:page_grids",
    "markdown": "html:markdown_grids",
}


def read_file(
    path: Path,
    sheet: str | int | None = None,
    table: int | None = None,
    header_rows: int | None = None,
    date_order: str | None = None,
) -> list[Table]:
    if date_order not in (None, *ORDERS):
        raise KoreapasError(f"the date order must be {', '.join(ORDERS[:-1])} or {ORDERS[-1]}, not {date_order}")
    path = existing_file(path)
    try:
        with _no_collection():
            tables = _read(path, None if sheet is None else str(sheet), header_rows)
        if table is not None and not 0 <= table < len(tables):
            raise KoreapasError(f"it has {len(tables)} tables, numbered from 0, so there is no table {table}")
    except KoreapasError as error:
        raise KoreapasError(f"cannot read {path}: {str(error).replace(str(path), 'it')}") from error
    except (KeyboardInterrupt, SystemExit, MemoryError, ImportError, PermissionError):
        raise
    except BaseException as error:  # a damaged file trips its parser anywhere, and a Rust panic is no Exception
        raise KoreapasError(f"cannot read {path}: it is corrupt or cut short ({first_line(error)})") from error
    for one in tables if date_order else ():
        one.source = one.source and replace(one.source, date_order=date_order or "")
    return tables if table is None else [tables[table]]


@contextmanager
def _no_collection() -> Iterator[None]:
    """Rows form no cycles, and scanning them for some again and again would take a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _read(path: Path, sheet: str | None, header_rows: int | None) -> list[Table]:
    kind = file_format(path)
    if kind == "parquet" and sheet is None:
        return [_parquet_table(path)]
    tables = [table for grid in _grids(path, sheet) for table in _tables(grid, str(path), header_rows)]
    if kind not in ("delimited", *_WORKBOOKS):
        return joined([table for table in tables if not _is_box(table)])
    if with_rows := [table for table in tables if table.height]:  # the rest are cover sheets
        return with_rows
    if not tables:
        raise KoreapasError("it is empty")
    return tables


def _tables(grid: Grid, file: str, header_rows: int | None) -> list[Table]:
    if grid.columns and (table := long_table(grid, file, header_rows)):
        return [table]
    return tables_of(grid.with_rows(), file, header_rows, reshapes=True)


def read_grids(path: Path, sheet: str | None = None) -> list[Grid]:
    """Its cells as they stand, with no guess at their roles."""
    return [grid.with_rows() for grid in _grids(path, sheet)]


def _grids(path: Path, sheet: str | None) -> list[Grid]:
    kind = file_format(path)
    if kind in _WORKBOOKS:
        return workbook_grids(path, _reader(_WORKBOOKS[kind]), sheet)
    if sheet is not None:
        raise KoreapasError("it is not a workbook, so it has no sheets; choose with --table")
    return list(_reader(_OTHERS[kind])(path))


def _is_box(table: Table) -> bool:
    """A frame around a text, perhaps with a heading."""
    lines = table.header, *table.rows
    return not table.rows or (len(lines) == 2 and all(len({*line} - {""}) < 2 for line in lines))


def _reader(name: str) -> Any:
    module, _, function = name.partition(":")
    return getattr(import_module(f"koreapas.tables.readers.{module}"), function)


def _parquet_table(path: Path) -> Table:
    import polars as pl

    frame = pl.scan_parquet(path, glob=False)
    check_size(frame.select(pl.len()).collect().item(), len(frame.collect_schema()))
    table = as_table(frame)
    # Numbered as if it were opened as a sheet, under one row of header.
    table.source = Source(str(path), "", range(1, table.height + 1), range(len(table.header)))
    return table
