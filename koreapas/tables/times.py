"""Telling a column of dates or periods from one of numbers, and settling how it is spelled."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from koreapas.tables.column import Column, Kind
from koreapas.values.dates import ORDERS
from koreapas.values.periods import DAY, NO_YEAR, TERM_ZERO, Grain, Period, read_period
from koreapas.values.texts import Texts

MIN_SHARE = 0.8  # of its distinct texts

_TIME_HEADER = re.compile(
    r"(?:[연년]도|[연년]월일?|시점|시기|기간|일자|일시|날짜|일|월|^[연년]|^해|분기|시즌|기수)별?(?: ?\(.*\))?$"
    r"|(?<![a-z])(?:year|date|month|period|season|time|ym)(?![a-z])"
)
_DAY_HEADER = re.compile(r"(?:[가-힣]{2}일|일자|날짜|date)$")
_SERIAL, _SERIAL_OF_1970 = re.compile(r"[2-5]\d{4}"), 25569
_ISO_MOMENT = r"^[12][0-9]{3}-[0-9]{2}-[0-9]{2}[ T](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?$"
_NAMELESS = re.compile(r"|구 ?분|항목")
_PART_HEADERS = {
    Grain.MONTH: re.compile(r"(?:[가-힣]{2}[ _]?)?(?<![개년연])월(?:별|[ _]?코드)?|month"),
    Grain.QUARTER: re.compile(r"(?:[가-힣]{2}[ _]?)?분기(?:별|[ _]?코드)?|quarter|qtr"),
}
_YEAR_CODE = re.compile(r"[년연]도?[ _]?코드$")
_CODED_HEADER = re.compile(r"(?:일|일자|월|분기|일시|date|quarter)[ _]?(?:id|코드|code|-no\.?)$")
# How systems write a period, under a header that says so: (the header, the cell, its usual spelling).
_CODED = [
    (re.compile(header), re.compile(cell), usual)
    for header, cell, usual in (
        ("분기|quarter|qtr|stdr_yyqu", r"((?:19|20)\d\d)([1-4])", r"\1년 \2분기"),
        ("일$|일자|날짜|date", r"((?:19|20)\d{6})\.0", r"\1"),  # it was a column of floats
        ("일$|일자|날짜|date", r"(0[1-9]|1[0-2])-([0-3]\d)", r"\1월 \2일"),
        ("일자|날짜|date", r"(\d{4}[-./]\d\d[-./]\d\d) -\d+", r"\1"),  # and the day's slip number
        ("일시|시각|시간|time", r"((?:19|20)\d\d)(\d\d)(\d\d)([0-2]\d)", r"\1-\2-\3 \4:00"),
        ("일시|시각|시간|time", r"((?:19|20)\d\d)(\d\d)(\d\d)([0-2]\d)([0-5]\d)(?:00)?", r"\1-\2-\3 \4:\5"),
    )
]
_LIKE_A_NUMBER = re.compile(r"[\d.]*\d")
_LIKE_A_COUNT = re.compile(r"\d\d ?년|\d+ ?기")
_LENGTH_OF_TIME = re.compile(r"기간|근속|경력|[연년]수|연한|수명")
_PADDED_MONTH = re.compile(r"(?:19|20)\d\d\.(?:0[1-9]|1[0-2])")
_THREE_PARTS = re.compile(r"\d\d?([-./])\d\d?\1\d\d(\d\d)?(?!\d)")
_SHORT_OCTOBER = re.compile(r"\d{4}\.1")


class Times(NamedTuple):
    periods: list[Period | None]  # for each distinct text
    doubt: str = ""  # why some have none, though they are dates
    moments: np.ndarray | None = None  # of many texts: those that were read at once. `periods` has the others


def read_times(header: str, cells: Texts, sample: Sequence[str], is_leading: bool, order: str = "") -> Times | None:
    """`sample` is of the distinct texts, and `header` is folded."""
    moments = _iso_moments(cells) if cells.is_many and sample and re.match(_ISO_MOMENT, sample[0]) else None
    texts = cells.lazy_distinct if moments is None else cells.texts_at(np.flatnonzero(np.isnan(moments)))
    times = _read(header, texts, sample, is_leading, order)
    return times and times._replace(moments=moments)


def _iso_moments(cells: Texts) -> np.ndarray:
    """In seconds, as a log or a database writes them; NaN for any other text."""
    whole = cells.series.str.replace("T", " ", literal=True).str.head(len("2024-03-01 09:30:00"))
    padded = (whole + ":00").str.head(len("2024-03-01 09:30:00"))
    seconds = padded.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False, cache=False).dt.epoch("s")
    return np.where(cells.matching(_ISO_MOMENT), seconds.cast(float).to_numpy(), np.nan)


def _read(header: str, texts: Sequence[str], sample: Sequence[str], is_leading: bool, order: str) -> Times | None:
    if not sample:
        return None
    if parts := _numbered_parts(header, texts, sample):
        return parts
    if _DAY_HEADER.search(header) and all(map(_SERIAL.fullmatch, sample)):  # as a spreadsheet stores a date
        return Times(
            [
                Period((int(text) - _SERIAL_OF_1970) * DAY, Grain.DAY) if _SERIAL.fullmatch(text) else None
                for text in texts
            ]
        )
    if all(map(_week_from, sample)):
        return Times([*map(_week_from, texts)])
    for named, cell, usual in _CODED:
        if named.search(header) and sum(bool(cell.fullmatch(text)) for text in sample) >= MIN_SHARE * len(sample):
            periods = [_read_coded(found.expand(usual)) if (found := cell.fullmatch(text)) else None for text in texts]
            if any(periods):
                return Times(periods)
    if not _may_be_times(header, sample, is_leading):
        return None
    has_orders = any("/" in text or _THREE_PARTS.match(text) for text in sample)
    counts = {one: _count_read(sample, one) for one in (ORDERS if has_orders else ORDERS[:1])}
    orders = [one for one, count in counts.items() if count == max(counts.values())]
    orders = [order] if order in orders else orders
    if counts[orders[0]] < MIN_SHARE * len(sample):
        return None
    texts = _with_octobers(texts)
    if orders[0] == "ymd" and not any("/" in text for text in sample):  # 24.03.01 is the Korean way
        orders = orders[:1]
    readings = [{read_period(text, one) for one in orders} - {None} for text in texts]
    periods = [next(iter(found)) if len(found) == 1 else None for found in readings]
    is_unsure = any(len(found) > 1 for found in readings)
    return Times(periods, f"could be several dates; give --date-order {' or '.join(orders)}" if is_unsure else "")


def _week_from(text: str) -> Period | None:
    """20220131~20220206, if that is seven days."""
    ends = [read_period(end.strip()) for end in text.split("~")] if "~" in text else []
    days = [one.start for one in ends if one and one.grain == Grain.DAY]
    return Period(days[0], Grain.WEEK) if len(days) == 2 and days[1] - days[0] == 6 * DAY else None


def _read_coded(text: str) -> Period | None:
    """A station's 24th hour belongs to the day that it ends."""
    return read_period(text.replace(" 24:00", " 23:59:59"))


