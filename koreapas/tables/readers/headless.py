"""Tables whose first line is already data, as in a box of labels and values or the rest of a broken table."""

import re
from collections.abc import Sequence

from koreapas.tables.readers.forms import count_form_lines, is_label, is_list_header
from koreapas.tables.readers.grid import Grid
from koreapas.tables.readers.lines import SAMPLE_LINES, Line, is_missing, is_number, is_year, read_lines
from koreapas.tables.readers.margins import count_title_lines

LONGEST_NAME = 40  # characters of a column's name

_DIGITS = re.compile(r"\d[\d,.]*")


def lacks_header(grid: Grid) -> bool:
    lines = read_lines(grid)
    lines = lines[count_title_lines(lines) :][:SAMPLE_LINES]
    if grid.header_marks or not lines:
        return False
    first, *below = lines
    if not below:
        return True
    if not first.cells[0] or is_list_header(first):
        return False
    return bool(count_form_lines(lines)) or _are_labelled_values(lines) or _is_like(first, below)


def is_pairs(grid: Grid) -> bool:
    """Of one that lacks a header: each line is a label and its value."""
    lines = read_lines(grid)
    return all(len(line.cells) == 2 and not is_number(line.cells[0]) for line in lines)


def _are_labelled_values(lines: Sequence[Line]) -> bool:
    """The first column of a list holds names, which do not end as labels do."""
    labels = sum(is_label(line.cells[0]) for line in lines[1:])
    return len(lines[0].cells) == 2 and not is_label(lines[0].cells[1]) and 2 * labels >= len(lines) - 1


def _is_like(first: Line, below: Sequence[Line]) -> bool:
    """Each column that can tell has a vote."""
    votes = []
    for column, text in enumerate(first.own):
        cells = [cell for line in below if not is_missing(cell := line.own[column])]
        if is_missing(text) or not cells:
            continue
        shapes = [_shape(cell) for cell in cells if _DIGITS.search(cell)]
        if 2 * len(shapes) > len(cells):
            is_period = is_year(text) and not all(map(is_year, cells))
            votes.append(_shape(text) in shapes and not is_period)
        elif text in cells or len(text) > LONGEST_NAME:
            votes.append(True)
    return 2 * sum(votes) > len(votes)


def _shape(text: str) -> str:
    """1,200명 and 35명 are alike."""
    return _DIGITS.sub("0", text).replace(" ", "")
