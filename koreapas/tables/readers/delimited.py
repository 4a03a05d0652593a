"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from koreapas.errors import KoreapasError
from koreapas.files import read_text
from koreapas.tables.readers.grid import Grid, indents_of
from koreapas.tables.readers.limits import MAX_CELL_CHARACTERS, check_size
from koreapas.text import tidy_all

SEPARATORS = "\t;|,"  # of two that fit equally, the earlier wins: a comma may be a thousands mark
SAMPLE_ROWS = 200

_DECLARED = re.compile(r'"?sep=(.)"?[ \t,;]*\r?\n')
_EXCEL_TEXT = re.compile(r'="([^"]*)"')  # how exports keep a code's zeros
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def delimited_grid(path: Path) -> Grid:
    text = read_text(path).rstrip("\x1a\x00")  # old Windows tools end a file with Ctrl-Z
    if _CONTROL.search(text, 0, 4096):
        raise KoreapasError("it holds binary data, not text; check that its ending matches its format")
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    try:
        separator = declared[1] if declared else _separator(text[:1_000_000])
        # An unclosed quote would swallow the rest of the file; the extra line shows whether one did.
        reader = _reader(text + "\n\n", separator)
        rows: list[list[str]] = []
        width = 0
        for row in reader:
            width = max(width, len(row))
            check_size(len(rows), width)
            rows.append(row)
    except csv.Error as error:
        raise KoreapasError(
            f"a cell has over {MAX_CELL_CHARACTERS:,} characters; is a quotation mark unclosed?"
        ) from error
    if rows[-1]:
        raise KoreapasError(f'a quotation mark in row {len(rows):,} is never closed; close it, or write it as ""')
    if '="' in text:
        rows = [[quoted[1] if (quoted := _EXCEL_TEXT.fullmatch(cell)) else cell for cell in row] for row in rows]
    indents = indents_of(rows)
    if "\n " in text:  # the reader skips the spaces before a cell, and those before a line's first are its indent
        indents |= indents_of(row[:1] for row in _reader(text, separator, skips_spaces=False))
    return Grid([tidy_all(row) for row in rows], indents=indents)


def _reader(text: str, separator: str, skips_spaces: bool = True) -> Iterable[list[str]]:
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
