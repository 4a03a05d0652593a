"""koreapas export."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import ModelOption, check_new_folder
from koreapas.errors import KoreapasError


def export(
    model: ModelOption,
    out: Annotated[Path, typer.Option(help="The folder to write. It must not exist, or be empty.")],
    tapas: Annotated[bool, typer.Option("--transformers", help="As transformers' TapasForQuestionAnswering.")] = False,
) -> None:
    """Write a model in another format."""
    from koreapas.inference.loading import read_answering_model

    if not tapas:
        raise KoreapasError("name a format: --transformers")
    check_new_folder(out)
    blueprint, weights = read_answering_model(model)

    from koreapas.checkpoints.tapas import encoding_differences, write_tapas

    write_tapas(out, blueprint, weights)
    if differences := encoding_differences(blueprint):
        print(
            f"It was trained with {' and '.join(differences)}, which transformers' tokenizer does not give.",
            file=sys.stderr,
        )
    print(f"The model is in {out}")
