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
from koreapas.files import existing_file, read_text
from koreapas.tables.readers.html import html_grids, paragraphs, parse_html
from koreapas.tables.readers.structure import KEY_VALUE_HEADER, tables_of
from koreapas.tables.table import Table, cell_text
from koreapas.text import tidy

MAX_TABLE_CELLS = 100_000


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


def table_file_records(path: Path) -> Iterator[Record]:
    """A KorWikiTQ file, an HTML page, or JSON lines of {"html", "title" or "url"}, which may be gzipped."""
    suffixes = [suffix.lower() for suffix in existing_file(path).suffixes]
    if suffixes[-1:] in ([".html"], [".htm"]):
        yield _guarded(str(path), _html_record, {"html": read_text(path), "title": path.stem})
    elif {".jsonl", ".ndjson"} & set(suffixes):
        for number, line in enumerate(_lines(path), start=1):
            if line.strip():
                yield _guarded(f"{path} line {number}", lambda name, text: _html_record(name, json.loads(text)), line)
    else:
        yield from tabular_records(path)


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
