"""Reading an uploaded file without showing where the server keeps it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from koreapas.errors import KoreapasError
from koreapas.tables.reading import read_tables
from koreapas.tables.table import Table


def read_upload(path: Path, name: str, **options: Any) -> list[Table]:
    try:
        tables = read_tables(path, **options)
    except KoreapasError as error:
        raise KoreapasError(str(error).replace(str(path), name)) from error
    for table in tables:
        table.source = table.source and replace(table.source, file=name)
    return tables
