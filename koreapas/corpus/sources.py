"""The tables of each kind of source, one at a time. A malformed record is reported and passed over."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from koreapas.corpus.pages import page_title
from koreapas.datasets.archives import download_records
from koreapas.errors import KoreapasError, first_line
from koreapas.files import existing_file, read_text, visible_files
from koreapas.tables.readers.html import html_grids, paragraphs, parse_html
from koreapas.tables.readers.reading import read_tables, table_files
from koreapas.tables.readers.structure import KEY_VALUE_HEADER, tables_of
from koreapas.tables.table import Table, cell_text
from koreapas.text import tidy

MAX_TABLE_CELLS = 100_000
_DATA_SETS = (".json", ".zip")


@dataclass(frozen=True)
class SourceTable:
    table: Table  # its title is the caption
    description: str = ""
    infobox: bool = False


@dataclass(frozen=True)
class Record:
    """One item of a source: a table or a whole page, or else the problem with it."""

    name: str
    page: str = ""
    tables: list[SourceTable] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)
    problem: str = ""


def tabular_records(path: Path) -> Iterator[Record]:
    """KorWikiTabular, or KorWikiTQ, whose records are the same but for the question."""
    for file, number, record in download_records(path):
        yield _guarded(f"{file} record {number}", _tabular_record, record)


def korquad_records(path: Path) -> Iterator[Record]:
    for file, number, record in download_records(path):
        yield _guarded(f"{file} record {number}", _korquad_record, record)


def table_files_in(path: Path) -> list[Path]:
    """The file itself, or all under a folder that may hold tables."""
    if not path.is_dir():
        return [existing_file(path)]
    data_sets = [file for file in visible_files(path) if _is_lines(file) or file.suffix.lower() in _DATA_SETS]
    if found := sorted([*data_sets, *table_files(path)]):
        return found
    raise KoreapasError(f"{path} holds no file with tables; check the path")


def table_file_records(path: Path) -> Iterator[Record]:
    """Any file with tables, a KorWikiTQ file, JSON lines of {"html", "title" or "url"}, or a folder of these."""
    for file in table_files_in(path):
        if file.suffix.lower() in (".html", ".htm"):
            yield _guarded(str(file), _html_file_record, file)
        elif _is_lines(file):
            for number, line in enumerate(_lines(file), start=1):
                if line.strip():
                    yield _guarded(f"{file} line {number}", _html_line_record, line)
        elif file.suffix.lower() in _DATA_SETS:
            yield from tabular_records(file)
        else:  # of many files one may be passed over, but one that was named must be read
            yield _document_record(str(file), file) if file == path else _guarded(str(file), _document_record, file)


def _is_lines(path: Path) -> bool:
    return any(suffix.lower() in (".jsonl", ".ndjson") for suffix in path.suffixes)


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield from stream
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise KoreapasError(f"{path} is cut short or damaged ({first_line(error)}); download it again") from error


def _guarded(name: str, read: Callable[[str, Any], Record], raw: Any) -> Record:
    try:
        record = read(name, raw)
        record.page.encode()  # JSON can spell half of a surrogate pair, which no file can hold
        return record
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        return Record(name, problem=f"{type(error).__name__}: {first_line(error)}")


def _tabular_record(name: str, record: Any) -> Record:
    grid = record["TBL"]
    if not isinstance(grid, list) or any(isinstance(cell, list | dict) for row in grid for cell in row):
        raise KoreapasError("TBL is not a list of rows of text")
    if len(grid) * max(map(len, grid), default=0) > MAX_TABLE_CELLS:
        raise KoreapasError(f"the table has over {MAX_TABLE_CELLS:,} cells")
    title, _, after_title = cell_text(record.get("T")).strip().partition("   ")
    caption = cell_text(record.get("Caption", record.get("caption", title)))
    description = cell_text(record.get("Description", after_title))
    infobox = "INFOBOX" in caption
    if infobox and max(map(len, grid), default=0) == 2:
        grid = [KEY_VALUE_HEADER, *grid]
    header, *rows = grid or [[]]
    table = Table(header, rows, tidy(caption.replace("INFOBOX", " ")))
    return Record(name, page_title(record.get("U") or title), [SourceTable(table, tidy(description), infobox)])


def _korquad_record(name: str, record: Any) -> Record:
    # Only raw_html has the classes that tell a navigation box or an infobox.
    html = record.get("raw_html") or record["context"]
    return _page_record(name, page_title(record.get("url") or record["title"]), html, caption=None)


def _document_record(name: str, path: Path) -> Record:
    """The file is its page, and the headings over a table are its description."""
    tables = []
    for read in read_tables(path):
        table = Table(read.header, read.rows, read.title or tidy(path.stem))
        tables.append(SourceTable(table, read.source.context if read.source else ""))
    return Record(name, page_title(path.stem), tables)


def _html_file_record(name: str, path: Path) -> Record:
    return _html_record(name, {"html": read_text(path), "title": path.stem})


def _html_line_record(name: str, line: bytes) -> Record:
    return _html_record(name, json.loads(line))


def _html_record(name: str, record: Any) -> Record:
    page = page_title(record.get("url") or record.get("title") or "")
    return _page_record(name, page, record["html"], caption=page)


def _page_record(name: str, page: str, html: str, caption: str | None) -> Record:
    """`caption` goes before each table's own. As in the paper, KorQuAD's tables have none at all."""
    root = parse_html(html)
    tables = []
    for grid in html_grids(root):
        for table in tables_of(grid):
            table.title = "" if caption is None else " ".join(dict.fromkeys(filter(None, [caption, table.title])))
            tables.append(SourceTable(table, infobox=grid.key_value))
    return Record(name, page, tables, paragraphs(root))
