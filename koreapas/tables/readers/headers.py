"""How many lines a header has, and the one name that they give each column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from koreapas.tables.readers.lines import SAMPLE_LINES, Line, is_number, is_year, names_numbers
from koreapas.values.periods import Grain, Period, read_period
from koreapas.values.units import UNIT

MAX_GUESSED_LINES = 4
_ALSO_NAMES = ("년", "일", "시간", "분", "초", "세대", "가구", "도")  # as often a column's name as its unit

_BRACKETED_WORD = re.compile(r"\([^()\d]{1,10}\)")
_UNNAMED = re.compile(r"Unnamed: \d+")
_BARE_UNIT = re.compile(UNIT)


def unmangled(lines: list[Line]) -> list[Line]:
    """pandas takes the first line of a nested header for all of it, and writes 2021, 2021.1 for a year's columns."""
    if len(lines) < 3 or not any(text.endswith(".1") or text.startswith("Unnamed: ") for text in lines[0].texts):
        return lines
    top, second, *body = lines
    names, seen = [], Counter[str]()
    for text in top.cells:
        name, _, count = text.rpartition(".")
        names.append("" if _UNNAMED.fullmatch(text) else name if seen[name] and count == str(seen[name]) else text)
        seen[names[-1]] += bool(names[-1])
    is_indexed = not names[0] and second.cells[0] == "0"
    lower = [""] * is_indexed + second.cells[is_indexed:]
    if names == top.cells or any(map(is_number, lower)) or not names_numbers(second, body):
        return lines
    return [replace(top, cells=names, own=names), replace(second, cells=lower, own=lower), *body]


def count_header_lines(lines: Sequence[Line], columns: Sequence[int], marks: frozenset[int]) -> int:
    marked = next((place for place, line in enumerate(lines) if line.number not in marks), 0)
    # A line that is one cell wide is a section's name, even if it is set as a header.
    while marked > 1 and len(lines[marked - 1].texts) == 1 and not lines[marked - 1].continues_a_merge:
        marked -= 1
    if marked:
        return marked
    count = 1
    while count < min(MAX_GUESSED_LINES, len(lines) - 1) and _extends_header(
        lines[: count + SAMPLE_LINES], count, columns
    ):
        count += 1
    return count


def _extends_header(lines: Sequence[Line], count: int, columns: Sequence[int]) -> bool:
    above, line, below = lines[count - 1], lines[count], lines[count + 1 :]
    if _gives_units(line, columns[0]):
        return True
    if _names_the_keys(lines[: count + 2], columns):
        return True
    key, others = line.cells[columns[0]], [line.cells[column] for column in columns[1:]]
    repeats_corner = key == above.cells[columns[0]] != "" and line.cells != above.cells  # as KOSIS does on each level
    if repeats_corner and not any(map(is_number, others)) and names_numbers(line, below):
        return True
    names = join_header(lines[:count], columns)
    # The columns that the lines so far do not tell from their neighbours.
    unnamed = [column for column, (left, name) in zip(columns[1:], pairwise(names)) if not name or name == left]
    texts = [line.cells[column] for column in unnamed if line.cells[column]]
    if not texts:
        return False
    if line.continues_a_merge or line.cells[columns[0]] == above.cells[columns[0]] != "":
        return True
    if not line.cells[columns[0]] and all(is_year(text) or not is_number(text) for text in texts):
        return True
    return names_numbers(line, below)


def _names_the_keys(lines: Sequence[Line], columns: Sequence[int]) -> bool:
    """A pivot table from pandas names its key columns on a line of their own, under the names of its figures."""
    if len(lines) < 3:
        return False
    *header, line, below = lines
    keys = list(takewhile(lambda column: line.cells[column], columns))
    figures = columns[len(keys) :]
    is_alone = len(keys) > 1 and len(line.texts) == len(keys) and not any(map(is_number, line.texts))
    is_unnamed = not any(above.cells[columns[0]] for above in header)
    return is_alone and is_unnamed and any(is_number(below.cells[column]) for column in figures)


def _gives_units(line: Line, key_column: int) -> bool:
    if all(_BRACKETED_WORD.fullmatch(text) for text in line.texts):
        return True
    return not line.cells[key_column] and all(text == "-" or _BARE_UNIT.fullmatch(text) for text in line.texts)


def join_header(lines: Sequence[Line], columns: Sequence[int]) -> list[str]:
    return [" ".join(path) for path in header_paths(lines, columns)]


def header_paths(lines: Sequence[Line], columns: Sequence[int]) -> list[tuple[str, ...]]:
    levels = [[line.cells[column] for column in columns] for line in lines]
    keys = len(list(takewhile(bool, levels[-1]))) if levels else 0
    if 1 < keys < len(columns) - 1 and not any(levels[-1][keys:]) and not any(level[0] for level in levels[:-1]):
        # Above a pivot table's last key stands the name of what its columns are, which is not that key's.
        levels[:-1] = [["" if key else name for key, name in zip(levels[-1], level)] for level in levels[:-1]]
    # With no merge on record, an upper name also covers the blanks to its right, within its own group.
    for depth, level in enumerate(levels[:-1]):
        for place in range(1, len(columns)):
            same_group = all(upper[place] == upper[place - 1] for upper in levels[:depth])
            lower = levels[depth + 1 :]
            left_is_divided = any(names[place - 1] not in ("", level[place - 1]) for names in lower)
            if not level[place] and same_group and left_is_divided and any(names[place] for names in lower):
                level[place] = level[place - 1]
    return [_path([level[place] for level in levels if level[place]]) for place in range(len(columns))]


def _path(names: list[str]) -> tuple[str, ...]:
    """남 over 남 인구수 is 남 인구수, and 인구 over 명 is 인구 (명)."""
    if len(names) > 1 and names[-1] == "-":
        names = names[:-1]
    elif len(names) > 1 and names[-1] != names[-2] and _BARE_UNIT.fullmatch(names[-1]) and names[-1] not in _ALSO_NAMES:
        names = [*names[:-1], f"({names[-1]})"]
    return tuple(name for name, lower in pairwise([*names, ""]) if not f"{lower} ".startswith(f"{name} "))


def with_years(paths: Sequence[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """In 24.1월, 2월, 3월 the year is written once."""
    last: Period | None = None
    for path in paths:
        period = read_period(path[0]) if len(path) == 1 else None
        if period and last and not period.has_year and (own := period.in_year(last.moment.year)):
            last = own if own.start > last.start else period.in_year(last.moment.year + 1)
            yield (str(last.moment.year), *path) if last else path
        else:
            last = period if period and period.has_year and period.grain != Grain.YEAR else None
            yield path
