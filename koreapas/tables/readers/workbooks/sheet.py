"""One sheet as its file stores it, and the grid that its author sees."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from koreapas.tables.readers.grid import HEAD_ROWS, INDENT_WIDTH, INDENTED_COLUMNS, Grid, Merge, breaks_of, indents_of
from koreapas.tables.readers.workbooks.long_columns import long_columns
from koreapas.tables.readers.workbooks.number_formats import Shown, shown
from koreapas.tables.table import cell_text, column_letters
from koreapas.text import compose, tidy
from koreapas.values.texts import MANY

NAMED = 5  # rows or columns, in a warning
UNSAVED = "=?"  # in place of a formula with no saved value, whose own text is not known

Place = tuple[int, int]


@dataclass
class Sheet:
    name: str
    values: list[list[Any]]  # rows may be short; a Shown stands for a value that the file has already formatted
    merges: list[Merge] = field(default_factory=list)
    formats: dict[Place, str] = field(default_factory=dict)
    column_formats: dict[int, str] = field(default_factory=dict)  # of the cells that `formats` does not list
    indents: dict[Place, int] = field(default_factory=dict)  # in levels
    hidden_rows: set[int] = field(default_factory=set)  # by hand
    hidden_columns: set[int] = field(default_factory=set)
    folded_rows: set[int] = field(default_factory=set)  # by a filter, or in a collapsed group

    def put(self, row: int, column: int, value: Any) -> None:
        self.values += [[] for _ in range(row + 1 - len(self.values))]
        line = self.values[row]
        line += [""] * (column + 1 - len(line))
        line[column] = value

    def value(self, row: int, column: int) -> Any:
        return self.values[row][column] if row < len(self.values) and column < len(self.values[row]) else ""

    def grid(self) -> Grid:
        grid = Grid([], sheet=compose(self.name), is_sheet=True)
        for place, code in self.formats.items():
            if type(value := self.value(*place)) is not str:
                self.put(*place, shown(value, code))
        grid.merges = [visible for merge in self.merges if (visible := self._visible_part(merge))]
        grid.warnings = self._hide()
        grid.skipped_rows, grid.skipped_columns = self.hidden_rows, self.hidden_columns
        is_long = len(self.values) >= MANY and not self.hidden_rows
        if not (is_long and self._fill_columns(grid)):
            self._fill_rows(grid)
        return grid

    def _fill_rows(self, grid: Grid) -> None:
        for at, code in self.column_formats.items():
            for line in self.values:
                if at < len(line) and type(line[at]) not in (str, Shown):
                    line[at] = shown(line[at], code)
        self._add_spacing(grid, self.values)
        for row, line in enumerate(self.values):
            grid.rows.append(
                [tidy(cell) if type(cell) is str else _text(cell) for cell in line] if any(line) or 0 in line else []
            )
            grid.exact |= {(row, at): cell for at, cell in enumerate(line) if type(cell) is Shown and cell.exact}

    def _fill_columns(self, grid: Grid) -> bool:
        """Unless it is mostly empty, or its body has merged or indented cells."""
        widths = [*map(len, self.values)]
        if 2 * sum(widths) < len(widths) * max(widths) or any(merge.bottom > HEAD_ROWS for merge in grid.merges):
            return False
        columns = long_columns(self.values, self.column_formats)
        untidy = {row for column in columns for row in column.untidy_rows}
        self._add_spacing(
            grid, [self.values[row] if row in untidy else () for row in range(max(untidy, default=0) + 1)]
        )
        if not columns or any(row >= HEAD_ROWS for row, _ in grid.indents):
            return False
        grid.columns = [column.shown for column in columns]
        grid.exact_columns = {at: column.exact for at, column in enumerate(columns) if column.exact}
        return True

    def _add_spacing(self, grid: Grid, rows: Sequence[Sequence[Any]]) -> None:
        grid.indents, grid.breaks = indents_of(rows), breaks_of(rows)
        for place, level in self.indents.items():
            if place[1] < INDENTED_COLUMNS and type(value := self.value(*place)) is str and value:
                grid.indents[place] = grid.indents.get(place, 0) + INDENT_WIDTH * level

    def _visible_part(self, merge: Merge) -> Merge | None:
        """Its text is still seen if its first row or column is hidden."""
        top = next((row for row in range(merge.top, merge.bottom) if row not in self.hidden_rows), None)
        left = next((at for at in range(merge.left, merge.right) if at not in self.hidden_columns), None)
        if top is None or left is None:
            return None
        if (top, left) != merge[:2]:
            self.put(top, left, self.value(merge.top, merge.left))
            self.put(merge.top, merge.left, "")
        return merge._replace(top=top, left=left)

    def _hide(self) -> list[str]:
        """Empties what was hidden by hand, and says what was done."""
        filled = (
            [row for row, line in enumerate(self.values) if any(cell != "" for cell in line)]
            if self.hidden_rows or self.folded_rows
            else []
        )
        rows, folded = ([row + 1 for row in filled if row in some] for some in (self.hidden_rows, self.folded_rows))
        for row in rows:
            self.values[row - 1] = []
        columns = set()
        for line in self.values if self.hidden_columns else ():
            for at in (at for at, cell in enumerate(line) if at in self.hidden_columns and cell != ""):
                line[at] = ""
                columns.add(at)
        said: list[tuple[Sequence[object], str]] = [
            (rows, "hidden rows are left out ({}); unhide them to count them"),
            ([*map(column_letters, sorted(columns))], "hidden columns are left out ({}); unhide them to use them"),
            (folded, "rows that a filter or a collapsed group hides are counted ({})"),
        ]
        return [text.format(_listed(places)) for places, text in said if places]


def _text(cell: Any) -> str:
    if type(cell) is Shown:
        return cell.text
    return cell_text(cell) if type(cell) in (int, float) else shown(cell, "").text


def _listed(places: Sequence[object]) -> str:
    return ", ".join(map(str, places[:NAMED])) + (f" and {len(places) - NAMED:,} more" if len(places) > NAMED else "")
