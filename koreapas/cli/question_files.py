"""A file of questions in, and a sheet of answers out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from koreapas.answers.answer import Answer
from koreapas.errors import KoreapasError
from koreapas.files import read_text
from koreapas.tables.delimited import delimited_grid
from koreapas.tables.spreadsheets import spreadsheet_grids
from koreapas.tables.writing import write_csv, write_xlsx
from koreapas.text import tidy

WRITERS = {".csv": write_csv, ".xlsx": write_xlsx}

_QUESTION_HEADERS = ("question", "questions", "질문")
_COLUMNS = ["question", "answer", "unit", "confidence", "file", "sheet", "table", "cell", "row", "column", "reason"]
_COLUMNS += ["operation", "formula"]


def read_questions(path: Path) -> list[str]:
    """One a line; or, in a CSV file or a workbook's first sheet, the column headed question or 질문."""
    suffix = path.suffix.lower()
    try:
        if suffix in (".xlsx", ".xls"):
            rows = next(spreadsheet_grids(path, None)).rows
        elif suffix in (".csv", ".tsv"):
            rows = delimited_grid(path).rows
        else:
            rows = [[tidy(line)] for line in read_text(path).splitlines()]
    except Exception as error:  # as in read_tables, a damaged file trips its parser anywhere
        raise KoreapasError(f"cannot read questions from {path}: {error}") from error
    for number, row in enumerate(rows):
        for column, name in enumerate(row):
            if name.lower() in _QUESTION_HEADERS:
                return [line[column] for line in rows[number + 1 :] if len(line) > column and line[column]]
    if any(len([*filter(None, row)]) > 1 for row in rows):
        raise KoreapasError(f"{path} has several columns; head the one with the questions 'question' or '질문'")
    return [text for row in rows for text in row if text]


def is_answers(path: Path) -> bool:
    grids = list(spreadsheet_grids(path, None)) if path.suffix.lower() == ".xlsx" else [delimited_grid(path)]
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
