"""A table drawn in HTML, with the probabilities of its cells, rows and columns. All text is escaped."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from koreapas.answers.scoring import GRANULARITIES, CellProbabilities
from koreapas.tables.table import Table

if TYPE_CHECKING:
    import polars as pl

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 40, 30, 200  # that are drawn

_CELL = "border:1px solid #cfd5dd;padding:3px 8px;text-align:left;color:#1c2430;word-break:keep-all;"
_CELL_COLOUR, _LINE_COLOUR = (255, 176, 0), (70, 140, 240)


def _shade(colour: tuple[int, int, int], probability: float) -> str:
    red, green, blue = (round(255 + (part - 255) * 0.8 * probability) for part in colour)
    return f"background:rgb({red},{green},{blue});"


def _cell(tag: str, text: str, style: str, probability: float | None = None, is_answer: bool = False) -> str:
    shown = escape(text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "…")
    tip = "" if probability is None else f' title="{probability:.2f}"'
    if is_answer:
        style, tip = style + "outline:3px solid #c2410c;outline-offset:-2px;font-weight:bold;", tip + ' class="answer"'
    return f'<{tag} style="{_CELL}{style}"{tip}>{shown}</{tag}>'


def _table(title: str, lines: Sequence[Sequence[str]]) -> str:
    caption = f'<caption style="text-align:left;caption-side:top">{escape(title)}</caption>' if title else ""
    body = "".join(f"<tr>{''.join(line)}</tr>" for line in lines)
    return f'<div style="overflow-x:auto"><table style="border-collapse:collapse">{caption}{body}</table></div>'


def table_html(table: Table, rows: int = MAX_ROWS) -> str:
    """Its top left corner."""
    header = [_cell("th", name, "background:#eef1f5;") for name in table.header[:MAX_COLUMNS]]
    body = [[_cell("td", text, "background:#fff;") for text in row[:MAX_COLUMNS]] for row in table.head(rows)]
    return _table(table.title, [header, *body])


@dataclass(frozen=True)
class HeatMap:
    """The part of a table that the model read."""

    table: Table
    probabilities: CellProbabilities
    marked: tuple[int, int] | None
    operands: frozenset[tuple[int, int]] = frozenset()  # marked too

    @classmethod
    def of_cells(cls, table: Table, cells: Sequence[tuple[int, int]], confidence: float) -> "HeatMap":
        """For an answer that rests on those cells, wherever in the table they are."""
        sizes = ((table.height, MAX_ROWS), (len(table.header), MAX_COLUMNS))
        rows, columns = (
            sorted([*dict.fromkeys([0, *(cell[axis] for cell in cells), *range(min(size, most))])][:most])
            for axis, (size, most) in enumerate(sizes)
        )
        drawn, operands = [(row, column) for row in rows for column in columns], frozenset(cells)
        shades = confidence * np.array([cell in operands for cell in drawn])
        return cls(table, CellProbabilities.of_cells(np.array(drawn), shades), cells[0] if cells else None, operands)

    def frame(self) -> "pl.DataFrame":
        """A line for each cell, the best by equation 10 first."""
        import polars as pl

        found, order = self.probabilities, self.probabilities.ranking(GRANULARITIES)
        rows, columns = found.coordinates.T.tolist()
        places = {"row": rows, "column": columns, "text": [self.table.cell(r, c) for r, c in zip(rows, columns)]}
        scores = {f"{name}_score": getattr(found, name) for name in GRANULARITIES}
        return pl.DataFrame(places | scores | {"score": found.scores(GRANULARITIES)})[order]

    def lines(self, axis: int, most: int) -> list[int]:
        """The rows (axis 0) or columns (1) to draw, in order: the marked one, the first and the likeliest."""
        found = self.probabilities
        likeliest = found.coordinates[np.argsort(-(found.row, found.column)[axis], kind="stable"), axis].tolist()
        marked = [self.marked[axis]] if self.marked else []
        return sorted(list(dict.fromkeys([*marked, min(likeliest), *likeliest]))[:most])

    def html(self) -> str:
        found, rows, columns = self.probabilities, self.lines(0, MAX_ROWS), self.lines(1, MAX_COLUMNS)
        index = {(row, column): at for at, (row, column) in enumerate(found.coordinates.tolist())}
        by_column = [found.column[index[rows[0], column]] for column in columns]
        names = (_cell("th", self.table.header[c], _shade(_LINE_COLOUR, p), p) for c, p in zip(columns, by_column))
        lines = [[_cell("th", "", "background:#fff;"), *names]]
        for row in rows:
            p = found.row[index[row, columns[0]]]
            lines.append([_cell("th", str(row + 1), _shade(_LINE_COLOUR, p), p)])
            for column in columns:
                p = found.cell[index[row, column]]
                is_answer = (row, column) == self.marked or (row, column) in self.operands
                lines[-1].append(_cell("td", self.table.cell(row, column), _shade(_CELL_COLOUR, p), p, is_answer))
        return _table(self.table.title, lines)
