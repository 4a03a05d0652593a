"""A long and regular text file, parsed by polars. What needs mending is left to delimited.py."""

import re
from collections.abc import Iterable

import polars as pl

from koreapas.tables.readers.grid import INDENTED_COLUMNS, Grid
from koreapas.tables.readers.limits import MAX_CELL_CHARACTERS, MAX_CELLS, check_size
from koreapas.text import UNTIDY, tidy
from koreapas.values.texts import Texts, texts_of_frame

_INDENTED = r"^\s+[^\s\d(+-]"  # before a figure, spaces only align it


def long_frame(content: bytes, separator: str, width: int) -> pl.DataFrame | None:
    """From UTF-8, of which the first rows have at most `width` fields."""
    if not separator.isascii() or not _is_regular(content, separator):
        return None

    names = separator.join(f"c{at}" for at in range(width))  # so that a title does not set the width
    try:
        whole, most = f"{names}\n".encode() + content, MAX_CELLS // width + 1
        frame = pl.read_csv(whole, separator=separator, infer_schema=False, n_rows=most)
    except pl.exceptions.PolarsError:  # a line with too many fields
        return None
    check_size(frame.height, width)
    if frame.select(pl.max_horizontal(pl.all().str.len_bytes().max())).item() > MAX_CELL_CHARACTERS:
        return None
    return frame


def long_grid(frame: pl.DataFrame, separator: str) -> Grid | None:
    columns = []
    for at, column in enumerate(texts_of_frame(frame)):
        untidy = column.found(UNTIDY)
        if _needs_more_care(untidy.values(), separator, frame.width, may_be_indented=at < INDENTED_COLUMNS):
            return None
        columns.append(_tidied(column, untidy))
    return Grid([], is_sheet=True, columns=columns)


def _is_regular(content: bytes, separator: str) -> bool:
    """Quotation marks stand only around whole fields, and no line ends in a lone carriage return."""
    if b'"' not in content:
        return b"\r" not in content or not re.search(rb"\r(?!\n)", content)
    mark = rf"\x{ord(separator):02x}"
    field = rf'(?:"(?:[^"]|"")*"|[^"\r\n{mark}]*)'
    whole = pl.Series([content]).cast(pl.String)
    return whole.str.contains(rf"\A(?:{field}(?:{mark}|\r?\n))*{field}\z").item()


def _needs_more_care(untidy: Iterable[str], separator: str, width: int, may_be_indented: bool) -> bool:
    """A cell that holds a whole line may be the work of two stray quotation marks."""
    indented = re.compile(_INDENTED)
    return any(
        (may_be_indented and indented.match(text)) or ("\n" in text and text.count(separator) >= width - 1)
        for text in untidy
    )


def _tidied(column: Texts, untidy: dict[int, str]) -> Texts:
    return column.with_changes({place: tidy(text) for place, text in untidy.items()})
