"""Deciding what a column holds, and reading its cells as that."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from koreapas.tables.column import Column, Kind
from koreapas.tables.header_paths import first_term_year
from koreapas.tables.numbers import NO_READING, number_column
from koreapas.tables.readers.limits import MAX_COLUMNS
from koreapas.tables.table import Table
from koreapas.tables.times import read_times, time_column
from koreapas.tables.totals.names import is_total_name
from koreapas.values.column import MISSING
from koreapas.values.figures import is_broken_figure, is_phone_number, read_figure
from koreapas.values.folding import fold, split_camel_case
from koreapas.values.texts import Texts
from koreapas.values.truth import read_truth

MAX_QUOTED = 60  # characters of a cell, in a message
SAMPLE_SIZE = 400  # distinct texts that decide a column's kind
MIN_CODE_SHARE = 0.7

_UNSAVED = "is a formula with no saved value; open the file in a spreadsheet and save it again"
_CODE_HEADER = re.compile(
    r"(?:코드|번호|연번|순번|학번|사번|(?:^|대표|휴대)전화|연락처|팩스"
    r"|(?<![a-z])(?:id|no(?![23])|code|zip|phone|tel|fax))\.?(?: ?\(.*\)|[_ ]?\d)?$"
)
_PADDED = re.compile(r"0\d+[가-힣]?")
_AMOUNT = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+|0\.\d+")  # under 휴대전화 it counts them, and under NO it is a gas
_NUMBERED_NAME = re.compile(r"제? ?\d+ ?(?:번|호|호선|호점|호기|동|반|차|회차|학년|구역|급)")
_LABEL = re.compile(r"[1-9]0대.*|\d+세 ?(?:이상|이하|미만)|\d+(?:일장|인 ?(?:가구|실)|교대|종|등급)")
_DECIMAL_COMMA = r"(?m)^-?(?:0,\d+|[\d.]+,(?:\d\d?|\d{4,})|\d+\.\d{3},\d+)(?: ?[%€a-z]+)?$"
_CONTINENTAL = re.compile(r"-?(?:\d{1,3}(?:\.\d{3})+|\d+)(?:,\d+)?(?: ?[%€a-z]+)?")
_OF_CLOCKS = re.compile(r"hhmm|시각|(?:시작|종료|마감|출발|도착|진료|개장|폐장) ?시간")
_BARE_CLOCK = re.compile(r"0|[0-2]?\d[0-5][059]")
_DIGIT = re.compile(r"\d")


def type_column(table: Table, place: int, name: str) -> Column:
    shown = table.texts(place)
    cells = _with_decimal_points(_without_labels(table.exact_texts(place, shown), table.header[place]))
    column = _typed(table, place, name, cells)
    if cells is not shown and cells != shown:
        is_number = column.kind == Kind.NUMBER
        column = column.changed(texts=shown.lazy_array, cells=shown) if is_number else _typed(table, place, name, shown)
    if column.kind == Kind.NUMBER and (ranges := table.merged_ranges(place)):
        column = column.changed(origins=np.array([row * MAX_COLUMNS + at for row, at in ranges]))
    return column


def _without_labels(cells: Texts, header: str) -> Texts:
    """What was copied from a page says 리뷰 4,540 under 리뷰수."""
    label, _, rest = cells[0].partition(" ")
    is_labelled = len(label) > 1 and label in header and read_figure(rest) is not None
    if is_labelled and all(text.startswith(f"{label} ") for text in cells.distinct if text):
        return cells.rewritten([text[len(label) + 1 :] for text in cells.distinct])
    return cells


def _with_decimal_points(cells: Texts) -> Texts:
    """Where 0,750 or 1,5 shows that a column's comma is its decimal mark, and no cell shows otherwise."""
    if not (is_telling := cells.matching(_DECIMAL_COMMA)).any():
        return cells
    figures = cells.found(r"\d")
    if not all(map(_CONTINENTAL.fullmatch, figures.values())):
        return cells
    # One 1,50 among 1,200 and 3,400 is a slip; 0,750 cannot be.
    is_plain = cells.text(int(is_telling.argmax())).lstrip("-").startswith("0,")
    if is_telling[cells.codes].sum() == 1 and not is_plain and cells.rows_matching(r"\d,").sum() > 1:
        return cells
    return cells.with_changes({at: text.replace(".", "").replace(",", ".") for at, text in figures.items()})


