"""Single questions to look at: confident errors, and disagreements between two systems."""

import json
from collections import Counter
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import polars as pl

from koreapas.answers.heat_map import HeatMap
from koreapas.evaluation.report.exhibit import Exhibit
from koreapas.evaluation.significance import pair
from koreapas.outputs import is_ours
from koreapas.tables.readers.delimited import delimited_grid
from koreapas.tables.table import Table
from koreapas.tables.writing import write_csv

ERROR_COUNT = 50  # as in the paper
DISAGREEMENT_COUNT = 10  # drawn for each side
CONTEXT_ROWS = 1  # drawn around a marked row of a long table
WHOLE_TABLE_ROWS = 8

KINDS = ("Wrong row", "Wrong column", "Wrong row and column", "Right cell, wrong span", "The answer is in no cell")
TAGS = {"label": "a bad or ambiguous label", "clue": "one of two clues used", "synonym": "a synonym missed"}
_CSV_COLUMNS = ("data", "id", "tag", "kind", "confidence", "title", "question", "answer", "prediction")


@dataclass(frozen=True)
class Case:
    record: dict[str, Any]  # a row of predictions

    @property
    def question(self) -> str:
        return self.record["question"]

    @property
    def table(self) -> Table:
        header, *rows = json.loads(self.record["table"])
        return Table(header, rows, self.record["title"])

    def _repr_html_(self) -> str:
        record = self.record
        cells = [(record["row"], record["column"]), (record["answer_row"], record["answer_column"])]
        drawn = HeatMap.of_cells(self.table, [cell for cell in cells if None not in cell], record["confidence"])
        said = (
            f"{self.kind}: {record['prediction']} at {record['confidence']:.2f}, where the answer is {record['answer']}"
        )
        content = f"<b>{escape(self.question)}</b><br>{escape(said)}{drawn.html()}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'

    @property
    def kind(self) -> str:
        record = self.record
        if record["answer_row"] is None:
            return KINDS[4]
        wrong = (record["row"] != record["answer_row"]) + 2 * (record["column"] != record["answer_column"])
        return KINDS[wrong - 1 if wrong else 3]

    def drawing(self) -> tuple[list[str], list[list[tuple[str, str]] | None]]:
        """The header, and rows of (text, mark); None stands for rows that are left out."""
        record = self.record
        header, rows = self.table.header, self.table.rows
        marks = {(record["row"], record["column"]): "wrong", (record["answer_row"], record["answer_column"]): "right"}
        marked = [row for row, _ in marks if row is not None]
        lines: list[list[tuple[str, str]] | None] = []
        for row, cells in enumerate(rows):
            if len(rows) <= WHOLE_TABLE_ROWS or any(abs(row - other) <= CONTEXT_ROWS for other in marked):
                lines.append([(text, marks.get((row, column), "")) for column, text in enumerate(cells)])
            elif not lines or lines[-1]:
                lines.append(None)
        return header, lines


def confident_errors(predictions: pl.DataFrame, count: int = ERROR_COUNT) -> list[Case]:
    errors = predictions.filter(~pl.col("correct")).sort("confidence", descending=True, maintain_order=True)
    return [Case(record) for record in errors.head(count).to_dicts()]


def missed_by(loser: pl.DataFrame, winner: pl.DataFrame) -> tuple[int, list[Case]]:
    """How many questions only the winner gets right, and the loser's most confident errors among them."""
    missed = pair(loser, winner).filter(pl.col("correct_b") & ~pl.col("correct"))
    return len(missed), confident_errors(missed, DISAGREEMENT_COUNT)


def is_tag_sheet(path: Path) -> bool:
    return {"data", "id", "tag", "kind"} <= set(delimited_grid(path).rows[0])


class TagSheet:
    """errors.csv. A row that has been tagged is never lost, even if it is no longer among the errors."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._rows: dict[tuple[str, str], dict[str, str]] = {}
        self._columns = list(_CSV_COLUMNS)
        if not is_ours(path, is_tag_sheet):
            return
        header, *lines = delimited_grid(path).rows
        added = [name for name in header if name not in _CSV_COLUMNS]
        self._columns += added
        for row in (dict(zip(header, line)) for line in lines):
            if any(row.get(name) for name in ("tag", *added)):
                self._rows[row["data"], row["id"].removeprefix("'")] = row

    def tag(self, data: str, case: Case) -> str:
        return self._rows.get((data, case.record["id"]), {}).get("tag", "")

    def add(self, data: str, cases: list[Case]) -> None:
        for case in cases:
            row = {name: case.record[name] for name in ("id", "title", "question", "answer", "prediction")}
            row |= {"data": data, "kind": case.kind, "confidence": f"{case.record['confidence']:.3f}"}
            self._rows[data, row["id"]] = self._rows.pop((data, row["id"]), {}) | row

    def write(self) -> None:
        write_csv(
            self._path, [self._columns, *([row.get(name, "") for name in self._columns] for row in self._rows.values())]
        )

    def counts(self, data: str, cases: list[Case]) -> Exhibit:
        kinds = Counter(case.kind for case in cases)
        tags = Counter(self.tag(data, case).lower() for case in cases)
        rows = [[kind, str(kinds[kind])] for kind in KINDS if kinds[kind] or kind in KINDS[:3]]
        rows += [[f"Tagged: {TAGS.get(tag, tag)}", str(count)] for tag, count in tags.most_common() if tag]
        rows += [["Not tagged", str(tags[""])]]
        note = (
            f"Fill in the tag column of {self._path.name} and run the report again. The paper's tags are "
            + ", ".join(f"{tag} ({meaning})" for tag, meaning in TAGS.items())
            + "; it put 19 of its 50 down to the label. Any other tag is counted too."
        )
        return Exhibit(f"The {len(cases)} most confident errors", ["Kind", "Errors"], rows, note)
