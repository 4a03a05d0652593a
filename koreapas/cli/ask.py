"""koreapas ask."""

from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import DeviceOption, JsonOption, ModelOption, print_json


def ask(
    file: Path,
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION...")],
    model: ModelOption,
    device: DeviceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answer questions about the table in a file."""
    from koreapas.inference.loading import load
    from koreapas.tables.reading import read_tables

    (table,) = read_tables(file)
    loaded = load(model, device=device)
    answers = [loaded.ask(table, question) for question in questions]
    if as_json:
        print_json([answer.to_dict() for answer in answers])
        return
    for answer in answers:
        print(f"{answer.question}\n  {answer.text} (confidence {answer.confidence:.2f})")
