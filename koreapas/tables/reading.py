"""From a file to its tables."""

import csv
import io
from pathlib import Path

import charset_normalizer

from koreapas.errors import KoreapasError
from koreapas.files import existing_file
from koreapas.tables.table import Table
from koreapas.text import tidy


def read_tables(path: str | Path) -> list[Table]:
    path = existing_file(path)
    if path.suffix.lower() != ".csv":
        raise KoreapasError(f"{path} is not a CSV file; save it as one")
    decoded = charset_normalizer.from_path(path, cp_isolation=["utf_8", "cp949", "utf_16"]).best()
    if decoded is None:
        raise KoreapasError(f"{path} is not text in UTF-8, cp949 or UTF-16")
    lines = [[tidy(cell) for cell in line] for line in csv.reader(io.StringIO(str(decoded), newline=""))]
    grid = [line for line in lines if any(line)]
    if not grid:
        raise KoreapasError(f"{path} is empty")
    return [Table(grid[0], grid[1:])]
