"""What every question-answering data set is read into."""

from dataclasses import dataclass

from koreapas.tables.table import Table


@dataclass(frozen=True)
class Example:
    id: str
    question: str
    table: Table
    answer: str
    level: str = ""  # the data set's own class of question
    cell: tuple[int, int] | None = None  # where the data set gives the answer's row and column
    missing: str | None = None  # for a question with no answer, what the table lacks: one of MISSING_PARTS


def grid_table(grid: list[list[str]], title: str) -> Table:
    """From a header and its rows. A table with no body gets one empty cell, so its question still counts."""
    header, *rows = grid or [[]]
    return Table(header, rows if any(rows) else [[""]], title)
