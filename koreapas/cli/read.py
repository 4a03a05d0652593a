"""koreapas read."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import (
    CacheOption,
    DateOrderOption,
    HeaderRowsOption,
    JsonOption,
    SheetOption,
    TableOption,
    print_json,
)
from koreapas.cli.speech import LanguageOption, phrase, translate


def read(
    file: Path,
    sheet: SheetOption = None,
    table: TableOption = None,
    header_rows: HeaderRowsOption = None,
    date_order: DateOrderOption = None,
    rows: Annotated[int, typer.Option(min=0, help="Rows to show of each table; --json has them all.")] = 10,
    cache: CacheOption = True,
    as_json: JsonOption = False,
    lang: LanguageOption = None,
) -> None:
    """Show the tables of a file or a folder as a model will see them."""
    from koreapas.tables.readers.reading import read_tables

    tables = read_tables(file, sheet=sheet, table=table, header_rows=header_rows, date_order=date_order, cache=cache)
    for unread in tables[0].source.unread_files if tables and tables[0].source else ():
        print(phrase("warning: {}", translate(unread.cause)), file=sys.stderr)
    if not tables:
        print(phrase("{} has no table with a header and rows.", file), file=sys.stderr)
    if as_json:
        from koreapas.tables.description import describe

        print_json([{"title": one.title, "header": one.header, "rows": one.rows, **describe(one)} for one in tables])
        return
    from koreapas.cli.terminal import show_table

    for number, one in enumerate(tables, start=table or 0):
        show_table(one, number, rows)
