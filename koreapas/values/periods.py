"""Dates and periods as stretches of time: 2019년, 3분기, 2019. 07, Oct, 제52기 and 2024-03-01 09:30."""

import datetime
import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from koreapas.values.dates import date_at, read_clock
from koreapas.values.folding import fold

DAY = 86400
# Years that no table means stand for those that it does not give.
NO_YEAR = 4  # a leap year, so that 2월 29일 has a place
TERM_ZERO = 100  # 제52기 is the year 152, unless the table says which year it is
FIRST_REAL_YEAR = 1000
WEEKDAYS = ("월요일", "화요일", "수요일", "목요일", "금요일", "토요일", "일요일")

_EPOCH = datetime.date(1970, 1, 1).toordinal()
_ISO = re.compile(r"([12]\d{3})-(\d\d)-(\d\d)", re.ASCII)
_TERM = re.compile(r"제? ?(\d{1,3}) ?기(?: ?말)?")
_COMPACT_MONTH = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])")
_SHORT_YEAR = re.compile(r"(\d\d) ?년도?")
_PROVISIONAL = re.compile(r"^fy ?| ?(?:\(?[pe]\)|\((?:잠정|추정|예상|전망)치?\)|\*+|말|현재|기준)$")
_AFTER_A_DAY = re.compile(
    r"[. ]*(?:\(?[월화수목금토일](?:요일)?\)?)?[ t]?"
    r"(?P<time>(?:오전|오후)? ?\d\d?[:시][\d:분초 ]*(?:[ap]m)?)?(?:\.\d+)?"
)


class Grain(IntEnum):
    """From the longest."""

    YEAR = 0
    HALF = 1
    QUARTER = 2
    MONTH = 3
    WEEK = 4
    DAY = 5
    SECOND = 6


_MONTHS = np.array([12, 6, 3, 1, 0, 0, 0])  # in one of each grain
_SECONDS = np.array([0, 0, 0, 0, 7 * DAY, DAY, 1])


class Period(NamedTuple):
    start: float  # in seconds from 1970
    grain: Grain

    @classmethod
    def of(cls, year: int, month: int = 1, day: int = 1, grain: Grain = Grain.YEAR) -> "Period | None":
        """None for a day that no calendar has."""
        try:
            return cls((datetime.date(year, month, day).toordinal() - _EPOCH) * DAY, grain)
        except (ValueError, OverflowError):
            return None

    @property
    def moment(self) -> datetime.datetime:
        return datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=self.start)

    @property
    def has_year(self) -> bool:
        return self.moment.year != NO_YEAR

    @property
    def is_term(self) -> bool:
        return TERM_ZERO < self.moment.year < FIRST_REAL_YEAR

    def in_year(self, year: int) -> "Period | None":
        return Period.of(year, self.moment.month, self.moment.day, self.grain)

    def __str__(self) -> str:
        at = self.moment
        if self.grain == Grain.YEAR:
            return f"제{at.year - TERM_ZERO}기" if self.is_term else str(at.year)
        if self.grain in (Grain.HALF, Grain.QUARTER):
            part = f"{(at.month + 2) // 3}분기" if self.grain == Grain.QUARTER else ("상반기", "하반기")[at.month > 6]
            return f"{at.year}년 {part}" if self.has_year else part
        if self.grain == Grain.MONTH:
            return f"{at.year}-{at.month:02}" if self.has_year else f"{at.month}월"
        day = at.date().isoformat() if self.has_year else f"{at.month}월 {at.day}일"
        return f"{day} {at.time()}" if self.grain == Grain.SECOND else day


def read_period(text: str, order: str = "ymd") -> Period | None:
    """If all of the text is one. Bare digits such as 2019 count, so the caller decides whether it may be a number."""
    if iso := _ISO.fullmatch(text):
        return Period.of(int(iso[1]), int(iso[2]), int(iso[3]), Grain.DAY)
    return _read_spelled(text, order) if len(text) <= 40 else None


@lru_cache(maxsize=4096)
def _read_spelled(text: str, order: str) -> Period | None:
    text = _PROVISIONAL.sub("", fold(text))
    if term := _TERM.fullmatch(text):
        return Period.of(TERM_ZERO + int(term[1]))
    if compact := _COMPACT_MONTH.fullmatch(text):
        return Period.of(int(compact[1]), int(compact[2]), grain=Grain.MONTH)
    found = date_at(f"'{text}" if _SHORT_YEAR.fullmatch(text) else text, 0, order)
    if found is None:
        return None
    date, rest = found[0], text[found[1] - bool(_SHORT_YEAR.fullmatch(text)) :]
    if (date.year is not None and date.year < FIRST_REAL_YEAR) or "세기" in text or "century" in text:
        return None
    grain = Grain.DAY if date.day else {0: Grain.YEAR, 1: Grain.MONTH, 3: Grain.QUARTER, 6: Grain.HALF}[date.months]
    period = Period.of(date.year or NO_YEAR, date.month or 1, date.day or 1, grain)
    if not date.day or period is None:
        return period if rest.strip(". ") in ("", "도", "년") else None
    if not (after := _AFTER_A_DAY.fullmatch(rest)):
        return None
    seconds = read_clock(after["time"].strip(), certain=True) if after["time"] else None
    return period if seconds is None else Period(period.start + seconds, Grain.SECOND)


def _moments(starts: np.ndarray) -> np.ndarray:
    return np.nan_to_num(starts).astype("datetime64[s]")


def _month_start(months: np.ndarray) -> np.ndarray:
    return months.astype("datetime64[M]").astype("datetime64[s]").astype(float)


def months_from_epoch(starts: np.ndarray) -> np.ndarray:
    return _moments(starts).astype("datetime64[M]").astype(np.int64)


def shifted(starts: np.ndarray, grains: np.ndarray | Grain, count: np.ndarray | int) -> np.ndarray:
    """Later by so many of that grain. A day that the month then lacks becomes its last."""
    months = months_from_epoch(starts)
    within, target = starts - _month_start(months), months + count * _MONTHS[grains]
    last_day = _month_start(target + 1) - _month_start(target) - DAY
    return _month_start(target) + np.minimum(within // DAY * DAY, last_day) + within % DAY + count * _SECONDS[grains]


def truncated(starts: np.ndarray, grain: Grain) -> np.ndarray:
    """The start of the year, month or other period that each falls in. A week starts on Monday."""
    if _MONTHS[grain]:
        return _month_start(months_from_epoch(starts) // _MONTHS[grain] * _MONTHS[grain]) + starts * 0
    days = starts // DAY
    return (days - (days + 3) % 7 if grain == Grain.WEEK else days) * DAY


def date_part(starts: np.ndarray, name: str) -> np.ndarray:
    """Monday is weekday 0."""
    months = months_from_epoch(starts)
    parts = {
        "year": lambda: months // 12 + 1970,
        "half": lambda: months % 12 // 6 + 1,
        "quarter": lambda: months % 12 // 3 + 1,
        "month": lambda: months % 12 + 1,
        "day": lambda: (starts - _month_start(months)) // DAY + 1,
        "weekday": lambda: (starts // DAY + 3) % 7,
        "hour": lambda: starts % DAY // 3600,
        "minute": lambda: starts % 3600 // 60,
    }
    return np.where(np.isnan(starts), np.nan, parts[name]())


def without_year(starts: np.ndarray) -> np.ndarray:
    return shifted(starts, Grain.YEAR, NO_YEAR - 1970 - months_from_epoch(starts) // 12)
