"""Finding the answer's cell from its text."""

from dataclasses import dataclass
from typing import Literal

from koreapas.datasets.example import Example
from koreapas.language.matching import measure_overlap
from koreapas.text import tidy

Case = Literal["one_cell", "several_cells", "header", "no_cell"]
CASES: tuple[Case, ...] = ("one_cell", "several_cells", "header", "no_cell")


@dataclass(frozen=True)
class Label:
    case: Case
    cell: tuple[int, int] | None  # None leaves the question out of training; evaluation still counts it


def find_label(example: Example) -> Label:
    """Of several cells with the answer's text, take the one whose row, then header, best fits the question."""
    if example.cell:
        return Label("one_cell", example.cell)
    if example.operation:
        is_one = example.operation == "NONE" and len(example.cells) == 1
        return Label("one_cell", example.cells[0]) if is_one else Label("no_cell", None)
    table, answer = example.table, tidy(example.answer)
    cells = [
        (row, column)
        for row, line in enumerate(table.rows)
        for column, text in enumerate(line)
        if answer and tidy(text) == answer
    ]
    if not cells:
        return Label("header" if answer and answer in map(tidy, table.header) else "no_cell", None)
    if len(cells) == 1:
        return Label("one_cell", cells[0])
    overlap = measure_overlap(example.question, table.header, table.rows)
    return Label("several_cells", max(cells, key=lambda cell: (overlap.rows[cell[0]], overlap.headers[cell[1]])))
