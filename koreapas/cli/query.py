"""koreapas query."""

from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.ask import tables_at
from koreapas.cli.options import (
    CacheOption,
    ChartOption,
    DateOrderOption,
    HeaderRowsOption,
    JsonOption,
    MoreFilesOption,
    OutOption,
    OverwriteOption,
    SheetOption,
    TableOption,
    print_json,
)
from koreapas.cli.speech import LanguageOption
from koreapas.errors import KoreapasError


def _print_schema(is_asked: bool) -> None:
    if is_asked:
        from koreapas.query.query import Query

        print_json(Query.json_schema())
        raise typer.Exit


def query(
    file: Annotated[Path, typer.Argument(help="A file with tables, or a folder of such files.")],
    query_file: Annotated[typer.FileBinaryRead, typer.Argument(metavar="QUERY.json", help="Or - for standard input.")],
    more_files: MoreFilesOption = None,
    sheet: SheetOption = None,
    table: TableOption = None,
    header_rows: HeaderRowsOption = None,
    date_order: DateOrderOption = None,
    cache: CacheOption = True,
    out: OutOption = None,
    chart: ChartOption = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
    lang: LanguageOption = None,
    schema: Annotated[
        bool, typer.Option("--schema", callback=_print_schema, is_eager=True, help="Print a query's JSON Schema.")
    ] = False,
) -> None:
    """Run a query, written as JSON, on the tables of files or folders. No model is involved."""
    from koreapas.api import run
    from koreapas.cli.answering import show_answer
    from koreapas.cli.saving import Outputs
    from koreapas.query.grammar import MAX_CHARACTERS
    from koreapas.query.query import Query

    name = getattr(query_file, "name", "-")  # not every stream has one
    try:
        parsed = Query.from_json(query_file.read(4 * MAX_CHARACTERS).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise KoreapasError(f"{name} is not UTF-8 text; save it as UTF-8") from None
    files = [file, *(more_files or [])]
    outputs = Outputs(out, chart, [*files, name], overwrite)
    outputs.check(1)
    options = {"sheet": sheet, "table": table, "header_rows": header_rows, "date_order": date_order}
    tables = tables_at(files, [], cache=cache, **options)
    answer = run(tables, parsed)
    if as_json:
        print_json([answer.to_dict()])
    else:
        show_answer(answer, tables)
    outputs.write([answer], tables, is_quiet=as_json)
