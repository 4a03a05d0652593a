"""Deciding what a column holds, and reading its cells as that."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from koreapas.tables.column import Column, Kind, settled
from koreapas.tables.header_paths import first_term_year
from koreapas.tables.readers.limits import MAX_COLUMNS
from koreapas.tables.stated_units import has_row_units, header_unit, row_unit, table_unit
from koreapas.tables.table import Table
from koreapas.tables.times import read_times, time_column
from koreapas.tables.totals.names import is_total_name
from koreapas.values.column import MISSING, distinct_texts
from koreapas.values.figures import Figure, is_broken_figure, is_phone_number, read_figure
from koreapas.values.folding import fold, split_camel_case
from koreapas.values.truth import read_truth
from koreapas.values.units import CLOCK, Unit, stated_unit

MAX_QUOTED = 60  # characters of a cell, in a message
SAMPLE_SIZE = 400  # distinct texts that decide a column's kind
MIN_CODE_SHARE = 0.7
SMALL_COUNT = 3  # a column of counts that comes as low as this, and never to 0, prints 0 as a dash

_UNSAVED = "is a formula with no saved value; open the file in a spreadsheet and save it again"
_CODE_HEADER = re.compile(
    r"(?:코드|번호|연번|순번|학번|사번|(?:^|대표|휴대)전화|연락처|팩스"
    r"|(?<![a-z])(?:id|no(?![23])|code|zip|phone|tel|fax))\.?(?: ?\(.*\)|[_ ]?\d)?$"
)
_PADDED = re.compile(r"0\d+[가-힣]?")
_AMOUNT = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+|0\.\d+")  # under 휴대전화 it counts them, and under NO it is a gas
_NUMBERED_NAME = re.compile(r"제? ?\d+ ?(?:번|호|호선|호점|호기|동|반|차|회차|학년|구역|급)")
_LABEL = re.compile(r"[1-9]0대.*|\d+세 ?(?:이상|이하|미만)|\d+(?:일장|인 ?(?:가구|실)|교대|종|등급)")
_DECIMAL_COMMA = re.compile(r"^-?(?:0,\d+|[\d.]+,(?:\d\d?|\d{4,})|\d+\.\d{3},\d+)(?: ?[%€a-z]+)?$", re.MULTILINE)
_CONTINENTAL = re.compile(r"-?(?:\d{1,3}(?:\.\d{3})+|\d+)(?:,\d+)?(?: ?[%€a-z]+)?")
_ABBREVIATED = re.compile(r"([\d,.]+) ?([KMB])")
_POWERS = {"K": 3, "M": 6, "B": 9}
_LARGE_COUNTS = re.compile(r"거래량|조회|구독|팔로|좋아요|시가총액|volume|vol\.|views|followers|likes")
_NO_READING = re.compile(r"-9{3,}(?:\.[09]+)?")
_OF_CLOCKS = re.compile(r"hhmm|시각|(?:시작|종료|마감|출발|도착|진료|개장|폐장) ?시간")
_BARE_CLOCK = re.compile(r"0|[0-2]?\d[0-5][059]")
_DIGIT = re.compile(r"\d")


def type_column(table: Table, place: int, name: str) -> Column:
    shown = table.column(place)
    cells = _with_decimal_points(_without_labels(table.exact_column(place), table.header[place]))
    column = _typed(table, place, name, cells)
    if cells != shown:
        column = (
            replace(column, texts=np.array(shown, dtype=object))
            if column.kind == Kind.NUMBER
            else _typed(table, place, name, shown)
        )
    if column.kind == Kind.NUMBER and (ranges := table.merged_ranges(place)):
        column = replace(column, origins=np.array([row * MAX_COLUMNS + at for row, at in ranges]))
    return column


def _without_labels(cells: list[str], header: str) -> list[str]:
    """What was copied from a page says 리뷰 4,540 under 리뷰수."""
    label, _, rest = cells[0].partition(" ")
    is_labelled = len(label) > 1 and label in header and read_figure(rest) is not None
    if is_labelled and all(cell.startswith(f"{label} ") for cell in cells if cell):
        return [cell[len(label) + 1 :] for cell in cells]
    return cells


def _with_decimal_points(cells: list[str]) -> list[str]:
    """Where 0,750 or 1,5 shows that a column's comma is its decimal mark, and no cell shows otherwise."""
    if not _DECIMAL_COMMA.search("\n".join(cells)):
        return cells
    figures = [cell for cell in cells if _DIGIT.search(cell)]
    if not all(map(_CONTINENTAL.fullmatch, figures)):
        return cells
    # One 1,50 among 1,200 and 3,400 is a slip; 0,750 cannot be.
    telling = [cell for cell in figures if _DECIMAL_COMMA.search(cell)]
    is_shown = len(telling) > 1 or telling[0].lstrip("-").startswith("0,") or sum("," in cell for cell in figures) == 1
    return (
        [cell.replace(".", "").replace(",", ".") if _DIGIT.search(cell) else cell for cell in cells]
        if is_shown
        else cells
    )


