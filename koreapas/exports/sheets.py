"""A sheet of answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from koreapas.answers.answer import Answer
from koreapas.tables.readers.one_file import read_grids
from koreapas.tables.writing import ANSWER_COLUMNS, is_answers_header, write_csv, write_xlsx

WRITERS = {".csv": write_csv, ".xlsx": write_xlsx}


def is_answers(path: Path) -> bool:
    grids = read_grids(path)
    return len(grids) == 1 and is_answers_header(grids[0].rows[0])


def write_answers(path: Path, answers: Sequence[Answer]) -> None:
    rows: list[list[Any]] = [ANSWER_COLUMNS]
    for answer in answers:
        place = answer.place
        where = (
            [place.file, place.sheet, place.title, place.address, place.row_name, place.column_name]
            if place
            else [""] * 6
        )
        rows.append(
            [
                answer.question,
                answer.text or "",
                answer.unit or "",
                round(answer.confidence, 3),
                *where,
                answer.reason or "",
                answer.operation,
                answer.formula,
            ]
        )
    WRITERS[path.suffix.lower()](path, rows)
