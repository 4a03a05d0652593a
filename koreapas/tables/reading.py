"""From a file to its tables."""

import csv
import io
from pathlib import Path

from koreapas.errors import KoreapasError
from koreapas.files import existing_file, read_text
from koreapas.tables.table import Table
from koreapas.text import tidy


def read_tables(path: str | Path) -> list[Table]:
    path = existing_file(path)
    if path.suffix.lower() != ".csv":
        raise KoreapasError(f"{path} is not a CSV file; save it as one")
    lines = [[tidy(cell) for cell in line] for line in csv.reader(io.StringIO(read_text(path), newline=""))]
    grid = [line for line in lines if any(line)]
    if not grid:
        raise KoreapasError(f"{path} is empty")
    return [Table(grid[0], grid[1:])]
