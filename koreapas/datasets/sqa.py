"""SQA, as published: sequences of questions in *.tsv, and tables in table_csv/."""

import csv
import io
import re
from functools import cache
from pathlib import Path

from koreapas.answers.answer import Turn
from koreapas.datasets.example import Example, grid_table
from koreapas.datasets.tsv import records
from koreapas.errors import KoreapasError
from koreapas.files import read_text
from koreapas.tables.table import Table

TRAIN_FILE, DEV_FILE = "random-split-1-train.tsv", "random-split-1-dev.tsv"

_COORDINATE = re.compile(r"\((-?\d+), *(-?\d+)\)")


def read_sqa(path: str | Path) -> list[Example]:
    """In the order of each sequence. `previous` is the true answer before, which only training may use."""
    path = Path(path).expanduser()
    lines = records(path, ["id", "annotator", "position", "question", "table_file", "answer_coordinates"], "SQA", True)

    @cache
    def table(name: str) -> Table:
        return grid_table(list(csv.reader(io.StringIO(read_text(path.parent / name), newline=""))), "")

    sequences: dict[str, list[dict[str, str]]] = {}
    for line in lines:
        if not line["position"].isdecimal():
            raise KoreapasError(f"{path} gives {line['id']} the position {line['position']!r}, which is no number")
        sequences.setdefault(f"{line['id']}-{line['annotator']}", []).append(line)
    examples = []
    for name, sequence in sequences.items():
        previous = None
        for line in sorted(sequence, key=lambda line: int(line["position"])):
            asked = table(line["table_file"])
            cells = tuple(sorted({(int(r), int(c)) for r, c in _COORDINATE.findall(line["answer_coordinates"])}))
            inside = tuple((r, c) for r, c in cells if 0 <= r < len(asked.rows) and 0 <= c < len(asked.header))
            examples.append(
                Example(
                    f"{name}_{line['position']}",
                    line["question"],
                    asked,
                    "|".join(asked.rows[row][column] for row, column in inside),
                    level=str(int(line["position"]) + 1),
                    operation="NONE",
                    cells=inside if inside == cells else (),  # a label outside its table fits no answer
                    previous=previous,
                    conversation=name,
                )
            )
            previous = Turn(line["question"], inside)
    return examples
