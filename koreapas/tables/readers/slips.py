"""An invoice, a quotation or a pay slip, drawn on a sheet: labels and values scattered around one small table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from koreapas.tables.readers.forms import Pair
from koreapas.tables.readers.lines import Line, is_number
from koreapas.tables.table import Source, Table

MAX_LINES, MAX_HEAD_LINES = 120, 25
MIN_PAIRS, MIN_COLUMNS = 3, 4

_PARTIES = (
    "공급자",
    "공급받는자",
    "수신",
    "발신",
    "수요자",
    "임대인",
    "임차인",
    "매도인",
    "매수인",
    "신청인",
    "대리인",
)
_ALSO_LABELS = ("인수자", "납품자", "소계", "합계", "부가세", "세액", "사업장", "등록번호")


class _Cell(NamedTuple):
    text: str
    row: int
    column: int

    @property
    def word(self) -> str:
        return self.text.replace(" ", "")

    @property
    def is_label(self) -> bool:
        return self.word in _ALSO_LABELS or bool(Pair(self.word, "", 0, 0).ending and len(self.word) > 1)


def _cells(line: Line) -> list[_Cell]:
    return [_Cell(text, line.number, column) for column, text in enumerate(line.own) if text]


def _heads_items(line: Line, below: Line) -> bool:
    heads, figures = _cells(line), [one for one in _cells(below) if is_number(one.text)]
    are_words = len(heads) >= MIN_COLUMNS and not any(map(str.isdecimal, "".join(line.texts)))
    return are_words and len(figures) > 1 and all(line.own[one.column] for one in figures)


def slip_tables(lines: Sequence[Line], title: str, source: Source) -> list[Table]:
    """Its form and its items; or nothing, if it is no such sheet."""
    above = pairwise(lines[:MAX_HEAD_LINES]) if len(lines) <= MAX_LINES else ()
    start = next((at for at, pair in enumerate(above) if _heads_items(*pair)), 0)
    if len([*_pairs(lines[:start])]) < MIN_PAIRS:
        return []
    columns = [one.column for one in _cells(lines[start])]
    body = [*takewhile(lambda line: _is_an_item(line, columns), lines[start + 1 :])]
    rest = takewhile(lambda line: line.own != lines[0].own, lines[start + 1 + len(body) :])  # up to its second copy
    pairs = [*{(one.label, one.value): one for one in [*_pairs([*lines[:start], *rest])][::-1]}.values()][::-1]
    moved = {(0, at): (pair.row, pair.column) for at, pair in enumerate(pairs)}
    of_form = replace(source, rows=[pairs[0].row], columns=[one.column for one in pairs], moved=moved, is_form=True)
    filled = [line for line in body if any(line.own[column] not in ("", "0") for column in columns)]
    of_items = replace(source, rows=[line.number for line in filled], columns=columns)
    header, *rows = ([line.own[column] for column in columns] for line in (lines[start], *filled))
    form = Table([one.label for one in pairs], [[one.value for one in pairs]], title, of_form)
    return [form, Table(header, rows, title, of_items)]


def _is_an_item(line: Line, columns: Sequence[int]) -> bool:
    cells = [one for one in _cells(line) if one.column >= columns[0]]
    return all(one.column in columns for one in cells) and not any(one.word in _ALSO_LABELS for one in cells)


def _pairs(lines: Sequence[Line]) -> Iterator[Pair]:
    """A label is of the nearest party that is named above it or to its left."""
    parties: dict[int, str] = {}
    for cells in map(_cells, lines):
        parties |= {one.column: one.word for one in cells if one.word in _PARTIES}
        for label, value, after in zip(cells, cells[1:], [*cells[2:], None]):
            is_in_boxes = len(value.text) == 1 and after is not None and len(after.text) == 1  # a digit in each
            if label.is_label and not (
                value.is_label or value.word in _PARTIES or is_in_boxes or label.word in _PARTIES
            ):
                party = max((column for column in parties if column <= label.column), default=None)
                is_of_a_party = party is not None and not label.word.endswith(("계", "액", "세", "일", "시", "자"))
                name = f"{parties[party]} {label.word}" if party is not None and is_of_a_party else label.word
                yield Pair(name, value.text, value.row, value.column)
