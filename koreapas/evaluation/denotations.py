"""Predictions and scores where an answer is a set or a list: WikiTableQuestions, SQA and HiTab."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from koreapas.answers.answer import Choice
from koreapas.answers.denotations import same_denotation
from koreapas.answers.hitab import same_list
from koreapas.datasets.example import Example
from koreapas.evaluation.predictions import SEEN_NAME, with_seen
from koreapas.tables.fingerprints import SeenTables


def is_correct(choice: Choice, example: Example) -> bool:
    """By value where there are targets; in SQA, by the cells' coordinates."""
    if example.ordered_targets:
        return same_list(choice.unrounded or choice.items, example.ordered_targets)
    if example.targets:
        return same_denotation(choice.items, example.targets)
    return choice.operation == example.operation and set(choice.cells) == set(example.cells)


def denotation_frame(examples: Sequence[Example], choices: Sequence[Choice], seen: SeenTables) -> pl.DataFrame:
    predictions = pl.DataFrame(
        {
            "id": example.id,
            "question": example.question,
            "answer": example.answer,
            "prediction": list(choice.items),
            "correct": is_correct(choice, example),
            "confidence": choice.confidence,
            "operation": choice.operation,
            "formula": choice.formula,
            "level": example.level,
            "conversation": example.conversation,
        }
        for example, choice in zip(examples, choices, strict=True)
    )
    return with_seen(predictions, seen.verdicts(example.whole_table for example in examples))


def summarise_denotations(predictions: pl.DataFrame) -> dict[str, Any]:
    def scores(part: pl.DataFrame) -> dict[str, Any]:
        return {"count": len(part), "accuracy": 100 * part.select(pl.col("correct").mean()).item()}

    def breakdown(column: str) -> dict[str, Any]:
        return {
            key: scores(part) for (key,), part in predictions.sort(column).partition_by(column, as_dict=True).items()
        }

    summary = scores(predictions) | {"by_operation": breakdown("operation")}
    predictions = predictions.with_columns(by_table=SEEN_NAME)
    summary["by_table"] = breakdown("by_table")
    if (predictions["conversation"] != "").all():
        whole = predictions.group_by("conversation").agg(pl.col("correct").all())
        summary |= {"sequence_accuracy": scores(whole)["accuracy"], "by_position": breakdown("level")}
    return summary
