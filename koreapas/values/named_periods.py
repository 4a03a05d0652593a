"""The period within a name, such as a file's or a sheet's: 매출_2024년1월, kto_201901, 실적2023, Q3."""

import re
from typing import NamedTuple

from koreapas.values.period_parts import DAY, MONTH, MONTH_NAME, parts_of, period_of
from koreapas.values.periods import NO_YEAR, Period

_YEAR = r"(?:(?P<year>(?:19|20)\d\d) ?(?:년도?|학년도)?|'?(?P<short>\d\d) ?(?:년도?|학년도))"
_FULL_MONTH, _FULL_DAY = r"(?P<month>1[0-2]|0[1-9])", r"(?P<day>3[01]|[12]\d|0[1-9])"
_PART = (
    r"(?:(?P<quarter>[1-4])(?:[/_]4)? ?(?:사?분기|q(?![a-z]))|(?<![a-z])q(?P<quarter_>[1-4])|(?P<half>[상하])반기"
    rf"|{MONTH} ?월(?:[ _]?{DAY} ?일)?분?|(?<![a-z])(?P<name>{MONTH_NAME})(?![a-z]))"
)
_FORMS = [
    re.compile(rf"(?<!\d)(?:{form})(?!(?<=\d)\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-_. ]*{_PART}",
        rf"{_PART}[-_., ]*{_YEAR}",
        rf"(?P<year>(?:19|20)\d\d)[-_. ] ?{MONTH}(?:[-_. ] ?{DAY})?(?![가-힣])",
        rf"(?P<year>(?:19|20)\d\d){_FULL_MONTH}{_FULL_DAY}?",
        rf"(?P<short>[12]\d)[-_.]?{_FULL_MONTH}[-_.]?{_FULL_DAY}",
        _PART,
        _YEAR,
        rf"(?P<short>2[1-9])[-_.]?{_FULL_MONTH}",
    )
]


class NamedPeriod(NamedTuple):
    period: Period | None
    rest: str  # of the name


def period_in_name(name: str) -> NamedPeriod:
    """A name with two, such as 2019~2023, has none."""
    for form in _FORMS:
        found = {period for match in form.finditer(name) if (period := _period(match))}
        if found:
            return NamedPeriod(found.pop(), form.sub(" ", name)) if len(found) == 1 else NamedPeriod(None, name)
    return NamedPeriod(None, name)


def _period(match: re.Match[str]) -> Period | None:
    parts = parts_of(match)
    return period_of(2000 + int(parts["short"]) if "short" in parts else int(parts.get("year", NO_YEAR)), parts)
