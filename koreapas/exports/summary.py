"""The list of answers, a row each, that is a CSV file or a workbook's first sheet."""

from collections.abc import Sequence
from typing import Any

from koreapas.answers.answer import Answer
from koreapas.tables.writing import ANSWER_COLUMNS


def summary_rows(answers: Sequence[Answer]) -> list[list[Any]]:
    return [ANSWER_COLUMNS, *map(_row, answers)]


def _row(answer: Answer) -> list[Any]:
    place = answer.place
    where = (
        [place.file, place.sheet, place.title, place.address, place.row_name, place.column_name] if place else [""] * 6
    )
    said = [answer.question, answer.text or "", answer.unit or "", round(answer.confidence, 3)]
    return [*said, *where, answer.reason or "", answer.operation, answer.formula]
