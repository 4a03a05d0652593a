"""From a file to its tables. A format's library is imported only when such a file is read."""

import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from koreapas.errors import KoreapasError, first_line
from koreapas.files import existing_file, read_text, visible_files
from koreapas.tables.frames import as_table
from koreapas.tables.readers.containers import SUFFIXES, file_format
from koreapas.tables.readers.delimited import delimited_grid
from koreapas.tables.readers.grid import Grid
from koreapas.tables.readers.limits import check_size
from koreapas.tables.readers.structure import tables_of
from koreapas.tables.table import Source, Table


def read_tables(
    path: str | Path, *, sheet: str | int | None = None, table: int | None = None, header_rows: int | None = None
) -> list[Table]:
    """Every table of a file, in order; none for a document that has none.

    `sheet` (a name, or a number from 0) and `table` (from 0) choose among them. `header_rows` overrules the
    guess of how many rows, under any title, the header has.
    """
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
    return tables if table is None else [tables[table]]


def read_folder(folder: Path, leave_out: Path | None = None, **options: Any) -> list[Table]:
    left_out = leave_out and leave_out.resolve()
    return read_files([path for path in table_files(folder) if path.resolve() != left_out], **options)


def table_files(folder: Path) -> list[Path]:
    return [path for path in visible_files(folder) if path.suffix.lower() in SUFFIXES]


def read_files(paths: Iterable[Path], **options: Any) -> list[Table]:
    """An unreadable file is named, and passed over."""
    tables = []
    for path in paths:
        try:
            tables += read_tables(path, **options)
        except KoreapasError as error:
            print(f"warning: {error}", file=sys.stderr)
    return tables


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
    if sheet is not None and kind != "spreadsheet":
        raise KoreapasError("it is not a workbook, so it has no sheets; choose with --table")
    if kind == "parquet":
        return [_parquet_table(path)]
    tables = [table for grid in _grids(path, kind, sheet) for table in tables_of(grid, str(path), header_rows)]
    with_rows = [table for table in tables if table.rows]  # the rest are boxes of text, or cover sheets
    if with_rows or kind not in ("delimited", "spreadsheet"):
        return with_rows
    if not tables:
        raise KoreapasError("it is empty")
    return tables


def _grids(path: Path, kind: str, sheet: str | None) -> Iterable[Grid]:
    if kind == "delimited":
        return [delimited_grid(path)]
    if kind == "spreadsheet":
        from koreapas.tables.readers.spreadsheets import spreadsheet_grids

        return spreadsheet_grids(path, sheet)
    if kind == "hwp":
        from koreapas.tables.readers.hwp import hwp_grids

        return hwp_grids(path)
    if kind == "docx":
        from koreapas.tables.readers.word import docx_grids

        return docx_grids(path)
    if kind == "pdf":
        from koreapas.tables.readers.pdf import pdf_grids

        return pdf_grids(path)
    from koreapas.tables.readers.html import html_grids, parse_html

    text = read_text(path)
    if kind == "markdown":
        from markdown_it import MarkdownIt

        text = MarkdownIt("commonmark").enable("table").render(text)
    return html_grids(parse_html(text))


def _parquet_table(path: Path) -> Table:
    import polars as pl

    frame = pl.scan_parquet(path, glob=False)
    check_size(frame.select(pl.len()).collect().item(), len(frame.collect_schema()))
    table = as_table(frame)
    # Numbered as if it were opened as a sheet, under one row of header.
    table.source = Source(str(path), "", range(1, len(table.rows) + 1), range(len(table.header)))
    return table
