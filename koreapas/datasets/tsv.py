"""The lines of a data set's tab-separated file."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from koreapas.errors import KoreapasError
from koreapas.files import read_text


def records(path: Path, columns: Sequence[str], name: str, quoted: bool) -> list[dict[str, str]]:
    stream = io.StringIO(read_text(path), newline="")
    try:
        lines = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE))
    except csv.Error as error:
        raise KoreapasError(f"{path} is not a file of {name}: {error}") from error
    if not lines:
        raise KoreapasError(f"{path} holds no question")
    for number, line in enumerate(lines, start=2):
        if lacking := [column for column in columns if line.get(column) is None]:
            raise KoreapasError(f"line {number} of {path} has no {lacking[0]}, so it is not a file of {name}")
    return lines