def _typed(table: Table, place: int, name: str, cells: list[str]) -> Column:
    texts, codes = distinct_texts(cells)
    codes, header = codes.astype(int), fold(split_camel_case(table.header[place]))
    spread = texts[:: len(texts) // SAMPLE_SIZE + 1]
    sample = [text for text in spread if fold(text) not in MISSING and not is_total_name(text)]

    def fault(wanted: str) -> Callable[[int], str]:
        def cause(row: int) -> str:
            why = _UNSAVED if cells[row].startswith("=") else wanted
            return f"{cells[row][:MAX_QUOTED]!r} at {table.address(row, place)}, under {name}, {why}"

        return cause

    if _holds_truths([text for text in texts if fold(text) not in ("", "-")]):
        return _truth_column(name, texts, codes)
    if times := read_times(
        header, texts, sample, is_leading=place < 2, order=table.source.date_order if table.source else ""
    ):
        column = time_column(name, times.periods, codes, cells, first_term_year(table.title))
        return _with_faults(column, texts, codes, fault(times.doubt or "is not a date"))
    if _holds_bare_clocks(header, sample):
        clocks = [f"{text.zfill(4)[:2]}:{text.zfill(4)[2:]}" if text.isdecimal() else text for text in texts]
        column = replace(_number_column(table, place, name, clocks, codes), texts=np.array(cells, dtype=object))
        return _with_faults(column, texts, codes, fault("cannot be read as a number"))
    if _holds_codes(header, sample):
        return Column.of_texts(name, cells, Kind.CODE)
    if not _holds_figures(sample, texts):
        return Column.of_texts(name, cells)
    column = _number_column(table, place, name, texts, codes)
    return _with_faults(column, texts, codes, fault("cannot be read as a number"))


def _holds_truths(filled: Sequence[str]) -> bool:
    truths = set(map(read_truth, filled[:10]))
    is_marked = truths == {True} and not {"o", "v"} & set(map(fold, filled))  # O alone may be a blood type
    return len(filled) < 10 and (truths == {True, False} or is_marked or set(filled) == {"N"})


def _truth_column(name: str, texts: list[str], codes: np.ndarray) -> Column:
    """Where only yes is ever marked, a blank is no."""
    truths = [*map(read_truth, texts)]
    blank = np.nan if False in truths else 0
    values = np.array([blank if truth is None else truth for truth in truths], dtype=float)
    return Column(name, Kind.YES_NO, values[codes], texts=np.array(texts, dtype=object)[codes])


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


def _holds_figures(sample: Sequence[str], texts: Sequence[str]) -> bool:
    if not sample:
        return "-" in texts  # all its figures are missing
    if not any(map(_DIGIT.search, sample)):  # 무료 is 0 only beside prices
        return all(map(is_broken_figure, sample))
    figures = sum(read_figure(text) is not None or is_broken_figure(text) for text in sample)
    words = sum(not _DIGIT.search(text) and read_figure(text) is None and not is_broken_figure(text) for text in sample)
    if 3 * words >= len(sample) and all(_LABEL.fullmatch(text) for text in sample if _DIGIT.search(text)):
        return False  # 20대 and 30대 beside 남성 and 여성, or 5일장 beside 상설
    others_with_digits = sum(bool(_DIGIT.search(text)) for text in sample) - figures
    return 2 * figures >= len(sample) and figures > 2 * others_with_digits


def _with_faults(column: Column, texts: list[str], codes: np.ndarray, fault: Callable[[int], str]) -> Column:
    """A word says that there is no value. Digits that cannot be read stand for one."""
    unread = np.unique(codes[~column.known]).tolist()
    broken = [code for code in unread if _stands_for_a_value(texts[code])]
    if not broken:
        return column
    faults = np.full(len(codes), None, dtype=object)
    for row in np.flatnonzero(np.isin(codes, broken)).tolist():
        faults[row] = fault(row)
    return replace(column, faults=faults)


def _stands_for_a_value(text: str) -> bool:
    return is_broken_figure(text) or bool(
        _DIGIT.search(text) and not (is_total_name(text) or _NO_READING.fullmatch(text))
    )


def _number_column(table: Table, place: int, name: str, texts: list[str], codes: np.ndarray) -> Column:
    figures = _figures(fold(name), texts, codes)
    stated, stated_of_row = _stated_units(table, place)
    usual = _usual_unit(figures, codes)
    # The same text is another amount in a row with another unit.
    pairs, pair_of_row = np.unique(codes * len(stated) + stated_of_row, return_inverse=True)
    amounts: list[Decimal | None] = []
    units: dict[Unit, int] = {}
    unit_of_pair = []
    for text, stated_place in zip(*(part.tolist() for part in np.divmod(pairs, len(stated)))):
        figure = figures[text]
        unit = _unit_for(figure, stated[stated_place], usual)
        amounts.append(figure and figure.within(unit))
        unit_of_pair.append(units.setdefault(unit, len(units)) if figure else 0)
    values = np.array([np.nan if amount is None else float(amount) for amount in amounts], dtype=float)
    decimals = max((_decimals(amount) for amount in amounts if amount is not None), default=0)
    return Column(
        name,
        Kind.NUMBER,
        **settled(values[pair_of_row], decimals),
        texts=np.array(texts, dtype=object)[codes],
        units=tuple(units) or (stated[0],),
        unit_of_row=np.array(unit_of_pair)[pair_of_row] if len(units) > 1 else None,
        precise=lambda row: amounts[pair_of_row[row]] or Decimal(),
        dash_is_nil=not decimals and "-" in texts and 0 < np.fmin.reduce(values, initial=np.inf) <= SMALL_COUNT,
    )


def _figures(header: str, texts: list[str], codes: np.ndarray) -> list[Figure | None]:
    """Each text's, where what it means may depend on the others."""
    rises = any("▽" in text for text in texts)  # beside it, △ points up and is no minus
    figures = [read_figure(text.replace("△", "") if rises else text) for text in texts]
    short = {
        at: found for at, text in enumerate(texts) if text[-1:] in _POWERS and (found := _ABBREVIATED.fullmatch(text))
    }
    if len({found[2] for found in short.values()}) > 1 or _LARGE_COUNTS.search(header):  # alone, 2.2M may be metres
        for at, found in short.items():
            figure = read_figure(found[1])
            figures[at] = figure and Figure(figure.size.scaleb(_POWERS[found[2]]), is_scaled=True)
    if (mark := _mark_of_no_reading(texts, codes)) is not None:
        figures[mark] = None
    return figures


def _mark_of_no_reading(texts: list[str], codes: np.ndarray) -> int | None:
    """An instrument writes -999 for a gap. It is that if it recurs where nothing else comes near it."""
    marks = [at for at, text in enumerate(texts) if text.startswith("-999") and _NO_READING.fullmatch(text)]
    is_alone = len(marks) == 1 and sum(bool(re.match(r"-[\d,]{3}", text)) for text in texts) == 1
    return marks[0] if is_alone and (codes == marks[0]).sum() > 1 else None


def _decimals(amount: Decimal) -> int:
    return len(f"{amount:f}".partition(".")[2].rstrip("0"))


def _stated_units(table: Table, place: int) -> tuple[list[Unit], np.ndarray]:
    """The distinct ones, and each row's place among them."""
    own = header_unit(table, place)
    general = own or table_unit(table, place) or ""
    if own or not has_row_units(table, place):
        return [stated_unit(general)], np.zeros(len(table.rows), dtype=int)
    names, places = distinct_texts(row_unit(table, row, place) or general for row in range(len(table.rows)))
    return [*map(stated_unit, names)], places


def _usual_unit(figures: Sequence[Figure | None], codes: np.ndarray) -> Unit:
    """The one that most cells are written in. A few in % among bare numbers say nothing of those."""
    written: Counter[Unit] = Counter()
    for figure, count in zip(figures, np.bincount(codes).tolist()):
        if figure:
            written[figure.unit] += count
    bare = written.pop(Unit(), 0)
    usual = max(written, key=lambda unit: (written[unit], -unit.size), default=Unit())
    return Unit() if usual.dimension == "%" and bare > written[usual] else usual


def _unit_for(figure: Figure | None, stated: Unit, usual: Unit) -> Unit:
    """A cell's own unit wins, and is converted to its column's if it can be."""
    if figure is None or not figure.unit.name:
        return stated if stated.name else usual
    if figure.unit == CLOCK:
        return CLOCK
    return next((unit for unit in (stated, usual) if unit.name and unit.mixes_with(figure.unit)), figure.unit)
