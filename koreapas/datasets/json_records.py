"""Streaming the records of a JSON file that is too large to load."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import ijson

from koreapas.errors import KoreapasError, first_line


def data_records(stream: IO[bytes], name: str | Path) -> Iterator[Any]:
    """The items of {"data": [...]}, the shape that all the Korean data sets share."""
    if stream.read(3) != codecs.BOM_UTF8:
        stream.seek(0)
    count = 0
    try:
        for record in ijson.items(stream, "data.item", use_float=True):
            count += 1
            yield record
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise KoreapasError(
            f"{name} is cut short or is not UTF-8 JSON, after {count:,} records ({first_line(error)}); "
            "check the file, or download it again"
        ) from error
    if not count:
        raise KoreapasError(f'{name} has no records under "data"; check that it is in the format that you named')
