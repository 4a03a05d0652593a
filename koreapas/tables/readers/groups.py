"""Filling the cells that people leave blank to mean "as above", and no others."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from koreapas.tables.readers.lines import is_number, is_year

MAX_GROUP_COLUMNS = 5
MIN_BLANK_SHARE = 0.25  # with fewer, the blanks are likelier to be missing values


def fill_groups(rows: list[list[str]]) -> None:
    width = min(len(rows[0]), MAX_GROUP_COLUMNS + 1) if rows else 0
    for place in group_columns([[row[place] for row in rows] for place in range(width)]):
        for above, row in pairwise(rows):
            row[place] = row[place] or above[place]


def group_columns(columns: Sequence[Sequence[str]]) -> Iterator[int]:
    """Only leading columns can name groups, and only if a fuller column after them names the members."""
    starts = [False] * len(columns[0]) if columns else []  # where an outer group begins
    for place, cells in enumerate(columns[:-1]):
        if all(cells):
            if not _is_serial(cells) and 2 * len(set(cells)) > len(cells):
                return  # each row has its own name by now
            continue
        members = next((later for later in columns[place + 1 :] if all(later)), None)
        if members is None or not _names_groups(cells, starts) or not _names_members(members, cells):
            return
        # After a full column, a sparse one may well be remarks; groups show in members that recur.
        if place and all(columns[place - 1]) and len(set(members)) == len(members):
            return
        yield place
        starts = [bool(cell) for cell in cells]


def _is_serial(cells: Sequence[str]) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, start=1))


def _names_groups(cells: Sequence[str], starts: Sequence[bool]) -> bool:
    written = [(cell, start) for cell, start in zip(cells, starts) if cell]
    return (
        bool(cells[0])
        and cells.count("") > MIN_BLANK_SHARE * len(cells)
        and all(cell for cell, start in zip(cells, starts) if start)
        # Someone who writes a name twice running is not leaving repeats blank.
        and all(start or cell != before for (before, _), (cell, start) in pairwise(written))
        and all(is_year(cell) or not is_number(cell) for cell, _ in written)
    )


def _names_members(members: Sequence[str], groups: Sequence[str]) -> bool:
    if not all(map(is_number, members)) or all(map(is_year, members)):
        return True
    # Months or grades: numbers that count up within each group.
    return all(cell.isdecimal() and len(cell) < 4 for cell in members) and all(
        group or int(cell) == int(before) + 1 for (before, cell), group in zip(pairwise(members), groups[1:])
    )
