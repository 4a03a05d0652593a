"""A user's questions.csv: question, answer and, if it is known, file."""

from collections.abc import Sequence
from pathlib import Path

from koreapas.datasets.example import Example, bare_wording
from koreapas.errors import KoreapasError
from koreapas.tables.readers.delimited import delimited_grid
from koreapas.tables.table import Table
from koreapas.text import compose

QUESTIONS_FILE = "questions.csv"

_NAMES = {"질문": "question", "답": "answer", "정답": "answer", "파일": "file"}


def read_own_questions(path: Path, tables: Sequence[Table]) -> list[Example]:
    """Each goes with the table that holds its answer and most of its words. Thousands marks do not matter."""
    lines = [(number, row) for number, row in enumerate(delimited_grid(path).rows, start=1) if any(row)]
    header = [_NAMES.get(name, name.lower()) for name in lines[0][1]] if lines else []
    if not {"question", "answer"} <= set(header):
        raise KoreapasError(f"{path} needs a first row with the columns question and answer (or 질문 and 답)")
    cells = [{cell.replace(",", ""): cell for row in table.rows for cell in row if cell} for table in tables]
    examples: dict[tuple[str, int, str], Example] = {}
    for number, row in lines[1:]:
        record = dict.fromkeys(header, "") | dict(zip(header, row))
        question, answer, file = (
            record["question"],
            record["answer"].replace(",", ""),
            Path(record.get("file", "")).name,
        )
        holding = [
            (table, texts[answer])
            for table, texts in zip(tables, cells)
            if answer in texts and (not file or (table.source and compose(Path(table.source.file).name) == file))
        ]
        if not question or not holding:
            raise KoreapasError(
                f"row {number} of {path} needs a question, and an answer that is a whole cell of {file or 'a file'} "
                f"in that folder; {record['answer']!r} is not"
            )
        table, text = max(holding, key=lambda found: _shared_words(question, found[0]))
        example = Example(f"row-{number}", question, table, text)
        examples.setdefault((bare_wording(example), id(table), text), example)  # a repeated line counts once
    return list(examples.values())


def _shared_words(question: str, table: Table) -> int:
    return sum(len(text) for text in {*table.header, *(cell for row in table.rows for cell in row)} if text in question)
