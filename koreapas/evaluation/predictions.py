"""Predictions: one row a question, in memory and as a Parquet file."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from koreapas.answers.answer import Choice
from koreapas.datasets.example import Example
from koreapas.encoding.labels import CASES, find_label
from koreapas.errors import KoreapasError, first_line
from koreapas.evaluation.metrics import exact_match, syllable_f1
from koreapas.files import atomic, check_version, existing_file
from koreapas.tables.table import Table

FORMAT_VERSION = 1
VERSION_KEY = "koreapas_predictions"


def table_json(table: Table) -> str:
    """Also a table's identity: questions are on the same table if its cells are the same."""
    return json.dumps([table.header, *table.rows], ensure_ascii=False)


def prediction_frame(examples: Sequence[Example], choices: Sequence[Choice]) -> pl.DataFrame:
    rows = []
    for example, choice in zip(examples, choices, strict=True):
        label = find_label(example)
        answer_row, answer_column = label.cell or (None, None)
        rows.append(
            {
                "id": example.id,
                "question": example.question,
                "answer": example.answer,
                "prediction": choice.text,
                "correct": exact_match(choice.text, example.answer),
                "f1": syllable_f1(choice.text, example.answer),
                "confidence": choice.confidence,
                "row": choice.row,
                "column": choice.column,
                "answer_in": label.case,
                "answer_row": answer_row,
                "answer_column": answer_column,
                "level": example.level,
                "title": example.table.heading,
                "table": table_json(example.table),
            }
        )
    return pl.DataFrame(rows, schema_overrides={"answer_row": pl.Int64, "answer_column": pl.Int64})


def scores(predictions: pl.DataFrame) -> dict[str, Any]:
    count, em, f1 = predictions.select(pl.len(), pl.col("correct", "f1").mean() * 100).row(0)
    return {"count": count, "em": em, "f1": f1}


def summarise(predictions: pl.DataFrame) -> dict[str, Any]:
    """Scores from 0 to 100, overall and by level, and where the answers stood."""
    levels = predictions.filter(pl.col("level") != "").sort("level").partition_by("level", as_dict=True)
    return scores(predictions) | {
        "by_level": {level: scores(part) for (level,), part in levels.items()},
        "answer_in": count_cases(Counter(predictions["answer_in"])),
    }


def count_cases(counts: Mapping[Any, int]) -> dict[str, int]:
    return {case: counts.get(case, 0) for case in CASES}


def write_predictions(predictions: pl.DataFrame, path: Path) -> None:
    with atomic(path) as scratch:
        predictions.write_parquet(scratch, metadata={VERSION_KEY: str(FORMAT_VERSION)})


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
    return predictions