def _typed(table: Table, place: int, name: str, cells: Texts) -> Column:
    header = fold(split_camel_case(table.header[place]))
    spread = cells.texts_at(np.arange(0, cells.count, cells.count // SAMPLE_SIZE + 1))
    sample = [text for text in spread if fold(text) not in MISSING and not is_total_name(text)]

    def fault(wanted: str) -> Callable[[int], str]:
        def cause(row: int) -> str:
            why = _UNSAVED if cells[row].startswith("=") else wanted
            return f"{cells[row][:MAX_QUOTED]!r} at {table.address(row, place)}, under {name}, {why}"

        return cause

    if _holds_truths([text for text in spread if fold(text) not in ("", "-")]):
        return _truth_column(name, cells)
    if times := read_times(header, cells, sample, place < 2, table.source.date_order if table.source else ""):
        column = time_column(name, times, cells, first_term_year(table.title))
        return _with_faults(column, cells, fault(times.doubt or "is not a date"))
    if _holds_bare_clocks(header, sample):
        clocks = [f"{one.zfill(4)[:2]}:{one.zfill(4)[2:]}" if one.isdecimal() else one for one in cells.distinct]
        column = number_column(table, place, name, cells.rewritten(clocks)).changed(texts=cells.array, cells=cells)
        return _with_faults(column, cells, fault("cannot be read as a number"))
    if _holds_codes(header, sample):
        return Column.of_texts(name, cells, Kind.CODE)
    if not _holds_figures(sample, cells):
        return Column.of_texts(name, cells)
    return _with_faults(number_column(table, place, name, cells), cells, fault("cannot be read as a number"))


def _holds_truths(filled: Sequence[str]) -> bool:
    truths = set(map(read_truth, filled[:10]))
    is_marked = truths == {True} and not {"o", "v"} & set(map(fold, filled))  # O alone may be a blood type
    return len(filled) < 10 and (truths == {True, False} or is_marked or set(filled) == {"N"})


def _truth_column(name: str, cells: Texts) -> Column:
    """Where only yes is ever marked, a blank is no."""
    truths = [*map(read_truth, cells.distinct)]
    blank = np.nan if False in truths else 0
    values = np.array([blank if truth is None else truth for truth in truths], dtype=float)
    return Column(name, Kind.YES_NO, values[cells.codes], texts=cells.array, cells=cells)


def _holds_bare_clocks(header: str, sample: Sequence[str]) -> bool:
    """0900 and 1830, under a header of times of day."""
    is_shown = "hhmm" in header or any(len(text) == 4 for text in sample)
    return bool(is_shown and sample and _OF_CLOCKS.search(header)) and all(map(_BARE_CLOCK.fullmatch, sample))


def _holds_codes(header: str, sample: Sequence[str]) -> bool:
    """They are made of digits, and are no amounts."""
    if not sample:
        return False
    if _CODE_HEADER.search(header):
        return any(map(_DIGIT.search, sample)) and not any(map(_AMOUNT.fullmatch, sample))
    named = sum(bool(is_phone_number(text) or _NUMBERED_NAME.fullmatch(text)) for text in sample)
    if named and all(_NUMBERED_NAME.fullmatch(text) or not _DIGIT.search(text) for text in sample):
        return 2 * named >= len(sample)  # 1호선 and 2호선 beside 경전철
    padded = [text for text in sample if _PADDED.fullmatch(text) and text.strip("0")]
    return named >= MIN_CODE_SHARE * len(sample) or (bool(padded) and all(text[0].isdecimal() for text in sample))


def _holds_figures(sample: Sequence[str], cells: Texts) -> bool:
    if not sample:
        return bool(cells.places_of(["-"]))  # all its figures are missing
    if not any(map(_DIGIT.search, sample)):  # 무료 is 0 only beside prices
        return all(map(is_broken_figure, sample))
    unread = [text for text in sample if read_figure(text) is None and not is_broken_figure(text)]
    figures, words = len(sample) - len(unread), sum(not _DIGIT.search(text) for text in unread)
    if 3 * words >= len(sample) and all(_LABEL.fullmatch(text) for text in sample if _DIGIT.search(text)):
        return False  # 20대 and 30대 beside 남성 and 여성, or 5일장 beside 상설
    others_with_digits = sum(bool(_DIGIT.search(text)) for text in sample) - figures
    return 2 * figures >= len(sample) and figures > 2 * others_with_digits


def _with_faults(column: Column, cells: Texts, fault: Callable[[int], str]) -> Column:
    """A word says that there is no value. Digits that cannot be read stand for one."""
    codes = cells.codes
    broken = [code for code in set(codes[~column.known].tolist()) if _stands_for_a_value(cells.text(code))]
    if not broken:
        return column
    faults = np.full(len(codes), None, dtype=object)
    for row in np.flatnonzero(np.isin(codes, broken)).tolist():
        faults[row] = fault(row)
    return column.changed(faults=faults)


def _stands_for_a_value(text: str) -> bool:
    return is_broken_figure(text) or bool(
        _DIGIT.search(text) and not (is_total_name(text) or NO_READING.fullmatch(text))
    )
