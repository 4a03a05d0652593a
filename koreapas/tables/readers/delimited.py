"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from koreapas.errors import KoreapasError
from koreapas.files import read_text, read_utf8
from koreapas.tables.readers.grid import Grid, indents_of
from koreapas.tables.readers.limits import MAX_CELL_CHARACTERS, check_size
from koreapas.tables.readers.ragged import Columns
from koreapas.text import tidy_all

SEPARATORS = "\t;|,"  # of two that fit equally, the earlier wins: a comma may be a thousands mark
SAMPLE_ROWS, SAMPLE_BYTES = 200, 1_000_000
LONG_BYTES = 500_000  # from which polars repays the time that importing it takes
MAX_WARNINGS = 3

_DECLARED = re.compile(r'"?sep=(.)"?[ \t,;]*\r?\n')
_EXCEL_TEXT = re.compile(r'="([^"]*)"')  # how exports keep a code's zeros
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def delimited_grids(path: Path) -> list[Grid]:
    return [(path.stat().st_size >= LONG_BYTES and _long_grid(path)) or delimited_grid(path)]


def _long_grid(path: Path) -> Grid | None:
    content = read_utf8(path)
    sample = content[:SAMPLE_BYTES].decode(errors="ignore")
    if _CONTROL.search(sample, 0, 4096) or _DECLARED.match(sample) or content.endswith((b"\x1a", b"\x00")):
        return None
    try:
        separator = _separator(sample)
        widths = Counter(map(len, islice(_reader(sample, separator), SAMPLE_ROWS)))
    except csv.Error:
        return None
    if max(widths) != widths.most_common(1)[0][0]:
        return None

    from koreapas.tables.readers.long_csv import long_frame, long_grid

    frame = long_frame(content, separator, max(widths))
    del content
    return None if frame is None else long_grid(frame, separator)


def delimited_grid(path: Path) -> Grid:
    text = read_text(path).rstrip("\x1a\x00")  # old Windows tools end a file with Ctrl-Z
    if _CONTROL.search(text, 0, 4096):
        raise KoreapasError("it holds binary data, not text; check that its ending matches its format")
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    try:
        separator = declared[1] if declared else _separator(text[:SAMPLE_BYTES])
        rows, spanning = _records(text, separator)
    except csv.Error as error:
        raise KoreapasError(
            f"a cell has over {MAX_CELL_CHARACTERS:,} characters; is a quotation mark unclosed?"
        ) from error
    rows, warnings = _mended(rows, spanning, text, separator)
    if '="' in text:
        rows = [[quoted[1] if (quoted := _EXCEL_TEXT.fullmatch(cell)) else cell for cell in row] for row in rows]
    indents = indents_of(rows)
    if "\n " in text and not warnings:  # the reader skips the spaces before a line's first cell, which are its indent
        indents |= indents_of(row[:1] for row in _reader(text, separator, skips_spaces=False))
    return Grid([tidy_all(row) for row in rows], indents=indents, is_sheet=True, warnings=warnings)


def _records(text: str, separator: str) -> tuple[list[list[str]], dict[int, range]]:
    """The rows; and for each that a quoted cell carries over several lines, those lines."""
    # An unclosed quote would swallow the rest of the file; the extra line shows whether one did.
    reader = _reader(text + "\n\n", separator)
    rows: list[list[str]] = []
    spanning, width, line = {}, 0, 0
    for row in reader:
        width = max(width, len(row))
        check_size(len(rows), width)
        if reader.line_num > line + 1:
            spanning[len(rows)] = range(line, reader.line_num)
        rows.append(row)
        line = reader.line_num
    if not rows[-1]:
        return rows, spanning
    last, start = rows[-1], spanning.pop(len(rows) - 1).start + 1
    if text.endswith(("\n", "\r")) or "\n" in last[-1].rstrip():
        raise KoreapasError(f'a quotation mark in row {start:,} is never closed; close it, or write it as ""')
    if len(rows) < 2 or any(rows[-2][len(last) :]):
        raise KoreapasError(f"it is cut short: it ends within a quoted cell of row {start:,}; copy it again")
    last[-1] = f'"{last[-1].rstrip()}'  # some sites end a download so; with its mark, the cell is no number
    return rows, spanning


def _mended(
    rows: list[list[str]], spanning: dict[int, range], text: str, separator: str
) -> tuple[list[list[str]], list[str]]:
    """Without the shifts that a stray quote or an unquoted separator makes; and a warning for each."""
    counts = Counter(map(len, rows))
    usual = max((size for size in counts if size > 1), key=lambda size: (counts[size], -size), default=0)
    if not usual or (max(counts) == usual and not spanning):
        return rows, []
    start = next(at for at, row in enumerate(rows) if len(row) >= usual)
    width, lines = len(rows[start]), io.StringIO(text, newline="").readlines() if spanning else []
    whole = [row for at, row in enumerate(rows) if len(row) == width and at > start and at not in spanning]
    columns = Columns(whole, separator)
    mended, warnings, line = list[list[str]](), [], 0
    for at, row in enumerate(rows):
        span = spanning.get(at, range(line, line + 1))
        literal = (
            [own.rstrip("\r\n").split(separator) for own in lines[span.start : span.stop]] if at in spanning else []
        )
        if literal and whole and all(map(columns.fit, literal)) and (any(columns.are_numbers) or width > 2):
            warnings.append(f"the quotation mark in line {span.start + 1:,} is taken as a part of its cell")
            mended += literal
        elif whole and _is_overlong(rows, at, width):
            mended.append(own := columns.mended(row, span.start + 1))
            warnings += [f"line {span.start + 1:,} has too many fields, and is read as {' | '.join(own)[:80]}"] * (
                own != row
            )
        else:
            mended.append(row)
        line = span.stop
    more = [f"{len(warnings) - MAX_WARNINGS:,} more lines were mended"] * (len(warnings) > MAX_WARNINGS)
    return mended, warnings[:MAX_WARNINGS] + more


def _is_overlong(rows: list[list[str]], at: int, width: int) -> bool:
    """And not a note, or a row of another table that an empty row sets off."""
    row = rows[at]
    if len(row) <= width or not any(cell.strip() for cell in row[width:]) or row[0].startswith(("※", "*", "#", "주")):
        return False
    nearby = takewhile(any, (rows[before] for before in range(at - 1, max(-1, at - SAMPLE_ROWS), -1)))
    return any(len(other) == width for other in nearby)


def _reader(text: str, separator: str, skips_spaces: bool = True) -> Any:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=skips_spaces)


def _separator(sample: str) -> str:
    """The one that cuts the most rows into one number of cells, and then into the most."""

    def fit(separator: str) -> tuple[int, bool, int]:
        rows = list(islice(_reader(sample, separator), SAMPLE_ROWS))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        # In a single column of 1,234 and 5,678 under a plain header, the comma separates nothing.
        if separator == "," and all(re.fullmatch(r"\d{3}(\.\d+)?\D{0,3}", cell) for row in rows for cell in row[1:]):
            count = 0
        return count, separator != ",", width

    best = max(SEPARATORS, key=fit)
    return best if fit(best)[0] else "\x1f"  # a single column
