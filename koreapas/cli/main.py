"""The koreapas command and its subcommands."""

import io
import os
import sys

import typer

from koreapas.cli import (
    annotate,
    ask,
    compare,
    corpus,
    evaluate,
    export,
    mlm_accuracy,
    multihop,
    query,
    read,
    report,
    serve,
    synthesize,
)
from koreapas.errors import KoreapasError, one_line_errors, orderly_exit

app = typer.Typer(
    help="Answer questions about Korean tables.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(ask.ask)
app.command()(query.query)
app.command()(read.read)
app.command()(serve.serve)
app.command()(synthesize.synthesize)
app.command()(evaluate.evaluate)
app.command()(annotate.annotate)
app.command()(export.export)
app.command()(compare.compare)
app.command()(report.report)
app.add_typer(corpus.app, name="corpus")
app.add_typer(multihop.app, name="multihop")
app.command()(mlm_accuracy.mlm_accuracy)


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would pipe in cp949, which lacks many characters
    with one_line_errors(), orderly_exit():
        try:
            sys.exit(app(sys.argv[1:] or ["--help"], standalone_mode=False))
        except typer.TyperException as error:
            raise KoreapasError(f"{error.format_message()} See --help.") from error
