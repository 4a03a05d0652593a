"""koreapas evaluate."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from koreapas.cli.multihop import AliasesOption
from koreapas.cli.options import DeviceOption, JsonOption, OptionalModel, OverwriteOption, print_figures, print_json
from koreapas.outputs import Inputs, check_output


class Format(StrEnum):
    KORWIKITQ = "korwikitq"
    ADMIN = "admin"
    WTQ = "wtq"
    SQA = "sqa"
    HITAB = "hitab"
    SOTAB = "sotab"
    TURL = "turl"
    COLUMNS = "columns"
    TWO_WIKI = "2wiki"


def evaluate(
    data: Annotated[Path, typer.Argument(help="The file of questions and answers.")],
    model: OptionalModel = None,
    data_format: Annotated[Format, typer.Option("--format")] = Format.KORWIKITQ,
    predictions: Annotated[
        Path | None, typer.Option(help="Write each prediction to this Parquet file; for 2wiki, JSON.")
    ] = None,
    device: DeviceOption = None,
    as_json: JsonOption = False,
    parts: Annotated[bool, typer.Option("--parts", help="Of admin, also the answers that are parts of cells.")] = False,
    aliases: AliasesOption = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Score a model on a data set. Every question counts."""
    if predictions:
        _check_predictions(predictions, data_format, [data, model, aliases], overwrite)
    if data_format in (Format.WTQ, Format.SQA, Format.HITAB):
        summary = _denotations(data, data_format, model, device, predictions)
    elif data_format in (Format.SOTAB, Format.TURL, Format.COLUMNS):
        summary = _columns(data, data_format, model, device, predictions)
    elif data_format == Format.TWO_WIKI:
        summary = _multihop(data, model, device, predictions, aliases)
    else:
        summary = _cells(data, data_format, model, device, predictions, parts)
    (print_json if as_json else _show_cells if "by_level" in summary else print_figures)(summary)


def _check_predictions(path: Path, data_format: Format, inputs: Inputs, overwrite: bool) -> None:
    from koreapas.datasets import two_wiki
    from koreapas.evaluation.predictions import is_predictions
    from koreapas.evaluation.runs import belongs_to_finished_run

    recognise = two_wiki.is_predictions if data_format == Format.TWO_WIKI else is_predictions
    check_output(path, recognise, inputs, overwrite, replaces_ours=not belongs_to_finished_run(path))


def _cells(
    data: Path, data_format: Format, model: str | None, device: str | None, out: Path | None, parts: bool
) -> dict[str, Any]:
    from koreapas.datasets.admin import TEST_NAME, read_admin
    from koreapas.datasets.korwikitq import read_korwikitq
    from koreapas.evaluation.predicting import predict
    from koreapas.evaluation.predictions import summarise, write_predictions
    from koreapas.loading.load import load

    if data_format == Format.ADMIN:
        examples, left_out = read_admin(data, TEST_NAME if data.is_dir() else "", parts)
    else:
        examples, left_out = read_korwikitq(data), {}
    loaded = load(model, device=device)
    predicted = predict(loaded, examples)
    if out:
        write_predictions(predicted, out)
    return summarise(predicted, loaded.blueprint.head.decline_below) | {"left_out": left_out}


def _denotations(
    data: Path, data_format: Format, model: str | None, device: str | None, out: Path | None
) -> dict[str, Any]:
    from koreapas.datasets.hitab import read_hitab
    from koreapas.datasets.sqa import read_sqa
    from koreapas.datasets.wtq import read_wtq
    from koreapas.evaluation.denotations import denotation_frame, summarise_denotations
    from koreapas.evaluation.predictions import write_predictions
    from koreapas.loading.load import load

    examples = {Format.WTQ: read_wtq, Format.SQA: read_sqa, Format.HITAB: read_hitab}[data_format](data)
    loaded = load(model, device=device)
    main = loaded.blueprint.head.score_set
    predicted = denotation_frame(
        examples, [choices[main] for choices in loaded.choose_all(examples)], loaded.blueprint.seen
    )
    if out:
        write_predictions(predicted, out)
    return summarise_denotations(predicted)


def _columns(
    data: Path, data_format: Format, model: str | None, device: str | None, out: Path | None
) -> dict[str, Any]:
    from tqdm import tqdm

    from koreapas.datasets.columns import read_columns
    from koreapas.evaluation.columns import column_frame, summarise_columns
    from koreapas.evaluation.predictions import write_predictions
    from koreapas.loading.load import load

    tables = read_columns(data, data_format)
    loaded = load(model, device=device)
    found = [
        loaded.annotate_columns(one.table, [*one.types], [*one.relations])
        for one in tqdm(tables, "Annotating", delay=1)
    ]
    predicted = column_frame(tables, found)
    if out:
        write_predictions(predicted, out)
    return summarise_columns(predicted) | {"tables": len(tables)}


def _multihop(
    data: Path, model: str | None, device: str | None, out: Path | None, aliases: Path | None
) -> dict[str, Any]:
    from tqdm import tqdm

    from koreapas.datasets.two_wiki import read_aliases, read_two_wiki, write_predictions
    from koreapas.evaluation.multihop import summarise_multihop
    from koreapas.loading.load import load

    records, names = read_two_wiki(data), read_aliases(aliases) if aliases else {}
    loaded = load(model, device=device)
    found = {one.id: loaded.read(one.question, one.context) for one in tqdm(records, "Answering", delay=1)}
    if out:
        write_predictions(out, found)
    return summarise_multihop(records, found, names)


def _show_cells(summary: dict[str, Any]) -> None:
    print(f"{'':8}{'count':>8}{'EM':>8}{'F1':>8}")
    levels = {f"level {level}": part for level, part in summary["by_level"].items()}
    for name, part in ({"all": summary} | levels | summary["by_table"]).items():
        print(f"{name:8}{part['count']:8,}{part['em']:8.2f}{part['f1']:8.2f}")
    print(
        "EM of the most confident:", ", ".join(f"{share}% {em:.1f}" for share, em in summary["em_at_coverage"].items())
    )
    print(f"EM when it may decline: {summary['declining']['em']:.2f}")
    print(f"calibration error: {summary['calibration_error']:.3f}")
    for reason, count in summary["left_out"].items():
        print(f"left out: {count:,} {reason.replace('_', ' ')}")
