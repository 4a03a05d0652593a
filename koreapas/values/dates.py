"""Dates and times of day, in their Korean and English spellings."""

import re
from typing import NamedTuple

from koreapas.values.amounts import DIGITS


class Date(NamedTuple):
    """A part that the text leaves out is None for the year and 0 for the rest."""

    year: int | None
    month: int = 0
    day: int = 0
    seconds: float = 0
    months: int = 0  # that it spans, if it names a month, a quarter or a half

    def key(self) -> float:
        return (self.year or 0) * 10_000 + self.month * 100 + self.day + self.seconds / 100_000


MONTH_NAMES = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
)  # fmt: skip
_MONTHS = {spelling: number for number, name in enumerate(MONTH_NAMES, start=1) for spelling in (name, name[:3])} | {
    "sept": 9
}

_YEAR = r"(?P<year>[12]\d{3}|'\d\d)"
_ANY_YEAR = r"(?P<year>[12]\d{3}|'?\d\d)"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])"
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})\b\.?"
_TH = r"(?:st|nd|rd|th)?"
_MARK = r" ?[-./] ?"
_QUARTER = r"(?:(?:제 ?)?0?(?P<quarter>[1-4])(?:/4(?: ?분기)?| ?사?분기|q)|q(?P<quarter_>[1-4]))"
_HALF = r"(?:(?P<half>[상하전후])반기|h(?P<half_>[12]))"

# The first pattern that matches wins, so longer spellings come first.
_SPELLINGS = [
    rf"{_ANY_YEAR} ?(?:년도?|[-./])? ?(?:{_QUARTER}|{_HALF})",
    rf"(?:{_QUARTER}|{_HALF})(?: ?{_ANY_YEAR})?",
    rf"(?P<year>'?\d{{1,4}}) ?[년年.] ?(?:음력 )?윤?{_MONTH} ?[월月](?: ?{_DAY} ?[일日])?",
    rf"{_YEAR}{_MARK}{_MONTH}{_MARK}{_DAY}\.?",
    rf"{_MONTH} ?월(?: ?{_DAY} ?일)?",
    rf"{_DAY}{_TH}[ -]{_NAME}(?:,?[ -]{_YEAR})?",
    rf"{_NAME},?[ -]{_YEAR}",
    rf"{_NAME}-(?P<year>\d\d)$",  # what a spreadsheet makes of 2022-01
    rf"{_NAME}(?: {_DAY}{_TH}(?:,? {_YEAR})?|$)",
    rf"(?P<year>(?:1[89]|20)\d\d|'\d\d){_MARK}{_MONTH}\.?",
    r"(?P<year>(?:19|20)\d\d)(?P<month>1[0-2]|0[1-9])(?P<day>3[01]|[12]\d|0[1-9])$",
    r"(?P<century>\d\d?)(?: ?세기|(?:st|nd|rd|th) century)",
    r"(?P<year>'?\d{1,4}) ?(?:학?년|年)(?! ?\d+ ?개월)",
    rf"{_YEAR}(?= ?(?:$|[~(\[/-]|시즌)|s$)",
]
# 01/02/03 can be read in three ways; the column decides.
_BY_ORDER = {
    "ymd": [rf"(?P<year>\d\d){_MARK}{_MONTH}{_MARK}{_DAY}\.?"],
    "mdy": [rf"{_MONTH}{_MARK}{_DAY}{_MARK}{_ANY_YEAR}", rf"{_MONTH}/{_DAY}(?!/)"],
    "dmy": [rf"{_DAY}{_MARK}{_MONTH}{_MARK}{_ANY_YEAR}"],
}
ORDERS = tuple(_BY_ORDER)
_PATTERNS = {
    order: [re.compile(rf"(?:{pattern})(?!\d)") for pattern in [*patterns, *_SPELLINGS]]
    for order, patterns in _BY_ORDER.items()
}
_SIGN_OF_A_DATE = re.compile(rf"\d|반기|{'|'.join(name[:3] for name in MONTH_NAMES)}")
_ERA_BEFORE = re.compile(r"(?:(?P<bc>기원전|b\.?c\.?e?)|기원후|서기|a\.?d\.?) ?")
_ERA_AFTER = re.compile(r"(?P<year>\d{1,5}) ?(?:(?P<bc>b\.?c\.?e?)|a\.?d\.?|ce)(?![a-z])")
_ERA_YEAR = re.compile(rf"({DIGITS}) ?년?")
_LEAD = re.compile(r"(?:약|음력|양력|~|ca?\.|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?)? ?")
_TIME_LEAD = re.compile(r" ?(?:\([월화수목금토일]\)|[월화수목금토일]요일|t)? ?")
_CLOCK = re.compile(
    r"(?P<before>오전|오후|새벽|아침|저녁|밤|낮|am|pm)? ?(?P<hour>2[0-4]|[01]?\d)"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?![\d.:])"
    r"| ?시(?![간즌])(?: ?(?P<minute_>[0-5]?\d) ?분| ?(?P<half>반))?(?: ?(?P<second_>[0-5]?\d) ?초)?"
    r"|(?= ?[ap]\.?m\b)) ?(?P<after>[ap]\.?m\b)?"
)


