"""Rows of a text file that do not have the table's number of fields, because of a separator or a quote in a cell."""

import re
from collections.abc import Sequence
from itertools import combinations

from koreapas.errors import KoreapasError
from koreapas.tables.readers.lines import is_missing, is_number

MAX_EXTRA_FIELDS = 3  # beyond which no reading is sought
MAX_WIDTH = 60
SAMPLE_ROWS = 500

_THOUSANDS = re.compile(r"[-+△]?[$₩]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?\D{0,3}")


class Columns:
    """What the rows of the right length show of each column."""

    def __init__(self, rows: Sequence[Sequence[str]], separator: str) -> None:
        self.separator = separator
        self.cells = [
            [cell.strip() for cell in column if not is_missing(cell.strip())] for column in zip(*rows[:SAMPLE_ROWS])
        ]
        self.are_numbers = [bool(cells) and 10 * sum(map(is_number, cells)) >= 8 * len(cells) for cells in self.cells]
        self._seen, self._endings = (
            [{*cells} for cells in self.cells],
            [{cell[-1] for cell in cells} for cells in self.cells],
        )
        self._have_separators = [any(separator in cell for cell in cells) for cells in self.cells]

    def fit(self, row: Sequence[str]) -> bool:
        """It has numbers where the others have them, and only there."""
        return len(row) == len(self.cells) and all(
            is_missing(cell.strip())
            or is_number(cell.strip()) == is_numeric
            or (not is_numeric and any(map(is_number, own)))
            for cell, is_numeric, own in zip(row, self.are_numbers, self.cells)
        )

    def likeness(self, row: Sequence[str]) -> int:
        return sum(is_numeric and "," in cell for cell, is_numeric in zip(row, self.are_numbers)) + sum(
            2 * (cell in self._seen[at])
            + (cell[-1:] in self._endings[at])
            + 2 * (self.separator in cell and self._have_separators[at])
            for at, cell in enumerate(row)
            if not self.are_numbers[at]
        )

    def mended(self, row: Sequence[str], line: int) -> list[str]:
        """With some neighbouring fields joined again, if just one way of doing so is likeliest."""
        width, extra = len(self.cells), len(row) - len(self.cells)
        is_sought = extra <= MAX_EXTRA_FIELDS and width <= MAX_WIDTH // extra
        readings = {self._joined(row, cuts) for cuts in combinations(range(1, len(row)), extra)} if is_sought else set()
        ranked = sorted(((self.likeness(one), one) for one in readings if one and self.fit(one)), reverse=True)
        if not ranked and self.fit(row[:width]) and self.are_numbers[-1] and not any(map(is_number, row[width:])):
            return list(row)  # a remark after the last column
        if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
            raise KoreapasError(
                f"line {line:,} has {len(row)} fields where the table has {width}, and it is not clear which belong "
                f"together; put quotation marks around the cell that holds a {self.separator!r}"
            )
        return list(ranked[0][1])

    def _joined(self, row: Sequence[str], dropped: Sequence[int]) -> tuple[str, ...] | None:
        cells: list[list[str]] = []
        for at, field in enumerate(row):
            if at in dropped:
                cells[-1].append(field)
            else:
                cells.append([field])
        texts = tuple(map(self.separator.join, cells))
        for parts, text, is_numeric in zip(cells, texts, self.are_numbers):
            if len(parts) > 1 and (not all(parts) or (is_numeric and not _THOUSANDS.fullmatch(text))):
                return None
        return texts
