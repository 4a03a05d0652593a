"""Tables that were laid out for the eye, put into rows and columns that a query can use."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from koreapas.tables.readers.lines import SAMPLE_LINES, is_missing, is_number
from koreapas.tables.table import Table
from koreapas.values.texts import Texts

MIN_SAME = 0.7  # of the rows, in which two columns under one name must agree to be one
BRACKETED = "괄호 안"

_DITTO_MARKS = {"〃", '"', "″", "”", "''", "同上", "上同", "위와 같음", "위와 동일"}
_SHARES = ("비중", "구성비", "비율", "점유율")
_TOWN = re.compile(r".+[동읍면]")
_FIGURE = r"[-+△▲▽▼−]? ?\d[\d,]*(?:\.\d+)?%?p?"
_IN_BRACKETS = re.compile(rf"\( ?({_FIGURE}|-) ?\)")
_WITH_RATE = re.compile(rf"({_FIGURE}|-) ?\( ?({_FIGURE}|-) ?\)")
_TWO_NAMES = re.compile(r"(.+?) ?\(([^()]*(?:[율률]|비중|구성비|대비|증감)[^()]*|%)\)(.*)")
_BRACKETS_EXPLAINED = re.compile(
    r"(?:\( *\) ?(?:안|내)?|괄호 ?(?:안|내)?)(?:의 ?\S+?)? ?[은는] ?(.{2,20}?)(?:임|이다|을 나타냄)?\.?(?:$|,)"
)

Cell = tuple[str, int, int]  # its text, and the row and column that it had


def reshaped(table: Table) -> Table:
    for step in (_without_copied_columns, _unfolded, _with_dittos, _with_rates_apart, _with_plain_brackets):
        table = step(table) if table.rows else table
    return table


def _cells(table: Table) -> list[list[Cell]]:
    return [[(text, row, at) for at, text in enumerate(line)] for row, line in enumerate(table.rows)]


def _rebuilt(table: Table, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Table:
    """Each cell keeps its place in the file."""
    assert table.source is not None
    places = [[table.place_in_file(row, at) for _, row, at in line] for line in rows]
    lines, columns = [line[0][0] for line in places], [column for _, column in places[0]]
    moved = {
        (row, at): own
        for row, line in enumerate(places)
        for at, own in enumerate(line)
        if own != (lines[row], columns[at])
    }
    source = replace(table.source, rows=lines, columns=columns, moved=moved)
    return Table(list(header), [[cell[0] for cell in line] for line in rows], table.title, source)


def _without_copied_columns(table: Table) -> Table:
    """A document's grid has a column for every rule in any row, so one merged cell may fill several."""
    if not table.source or not table.source.merged:
        return table
    groups = [[at for at, _ in same] for _, same in groupby(enumerate(table.header), key=lambda item: item[1])]

    def is_one(places: list[int]) -> bool:
        texts = [{row[at] for at in places} - {""} for row in table.rows]
        mixed = [own for own in texts if len(own) > 1]
        return len(mixed) <= (1 - MIN_SAME) * len(texts) and not any(all(map(is_number, own)) for own in mixed)

    groups = [
        part for group in groups for part in ([group] if len(group) == 1 or is_one(group) else [[at] for at in group])
    ]
    if len(groups) == len(table.header):
        return table
    rows = [
        [(" ".join(dict.fromkeys(filter(None, (line[at] for at in group)))), row, group[0]) for group in groups]
        for row, line in enumerate(table.rows)
    ]
    return _rebuilt(table, [table.header[group[0]] for group in groups], rows)