def read_date(text: str, order: str = "ymd") -> Date | None:
    """The date that a folded text begins with; the end of a range or a remark may follow."""
    if not _SIGN_OF_A_DATE.search(text):
        return None
    lead = _LEAD.match(text)
    found = date_at(text, lead.end() if lead else 0, order)
    if found is None:
        return None
    date, end = found
    if date.day and (gap := _TIME_LEAD.match(text, end)):
        return date._replace(seconds=read_clock(text[gap.end() :], certain=True) or 0)
    return date


def date_at(text: str, start: int, order: str = "ymd") -> tuple[Date, int] | None:
    """The date that begins at `start`, and where it ends."""
    if suffixed := _ERA_AFTER.match(text, start):
        return Date(int(suffixed["year"]) * (-1 if suffixed["bc"] else 1)), suffixed.end()
    era = _ERA_BEFORE.match(text, start)
    sign, start = (-1 if era["bc"] else 1, era.end()) if era else (1, start)
    for pattern in _PATTERNS[order]:
        if match := pattern.match(text, start):
            date = _to_date(match, literal_year=bool(era))
            return date._replace(year=date.year and sign * date.year), match.end()
    if era and (year := _ERA_YEAR.match(text, start)) and year[1].replace(",", "").isdigit():
        return Date(sign * int(year[1].replace(",", ""))), year.end()
    return None


def _to_date(match: re.Match[str], literal_year: bool) -> Date:
    # A pattern cannot name two groups alike, so the second of a kind ends in an underscore.
    parts = {name.rstrip("_"): text for name, text in match.groupdict().items() if text}
    if "century" in parts:
        return Date((int(parts["century"]) - 1) * 100 + 1)
    month = int(parts.get("month", 0)) or _MONTHS.get(parts.get("name", ""), 0)
    if "quarter" in parts:
        month = int(parts["quarter"]) * 3 - 2
    if "half" in parts:
        month = 1 if parts["half"] in "상전1" else 7
    year = None
    if written := parts.get("year"):
        year = int(written.lstrip("'"))
        # A bare 57년 may be ancient, but 24년 3월 and '24년 are not.
        if not literal_year and (written[0] == "'" or (len(written) == 2 and month)):
            year += 2000 if year < 50 else 1900
    months = 3 if "quarter" in parts else 6 if "half" in parts else int(bool(month))
    return Date(year, month, int(parts.get("day", 0)), months=months)


def read_clock(text: str, certain: bool = False) -> float | None:
    """Seconds since midnight. Unless a time of day is `certain`, 1:02:03 is left to be a race time."""
    match = _CLOCK.match(text)
    if not match:
        return None
    parts = {name.rstrip("_"): part for name, part in match.groupdict().items() if part}
    period = parts.get("before") or parts.get("after", "").replace(".", "")
    if match["second"] and len(parts["hour"]) == 1 and not (period or certain):
        return None
    hour = int(parts["hour"])
    if period in ("오전", "새벽", "아침", "am"):
        hour %= 12
    elif period == "밤" and hour == 12:
        hour = 24
    elif period and hour < (7 if period == "낮" else 12):
        hour += 12
    minute = 30 if "half" in parts else int(parts.get("minute", 0))
    return hour * 3600 + minute * 60 + int(parts.get("second", 0))
