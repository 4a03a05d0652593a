"""A grid's rows as lines of equal length, with merged cells filled and empty rows gone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from koreapas.errors import KoreapasError
from koreapas.tables.readers.grid import Grid
from koreapas.tables.readers.limits import check_size
from koreapas.values.column import MISSING

NUMBER = re.compile(r"[-+△▲▽▼−(]?[$₩]?\d[\d,]*(?:\.\d+)?\)? ?%?|\d+:\d\d(?::\d\d)?")
YEAR = re.compile(r"(?:19|20)\d\d(?:\.\d\d?)?")
SAMPLE_LINES = 30


@dataclass(slots=True)
class Line:
    number: int  # in the grid, from 0
    cells: list[str]
    own: list[str]  # as written: a merged range has its text only where it starts
    after_gap: bool  # an empty row came before it

    @property
    def texts(self) -> list[str]:
        return [text for text in self.own if text]

    @property
    def continues_a_merge(self) -> bool:
        """Its first filled cell reaches down from the line above."""
        return not next(own for own, cell in zip(self.own, self.cells) if cell)


def read_lines(grid: Grid) -> list[Line]:
    width = max(map(len, grid.rows), default=0)
    check_size(len(grid.rows), width)
    blank = [""] * width  # shared, so that a sheet with one far cell stays small
    own = [row if len(row) == width else row + blank[len(row) :] if any(row) else blank for row in grid.rows]
    filled = own
    if merges := [merge for merge in grid.merges if merge.top < len(own) and merge.left < width]:
        own, filled, copied = own.copy(), own.copy(), set()
        room = 2 * len(own) * width
        for top, left, bottom, right in merges:
            text, span = own[top][left], min(right, width) - left
            room -= (min(bottom, len(own)) - top) * span
            if room < 0:
                raise KoreapasError("its merged cells overlap each other; unmerge them and save it again")
            for row in range(top, min(bottom, len(own))):
                if row not in copied:
                    own[row], filled[row] = own[row].copy(), own[row].copy()
                    copied.add(row)
                own[row][left : left + span] = [""] * span
                filled[row][left : left + span] = [text] * span
            own[top][left] = text
    numbers = [number for number, row in enumerate(own) if row is not blank and any(row)]

    def is_after_gap(before: int, number: int) -> bool:
        above = next((row for row in range(number - 1, before, -1) if row not in grid.skipped_rows), None)
        return above is not None and not any(filled[above])

    in_file = grid.numbers or range(len(own))
    return [
        Line(in_file[number], filled[number], own[number], number > before + 1 and is_after_gap(before, number))
        for before, number in zip([len(own), *numbers], numbers)
    ]


def used_columns(lines: Sequence[Line]) -> list[int]:
    """Those in which some cell starts."""
    width = len(lines[0].own) if lines else 0
    return [column for column in range(width) if any(line.own[column] for line in lines)]


def is_number(text: str) -> bool:
    return bool(NUMBER.fullmatch(text))


def is_year(text: str) -> bool:
    return bool(YEAR.fullmatch(text))


def is_missing(text: str) -> bool:
    return text.lower() in MISSING or text in ("…", "–", "—", "－")


def names_numbers(line: Line, below: Sequence[Line], years: bool = True) -> bool:
    """It has words, or years if they may count, over most of the columns that hold numbers further down."""
    votes = []
    for column, text in enumerate(line.cells):
        cells = [cell for other in below[:SAMPLE_LINES] if not is_missing(cell := other.cells[column])]
        if not is_missing(text) and 2 * sum(map(is_number, cells)) > len(cells):
            votes.append(not is_number(text) or (years and is_year(text) and not all(map(is_year, cells))))
    return 2 * sum(votes) > len(votes)
