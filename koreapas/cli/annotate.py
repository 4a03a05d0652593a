"""koreapas annotate."""

from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import (
    DeviceOption,
    HeaderRowsOption,
    JsonOption,
    ModelOption,
    SheetOption,
    TableOption,
    print_json,
)
from koreapas.errors import KoreapasError


def annotate(
    file: Annotated[Path, typer.Argument(help="A file with tables.")],
    model: ModelOption,
    subject: Annotated[int, typer.Option(min=0, help="The column that the others are related to.")] = 0,
    vectors: Annotated[bool, typer.Option("--vectors", help="Add each column's vector to the JSON.")] = False,
    sheet: SheetOption = None,
    table: TableOption = None,
    header_rows: HeaderRowsOption = None,
    device: DeviceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give each column a type and a relation to the subject column, from its cells alone."""
    from koreapas.cli.terminal import show_annotation
    from koreapas.loading.load import load
    from koreapas.tables.readers.reading import read_tables

    tables = [one for one in read_tables(file, sheet=sheet, table=table, header_rows=header_rows) if one.rows]
    if not tables:
        raise KoreapasError(f"{file} has no table with rows; see it with koreapas read")
    loaded = load(model, device=device)
    found = [(one, loaded.annotate(one, subject)) for one in tables]
    if as_json or vectors:
        print_json([{"title": one.title} | annotation.to_dict(one.header, vectors) for one, annotation in found])
        return
    for one, annotation in found:
        show_annotation(one, annotation, subject)