def _numbered_parts(header: str, texts: Sequence[str], sample: Sequence[str]) -> Times | None:
    """Months from 1 to 12, or quarters from 1 to 4."""
    for grain, months in ((Grain.MONTH, 1), (Grain.QUARTER, 3)):
        if _PART_HEADERS[grain].fullmatch(header) and all(
            text.isdecimal() and 1 <= int(text[:3]) <= 12 // months for text in sample
        ):
            firsts = (months * (int(text[:3]) - 1) + 1 if text.isdecimal() else 0 for text in texts)
            return Times([Period.of(NO_YEAR, month, grain=grain) for month in firsts])
    return None


def _count_read(sample: Sequence[str], order: str) -> int:
    misses, spare = 0, (1 - MIN_SHARE) * len(sample)
    for text in sample:
        misses += read_period(text, order) is None
        if misses > spare + 1:  # as it is at once in a column of names
            return 0
    return len(sample) - misses


def _may_be_times(header: str, sample: Sequence[str], is_leading: bool) -> bool:
    """2019, 2023.10 and 19년 may as well be amounts, and then only the header or the order can tell."""
    if all(map(_LIKE_A_COUNT.fullmatch, sample)) and _LENGTH_OF_TIME.search(header):
        return False
    if not all(_LIKE_A_COUNT.fullmatch(t) or (_LIKE_A_NUMBER.fullmatch(t) and t.count(".") < 2) for t in sample):
        return True
    if any(one.search(header) for one in (_TIME_HEADER, _YEAR_CODE, _CODED_HEADER)) and not header[0].isdecimal():
        return True
    if not is_leading:
        return False
    is_ordered = list(sample) in (sorted(sample), sorted(sample, reverse=True))
    return is_ordered and bool(
        _NAMELESS.fullmatch(header) or (len(sample) > 2 and all(map(_PADDED_MONTH.fullmatch, sample)))
    )


def _with_octobers(texts: Sequence[str]) -> Sequence[str]:
    """A spreadsheet that took 2023.10 for a number shows 2023.1, while January stays 2023.01."""
    is_padded = any(_PADDED_MONTH.fullmatch(text) and text[5] == "0" for text in texts)
    known = set(texts)

    def is_october(text: str) -> bool:
        return is_padded or (f"{text}1" in known and f"{text[:5]}2" not in known)

    return [f"{text}0" if _SHORT_OCTOBER.fullmatch(text) and is_october(text) else text for text in texts]


def time_column(name: str, times: Times, cells: Texts, first_term_year: int | None) -> Column:
    periods = [period and dated(period, first_term_year) for period in times.periods]
    starts = np.full(cells.count, np.nan) if times.moments is None else times.moments.copy()
    grains, others = np.full(cells.count, Grain.SECOND, dtype=np.int8), np.isnan(starts)
    starts[others] = [period.start if period else np.nan for period in periods]
    grains[others] = [period.grain if period else 0 for period in periods]
    kind = Kind.DATE if (grains >= Grain.DAY).any() else Kind.PERIOD
    starts, grains = starts[cells.codes], grains[cells.codes]
    return Column(name, kind, starts, texts=cells.array, cells=cells, grains=grains, first_term_year=first_term_year)


def column_of_periods(
    name: str, periods: Sequence[Period | None], texts: Sequence[str], first_term_year: int | None = None
) -> Column:
    """With a row for each. One text may stand for several, as 3월 does."""
    rows = Texts(list(texts), np.arange(len(texts)))
    return time_column(name, Times(list(periods)), rows, first_term_year).changed(cells=None)


def dated(period: Period, first_term_year: int | None) -> Period | None:
    """제52기 as its year, if that is known."""
    if not (first_term_year and period.is_term):
        return period
    return period.in_year(first_term_year + period.moment.year - TERM_ZERO - 1)
