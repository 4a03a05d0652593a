"""koreapas export."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import ModelOption
from koreapas.errors import KoreapasError
from koreapas.outputs import check_new_folder


def export(
    model: ModelOption,
    out: Annotated[Path, typer.Option(help="The folder to write. It must not exist, or be empty.")],
    onnx: Annotated[bool, typer.Option("--onnx", help="For ONNX Runtime, which runs it without torch.")] = False,
    int8: Annotated[bool, typer.Option("--int8", help="With --onnx: quantise the encoder.")] = False,
    check: Annotated[
        Path | None, typer.Option(help="With --onnx: questions to check it on, or for DODUO tables.")
    ] = None,
    tapas: Annotated[bool, typer.Option("--transformers", help="As transformers' TapasForQuestionAnswering.")] = False,
    trim: Annotated[
        bool, typer.Option("--trim-vocabulary", help="Keep only the tokens of Korean and English.")
    ] = False,
) -> None:
    """Write a model in another format, or with a smaller vocabulary."""
    if (onnx and tapas) or not (onnx or tapas or trim) or ((int8 or check) and not onnx):
        raise KoreapasError(
            "give --onnx (with any of --int8 and --check) or --transformers, or --trim-vocabulary alone"
        )
    check_new_folder(out)

    from koreapas.loading.exporting import export_onnx
    from koreapas.loading.load import read_answering_model
    from koreapas.loading.weights import restore_network, save_model
    from koreapas.nn.vocabulary_trimming import trim_vocabulary
    from koreapas.systems.tapas.conversion import encoding_differences, write_tapas

    original = blueprint, weights = read_answering_model(model)
    if not blueprint.system.has_encoder and not tapas:
        save_model(out, blueprint, restore_network(blueprint, weights))
        print(f"A parser has no vocabulary, and already answers without torch. It was copied as it is to {out}")
        return
    if trim:
        vocabulary, weights = trim_vocabulary(blueprint.layout.vocabulary, weights)
        print(f"The vocabulary has {len(vocabulary):,} tokens, of {blueprint.encoder.vocabulary_size:,}.")
        encoder = replace(blueprint.encoder, vocabulary_size=len(vocabulary))
        blueprint = replace(blueprint, encoder=encoder, layout=replace(blueprint.layout, vocabulary=vocabulary))
    if onnx:
        same, count = export_onnx(out, original, (blueprint, weights), int8, check)
        print(f"It gives the original's answer to {same:,} of {count:,} questions.")
    elif tapas:
        write_tapas(out, blueprint, weights)
        if differences := " and ".join(encoding_differences(blueprint)):
            print(f"It was trained with {differences}, which transformers' tokenizer does not give.", file=sys.stderr)
    else:
        save_model(out, blueprint, restore_network(blueprint, weights))
    print(f"The model is in {out}")
