"""The several tables that one sheet may hold, side by side or one under another."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from koreapas.tables.readers.grid import Grid
from koreapas.tables.readers.headers import count_header_lines
from koreapas.tables.readers.lines import (
    SAMPLE_LINES,
    Line,
    is_missing,
    is_number,
    is_year,
    names_numbers,
    used_columns,
)
from koreapas.tables.readers.margins import MAX_MARGIN_LINES, count_title_lines


def blocks_of(grid: Grid, lines: list[Line]) -> Iterator[list[Line]]:
    for side in _side_by_side(grid, lines) if grid.is_sheet else [lines]:
        yield from _stacked(side)


def _side_by_side(grid: Grid, lines: list[Line]) -> Iterator[list[Line]]:
    """An empty column parts two tables if each has names and figures of its own. Otherwise it is only a margin."""
    sample = lines[: MAX_MARGIN_LINES + SAMPLE_LINES]
    columns = used_columns(sample[count_title_lines(sample) :])
    for left, right in pairwise(columns):
        gaps = [at for at in range(left + 1, right) if at not in grid.skipped_columns]
        if gaps and not any(line.cells[gaps[0]] for line in lines if len(line.texts) > 1):
            sides = [_cut(lines, range(right)), _cut(lines, range(right, len(lines[0].own)))]
            heads = [_head(side) for side in sides]
            is_folded = heads[0] and heads[0] == heads[1][: len(heads[0])]
            if all(map(_stands_alone, sides)) and not is_folded and _differ(*sides):
                yield sides[0]
                yield from _side_by_side(grid, sides[1])
                return
    yield lines


def _cut(lines: Sequence[Line], columns: range) -> list[Line]:
    def part(cells: list[str]) -> list[str]:
        return [cell if at in columns else "" for at, cell in enumerate(cells)]

    found, is_after_gap = list[Line](), False
    for line in lines:
        if any(own := part(line.own)):
            found.append(Line(line.number, part(line.cells), own, line.after_gap or (is_after_gap and bool(found))))
        is_after_gap = not any(own)
    return found


def _head(lines: Sequence[Line]) -> list[str]:
    return lines[count_title_lines(lines)].texts if lines else []


def _stands_alone(lines: Sequence[Line]) -> bool:
    return len(used_columns(lines)) > 1 and len(lines) - _first_body_line(lines) > 1


def _differ(left: Sequence[Line], right: Sequence[Line]) -> bool:
    """The right one begins with names, and has other rows than the left, or figures as that has."""
    bodies = [side[_first_body_line(side) :] for side in (left, right)]
    first = used_columns(bodies[1])[0]
    names = [line.cells[first] for line in bodies[1]]
    if not all(names) or not all(is_year(name) or not is_number(name) for name in names):
        return False
    have_figures = all(2 * sum(any(map(is_number, line.texts[1:])) for line in body) > len(body) for body in bodies)
    has_other_rows = [line.number for line in bodies[0]] != [line.number for line in bodies[1]]
    return has_other_rows or (have_figures and len({*names}) == len(names))


def _stacked(lines: list[Line]) -> Iterator[list[Line]]:
    start, body = 0, _first_body_line(lines)
    for place, line in enumerate(lines):
        if place > body and _may_begin(line, lines[place - 1]):
            following = lines[place : place + SAMPLE_LINES]
            titles = count_title_lines(following)
            if _begins(following, titles, lines[start:body], lines[max(body, place - SAMPLE_LINES) : place]):
                # Of several loose lines, those after the last gap are the new title, and the rest the old notes.
                cut = place + max((at for at in range(titles) if following[at].after_gap), default=0)
                yield lines[start:cut]
                start, body = cut, cut + _first_body_line(lines[cut : cut + MAX_MARGIN_LINES + SAMPLE_LINES])
    yield lines[start:]


def _may_begin(line: Line, above: Line) -> bool:
    """It has no figure, where the line above has one or is set off. This is all that most rows are looked at for."""
    if any(text[-1:].isdecimal() and is_number(text) and not is_year(text) for text in reversed(line.own)):
        return line.after_gap and len(line.texts) <= 2
    return line.after_gap or any(text[-1:].isdecimal() and is_number(text) for text in above.own)


def _begins(following: Sequence[Line], titles: int, head: Sequence[Line], above: Sequence[Line]) -> bool:
    header, *below = following[titles:]
    if len(below) < 2 or len(header.texts) < 2:
        return False
    if any(header.cells == earlier.cells for earlier in head):  # on a new page, unless it has a title of its own
        return any(all(title.cells != earlier.cells for earlier in head) for title in following[:titles])
    is_after_gap = any(line.after_gap for line in following[: titles + 1])
    has_own_figures = names_numbers(header, below[:3], years=titles > 0)
    if is_after_gap and has_own_figures:
        return True
    columns = [
        at for at in used_columns(above) if 10 * sum(is_number(line.cells[at]) for line in above) >= 8 * len(above)
    ]
    are_words = [not is_missing(header.cells[at]) and not any(map(str.isdecimal, header.cells[at])) for at in columns]
    if not is_after_gap:
        return has_own_figures and all(are_words) and len({header.cells[at] for at in columns}) > (not titles)
    # A table of words, under one of figures.
    return (
        bool(columns) and all(are_words) and not any(is_number(line.cells[at]) for line in below[:3] for at in columns)
    )


def _first_body_line(lines: Sequence[Line]) -> int:
    titles = count_title_lines(lines)
    sample = lines[titles : titles + 2 * SAMPLE_LINES]
    return titles + count_header_lines(sample, used_columns(sample), frozenset())
