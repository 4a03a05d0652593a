"""koreapas evaluate."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from koreapas.cli.options import DeviceOption, JsonOption, ModelOption, print_json
from koreapas.errors import KoreapasError


class Format(StrEnum):
    KORWIKITQ = "korwikitq"
    ADMIN = "admin"


def evaluate(
    data: Annotated[Path, typer.Argument(help="The file of questions and answers.")],
    model: ModelOption,
    data_format: Annotated[Format, typer.Option("--format")] = Format.KORWIKITQ,
    predictions: Annotated[Path | None, typer.Option(help="Write each prediction to this Parquet file.")] = None,
    device: DeviceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score a model on a data set. Every question counts."""
    from koreapas.datasets.admin import TEST_NAME, read_admin
    from koreapas.datasets.korwikitq import read_korwikitq
    from koreapas.evaluation.predictions import summarise, write_predictions
    from koreapas.inference.loading import load

    if predictions and (predictions.is_dir() or predictions.resolve() == data.resolve()):
        raise KoreapasError(f"--predictions {predictions} is a folder or the data itself; name a Parquet file")
    if data_format == Format.ADMIN:
        examples, left_out = read_admin(data, TEST_NAME if data.is_dir() else "")
    else:
        examples, left_out = read_korwikitq(data), {}
    loaded = load(model, device=device)
    predicted = loaded.predict(examples)
    if predictions:
        write_predictions(predicted, predictions)
    summary: dict[str, Any] = summarise(predicted, loaded.blueprint.head.decline_below) | {"left_out": left_out}
    if as_json:
        print_json(summary)
        return
    print(f"{'':8}{'count':>8}{'EM':>8}{'F1':>8}")
    for name, part in {"all": summary, **{f"level {k}": v for k, v in summary["by_level"].items()}}.items():
        print(f"{name:8}{part['count']:8,}{part['em']:8.2f}{part['f1']:8.2f}")
    print(
        "EM of the most confident:", ", ".join(f"{share}% {em:.1f}" for share, em in summary["em_at_coverage"].items())
    )
    print(f"EM when it may decline: {summary['declining']['em']:.2f}")
    print(f"calibration error: {summary['calibration_error']:.3f}")
    for reason, count in left_out.items():
        print(f"left out: {count:,} {reason.replace('_', ' ')}")
