"""The koreapas command and its subcommands."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import typer

from koreapas.cli import (
    annotate,
    ask,
    compare,
    corpus,
    data,
    doctor,
    evaluate,
    export,
    mcp,
    mlm_accuracy,
    multihop,
    query,
    read,
    report,
    serve,
    synthesize,
)
from koreapas.cli.speech import LanguageOption, language_among, translate
from koreapas.errors import KoreapasError, one_line_errors, orderly_exit
from koreapas.extras import naming_extras
from koreapas.translation.messages import choose_language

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
app.command()(mcp.mcp)
app.command()(synthesize.synthesize)
app.command()(evaluate.evaluate)
app.command()(annotate.annotate)
app.command()(export.export)
app.command()(compare.compare)
app.command()(report.report)
app.command()(doctor.doctor)
app.add_typer(data.app, name="data")
app.add_typer(corpus.app, name="corpus")
app.add_typer(multihop.app, name="multihop")
app.command()(mlm_accuracy.mlm_accuracy)


@app.callback()
def _before_any_command(lang: LanguageOption = None) -> None:
    pass


def _translate_help(command: Any) -> None:
    for one in (command, *command.params):
        one.help = one.help and translate(one.help)
    for inner in getattr(command, "commands", {}).values():
        _translate_help(inner)


def main() -> None:
    atexit.register(gc.freeze)  # so that ending does not go through every object
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would pipe in cp949, which lacks many characters
    arguments, command = sys.argv[1:] or ["--help"], typer.main.get_command(app)
    choose_language(language_among(arguments))
    if "--help" in arguments:
        _translate_help(command)
    with one_line_errors(translate), orderly_exit(), naming_extras():
        try:
            sys.exit(command.main(arguments, standalone_mode=False))
        except typer.TyperException as error:
            raise KoreapasError(f"{error.format_message()} See --help.") from error
