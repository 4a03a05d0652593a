"""A file of questions."""

from pathlib import Path

from koreapas.errors import KoreapasError
from koreapas.files import read_text
from koreapas.tables.readers.one_file import read_grids
from koreapas.text import tidy

_QUESTION_HEADERS = ("question", "questions", "질문")


def read_questions(path: Path) -> list[str]:
    """One a line; or, in a CSV file or a workbook's first sheet, the column headed question or 질문."""
    suffix = path.suffix.lower()
    try:
        if suffix in (".xlsx", ".xls", ".csv", ".tsv"):
            rows = read_grids(path)[0].rows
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
