"""A sheet of answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from koreapas.answers.answer import Answer
from koreapas.tables.readers.reading import read_grids
from koreapas.tables.writing import write_csv, write_xlsx

WRITERS = {".csv": write_csv, ".xlsx": write_xlsx}

_COLUMNS = ["question", "answer", "unit", "confidence", "file", "sheet", "table", "cell", "row", "column", "reason"]
_COLUMNS += ["operation", "formula"]


def is_answers(path: Path) -> bool:
    grids = read_grids(path)
    return [grid.rows[0] for grid in grids] in ([_COLUMNS], [_COLUMNS[: _COLUMNS.index("operation")]])


def write_answers(path: Path, answers: Sequence[Answer]) -> None:
    rows: list[list[Any]] = [_COLUMNS]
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