def _unfolded(table: Table) -> Table:
    """A long list that is printed in blocks side by side, each under the same header."""
    names = [name.replace(" ", "") for name in table.header]
    width = next((size for size in range(2, len(names) // 2 + 1) if names == names[:size] * (len(names) // size)), 0)
    if not width or not all(names) or len({*names[:width]}) < width:
        return table
    blocks = [[line[start : start + width] for line in _cells(table)] for start in range(0, len(names), width)]
    keys = [{line[0][0] for line in block} - {""} for block in blocks]
    if keys[0] == keys[1]:  # the same things, measured twice
        return table
    return _rebuilt(
        table, table.header[:width], [line for block in blocks for line in block if any(one[0] for one in line)]
    )


def may_be_reshaped(column: Texts) -> bool:
    """By what stands anywhere in it, and not only in the first rows."""
    if column.matching(f"^(?:{_IN_BRACKETS.pattern}|{_WITH_RATE.pattern})$").any():
        return True
    has_marks = column.matching(f"^(?:상동|{'|'.join(_DITTO_MARKS)})$").any()
    return bool(has_marks and _ditto_marks(set(column.distinct), column[0]))


def _ditto_marks(cells: set[str], first: str) -> set[str]:
    # Among the names of towns, 상동 is one of them.
    is_of_towns = "상동" in cells and 2 * sum(map(bool, map(_TOWN.fullmatch, cells - {"상동"}))) >= len(cells) - 1
    return cells & (_DITTO_MARKS if is_of_towns or first == "상동" else _DITTO_MARKS | {"상동"})


def _with_dittos(table: Table) -> Table:
    for at in range(len(table.header)):
        marks = _ditto_marks({row[at] for row in table.rows}, table.rows[0][at])
        for above, row in zip(table.rows, table.rows[1:]) if marks else ():
            row[at] = above[at] if row[at] in marks else row[at]
    return table


def _with_rates_apart(table: Table) -> Table:
    """92.7 with (0.9) beside it or beneath it is two figures, and the second gets a column of its own."""
    named_twice = {at for at, name in enumerate(table.header) if _TWO_NAMES.fullmatch(name)}
    has_bare_rates = any(_is_of_rates(row, named_twice) for row in table.rows[:SAMPLE_LINES])
    if not has_bare_rates and "(" not in "".join(cell for row in table.rows[:SAMPLE_LINES] for cell in row):
        return table
    rows = _with_rates_beside(
        [
            [(cell[0] and f"({cell[0]})", *cell[1:]) for cell in line] if _is_of_rates(row, named_twice) else line
            for row, line in zip(table.rows, _cells(table))
        ]
    )
    filled = [[line[at][0] for line in rows if not is_missing(line[at][0])] for at in range(len(table.header))]
    double = {
        at
        for at, cells in enumerate(filled)
        if 2 * sum(bool(_WITH_RATE.fullmatch(cell)) for cell in cells) > len(cells)
    }
    if not double:
        return table
    explained = _BRACKETS_EXPLAINED.search(", ".join([table.title, *(table.source.notes if table.source else ())]))
    names = {at: _names(table.header[at], explained[1] if explained else BRACKETED) for at in double}

    def part(cell: Cell, number: int) -> Cell:
        found = _WITH_RATE.fullmatch(cell[0]) if cell[2] in double else None
        return (found[number] if found else cell[0] if number == 1 else "", *cell[1:])

    header = [
        *(names[at][0] if at in double else name for at, name in enumerate(table.header)),
        *(names[at][1] for at in sorted(double)),
    ]
    return _rebuilt(
        table,
        header,
        [[*(part(cell, 1) for cell in line), *(part(line[at], 2) for at in sorted(double))] for line in rows],
    )


def _is_of_rates(row: Sequence[str], named_twice: set[int]) -> bool:
    """Under 득표수 (득표율), every other row holds the rates alone, with no brackets."""
    filled = {at for at, cell in enumerate(row) if cell} if not row[0] else set()
    return bool(filled) and filled <= named_twice and all(is_number(row[at]) and "(" not in row[at] for at in filled)


def _names(name: str, usual: str) -> tuple[str, str]:
    if not (found := _TWO_NAMES.fullmatch(name)):
        return name, f"{name} {usual}"
    return f"{found[1]}{found[3]}", f"{found[1]} {'비율(%)' if found[2] == '%' else found[2]}{found[3]}"


def _with_rates_beside(rows: list[list[Cell]]) -> list[list[Cell]]:
    """A row of figures in brackets, with no name of its own, belongs to the row above."""
    joined: list[list[Cell]] = []
    for line in rows:
        pairs = [(upper[0], lower[0]) for upper, lower in zip(joined[-1], line)] if joined else []
        are_rates = [
            is_number(upper) and "(" not in upper and bool(_IN_BRACKETS.fullmatch(lower)) for upper, lower in pairs
        ]
        if any(are_rates) and all(
            is_rate or lower == upper or is_missing(lower) for is_rate, (upper, lower) in zip(are_rates, pairs)
        ):
            joined[-1] = [
                (f"{cell[0]} {lower}" if is_rate else cell[0], *cell[1:])
                for cell, is_rate, (_, lower) in zip(joined[-1], are_rates, pairs)
            ]
        else:
            joined.append(line)
    # One such pair in a ledger is an entry and its reversal.
    return joined if 3 * (len(rows) - len(joined)) >= len(rows) else rows


def _with_plain_brackets(table: Table) -> Table:
    """(7.2) is -7.2 in accounts. Beside (△9.0), or as a rate, it is only set in brackets."""
    if not table.source or "(" not in "".join(cell for row in table.rows[:SAMPLE_LINES] for cell in row):
        return table
    bracketed = [
        (cell, found[1])
        for line in _cells(table)
        for cell in line
        if cell[0][:1] == "(" and (found := _IN_BRACKETS.fullmatch(cell[0]))
    ]
    has_signs = any(not figure[0].isdecimal() and len(figure) > 1 for _, figure in bracketed)
    exact = {
        table.place_in_file(row, at): (text, figure)
        for (text, row, at), figure in bracketed
        if has_signs or (table.rows[row][0].strip("()") in _SHARES)
    }
    table.source = replace(table.source, exact={**exact, **table.source.exact})
    return table
