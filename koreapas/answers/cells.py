"""The cells that an answer rests on."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from koreapas.query.result import Run
from koreapas.tables.table import Table

MAX_LISTED = 10_000  # cells, beyond which each is made only when it is read

Tables = Sequence[Table] | Mapping[int, Table]


@dataclass(frozen=True)
class Cell:
    """`table` is its place among the tables that were asked. Rows and columns count from 0, within the body."""

    table: int
    row: int
    column: int
    text: str
    file: str = field(default="", compare=False)
    sheet: str = field(default="", compare=False)


def cell_at(tables: Tables, place: int, row: int, column: int) -> Cell:
    table = tables[place]
    names = (table.source.file, table.source.sheet) if table.source else ()
    return Cell(place, row, column, table.cell(row, column), *names)


class ManyCells(Sequence[Cell]):
    """A sum over a long table rests on many, which few callers go through."""

    def __init__(self, tables: Tables, runs: Sequence[Run]) -> None:
        self._tables, self._runs = tables, runs
        self.starts = [0, *accumulate(len(run.rows) for run in runs)]

    def __len__(self) -> int:
        return self.starts[-1]

    def __getitem__(self, at: Any) -> Any:
        if isinstance(places := range(len(self))[at], range):
            return [*map(self.__getitem__, places)]
        run = self._runs[number := bisect_right(self.starts, places) - 1]
        return cell_at(self._tables, run.table, int(run.rows[places - self.starts[number]]), run.column)

    def __iter__(self) -> Iterator[Cell]:
        for place, rows, column in self._runs:
            first = cell_at(self._tables, place, int(rows[0]), column)
            texts = self._tables[place].cells(rows, column)
            yield from (
                Cell(place, row, column, text, first.file, first.sheet) for row, text in zip(rows.tolist(), texts)
            )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"[{self[0]!r}, and {len(self) - 1:,} more]"


def cells_of(tables: Tables, runs: Sequence[Run]) -> Sequence[Cell]:
    cells = ManyCells(tables, runs)
    return cells if len(cells) > MAX_LISTED else [*iter(cells)]


def one_of_each_table(cells: Sequence[Cell]) -> list[Cell]:
    """The first."""
    firsts: dict[int, Cell] = {}
    for cell in map(cells.__getitem__, cells.starts[:-1]) if isinstance(cells, ManyCells) else cells:
        firsts.setdefault(cell.table, cell)
    return [*firsts.values()]
