"""Predictions: one row a question, in memory and as a Parquet file."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from koreapas.answers.answer import Choice
from koreapas.atomic import atomic
from koreapas.datasets.example import Example
from koreapas.encoding.labels import CASES, find_label
from koreapas.errors import KoreapasError, first_line
from koreapas.evaluation.calibration import reliability
from koreapas.evaluation.metrics import exact_match, syllable_f1
from koreapas.files import check_version, existing_file
from koreapas.tables.table import Table

FORMAT_VERSION = 1
VERSION_KEY = "koreapas_predictions"
SEEN_NAME = pl.col("seen").replace_strict({True: "seen", False: "unseen"}, default="unknown")


def table_json(table: Table) -> str:
    """Also a table's identity: questions are on the same table if its cells are the same."""
    return json.dumps([table.header, *table.rows], ensure_ascii=False)


def prediction_frame(examples: Sequence[Example], choices: Sequence[Mapping[str, Choice]], main: str) -> pl.DataFrame:
    """`choices` has each example's best cell under each set of scores, and `main` names the model's own."""
    rows = []
    for example, by_scores in zip(examples, choices, strict=True):
        label = find_label(example)
        answer_row, answer_column = label.cell or (None, None)
        outcomes = {name: _outcome(choice, example) for name, choice in by_scores.items()}
        rows.append(
            {"id": example.id, "question": example.question, "answer": example.answer}
            | outcomes[main]
            | {"answer_in": label.case, "answer_row": answer_row, "answer_column": answer_column}
            | {"level": example.level, "title": example.table.heading, "table": table_json(example.table)}
            | {"missing": example.missing, "by_scores": outcomes}
        )
    return pl.DataFrame(
        rows, schema_overrides={"answer_row": pl.Int64, "answer_column": pl.Int64, "missing": pl.String}
    )


def with_seen(predictions: pl.DataFrame, verdicts: Sequence[bool | None]) -> pl.DataFrame:
    """Whether each question's table was trained on; null where the model has no full record of its tables."""
    return predictions.with_columns(seen=pl.Series(verdicts, dtype=pl.Boolean))


def _outcome(choice: Choice, example: Example) -> dict[str, Any]:
    return {
        "prediction": choice.text,
        "correct": exact_match(choice.text, example.answer),
        "f1": syllable_f1(choice.text, example.answer),
        "confidence": choice.confidence,
        "row": choice.row,
        "column": choice.column,
    }


def score_sets(predictions: pl.DataFrame) -> list[str]:
    return predictions["by_scores"].struct.fields if "by_scores" in predictions else []


def under_scores(predictions: pl.DataFrame, name: str) -> pl.DataFrame:
    """The predictions that the same forward pass gives under that set of scores."""
    outcomes = predictions["by_scores"].struct.field(name).struct.unnest()
    return predictions.drop("by_scores").with_columns(outcomes)


def scores(predictions: pl.DataFrame) -> dict[str, Any]:
    count, em, f1 = predictions.select(pl.len(), pl.col("correct", "f1").mean() * 100).row(0)
    return {"count": count, "em": em, "f1": f1}


def summarise(predictions: pl.DataFrame, decline_below: float = 0.0) -> dict[str, Any]:
    """Scores from 0 to 100, overall and by each breakdown that the predictions allow, and where the answers stood.

    EM is of the best cell, with no declining. Questions marked as unanswerable count only under `declining`.
    """
    lacks_answer = pl.col("missing").is_not_null() if "missing" in predictions else pl.lit(False)
    unanswerable, predictions = predictions.filter(lacks_answer), predictions.filter(~lacks_answer)
    if predictions.is_empty():
        raise KoreapasError("none of the questions to score has an answer; add some that do")
    confidences, correct = predictions["confidence"].to_numpy(), predictions["correct"].to_numpy()
    declining = {
        "threshold": decline_below,
        "coverage": 100 * float((confidences >= decline_below).mean()),
        "em": 100 * float((correct & (confidences >= decline_below)).mean()),
        "unanswerable": len(unanswerable),
        "unanswerable_declined": int((unanswerable["confidence"] < decline_below).sum()),
    }
    summary = (
        scores(predictions)
        | reliability(confidences, correct)
        | {
            "declining": declining,
            "by_level": _breakdown(predictions.filter(pl.col("level") != ""), pl.col("level")),
            "answer_in": count_cases(Counter(predictions["answer_in"])),
        }
    )
    if "seen" in predictions:
        summary["by_table"] = _breakdown(predictions, SEEN_NAME)
    if names := score_sets(predictions):
        summary["by_scores"] = {name: scores(under_scores(predictions, name)) for name in names}
    return summary


def _breakdown(predictions: pl.DataFrame, key: pl.Expr) -> dict[str, Any]:
    parts = predictions.with_columns(part=key).sort("part").partition_by("part", as_dict=True)
    return {name: scores(part) for (name,), part in parts.items()}


def count_cases(counts: Mapping[Any, int]) -> dict[str, int]:
    return {case: counts.get(case, 0) for case in CASES}


def write_predictions(predictions: pl.DataFrame, path: Path) -> None:
    with atomic(path) as scratch:
        predictions.write_parquet(scratch, metadata={VERSION_KEY: str(FORMAT_VERSION)})


def is_predictions(path: Path) -> bool:
    with path.open("rb") as stream:
        return VERSION_KEY in pl.read_parquet_metadata(stream)


def read_predictions(path: str | Path) -> pl.DataFrame:
    """Ours, or any Parquet file with the columns id and correct."""
    try:
        with existing_file(path).open("rb") as stream:
            version = pl.read_parquet_metadata(stream).get(VERSION_KEY, "1")
            check_version(int(version) if version.isdigit() else None, FORMAT_VERSION, path)
            stream.seek(0)
            predictions = pl.read_parquet(stream)
    except pl.exceptions.PolarsError as error:
        raise KoreapasError(f"{path} is not a Parquet file of predictions: {first_line(error)}") from error
    if missing := {"id", "correct"} - set(predictions.columns):
        raise KoreapasError(f"{path} has no column {min(missing)}; write it with koreapas evaluate --predictions")
    if predictions.is_empty() or not set(predictions["correct"]) <= {True, False} or predictions["id"].has_nulls():
        raise KoreapasError(f"{path} needs an id, and true or false under correct, in each of one or more rows")
    return predictions.cast({"correct": bool})
