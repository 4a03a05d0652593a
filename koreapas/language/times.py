"""The dates and periods in a question, as people say them: 18년 6월, 6/12, 상반기, 1970년대, 작년."""

import datetime
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from koreapas.language.sentence import Sentence
from koreapas.language.words import Words
from koreapas.values.period_parts import DAY, MONTH, MONTH_NAME, parts_of, period_of
from koreapas.values.periods import NO_YEAR, TERM_ZERO, Grain, Period, shifted, truncated

# 2022 건 is an amount, and 2022 건설업 or 2022 만족도 has a year.
_OF_AN_AMOUNT = (
    r"[십백천만억원명개건점]| ?(?:,\d{3}|\.\d)"
    r"| [십백천만억원명개건점]+"
    r"(?:(?![가-힣])|[이가을를은는의도만에과와씩]|보다|으?로|넘|미만|초과|부터|까지|짜리|인(?![가-힣]))"
)
_YEAR = r"(?P<year>(?:1[0-9]|2[01])\d\d)"
_ANY_YEAR = rf"(?:{_YEAR} ?(?:년도?|학년도|회계연도|시즌|[-./])?|'?(?P<short>\d\d) ?(?:년도?|학년도))"
_BEFORE_RANGE = r"(?= ?[~,·-] ?\d\d? ?{})"
_PART = (
    rf"(?:0?(?P<quarter>[1-4])(?:/4)?(?: ?사?분기|q\b|{_BEFORE_RANGE.format('분기')})"
    r"|q(?P<quarter_>[1-4])|(?P<half>[상하])반기"
    rf"|{MONTH}(?: ?월달?(?: ?{DAY}(?: ?일|{_BEFORE_RANGE.format('일')}))?|{_BEFORE_RANGE.format('월')}))"
)
_FORMS = [
    re.compile(rf"(?<![\d.:])(?:{form})(?: ?(?:말|초)(?![가-힣]{{2}}))?(?!(?<=\d)[\d%])")
    for form in (
        rf"(?:{_YEAR}|(?P<short>\d\d))(?P<mark>[-./]) ?{MONTH}(?P=mark) ?{DAY}",
        rf"{_YEAR}(?P<month>1[0-2]|0[1-9])(?P<day>3[01]|[12]\d|0[1-9])?",
        rf"(?:{_ANY_YEAR} ?)?{_PART}",
        rf"{_YEAR}[-./] ?{MONTH}",
        rf"\b{DAY}(?:st|nd|rd|th)? (?:of )?(?P<name>{MONTH_NAME})\b(?:,? {_YEAR})?",
        rf"\b(?P<name>{MONTH_NAME})(?![a-z])\.?(?: {DAY}(?:st|nd|rd|th)?(?!\d))?(?:,? (?:of )?{_YEAR})?",
        rf"(?:{_YEAR}|(?P<short>\d0))(?P<decade> ?년대|'?s\b)",
        rf"{_YEAR}(?: ?(?:년도?|학년도|시즌)|(?!{_OF_AN_AMOUNT}))",
        r"'?(?P<short>\d\d)(?: ?(?:년도?|학년도|시즌)|(?= ?[~-] ?\d\d ?년))"
        r"(?! ?(?:간|동안|차|째|만에|치|이상|이하|미만|넘|뒤|후|전(?![체국년]))|\d)",
        rf"{MONTH}/{DAY}",
        r"(?:제 ?)?(?P<term>\d{1,3}) ?기(?![간준록])",
        rf"{DAY} ?일(?! ?(?:간|동안|이상|이하|미만|넘))",
    )
]
_AS_OF = re.compile(
    r"(?:기준일자?|작성일자?) ?:? ?(?P<after>\d{4}\D{1,2}\d\d?\D{1,2}\d\d?)"
    r"|(?P<before>\d{4}\D{1,2}\d\d?(?:\D{1,2}\d\d?)?)\D{0,3}(?:기준|현재)"
)
_FIRST_START, _LAST_START = (
    (datetime.date(year, 1, 1) - datetime.date(1970, 1, 1)).total_seconds() for year in (1, 9998)
)


class Time(NamedTuple):
    start: int
    end: int
    period: Period
    last: Period | None = None  # of a decade: its last year
    is_relative: bool = False
    is_day_alone: bool = False  # 25일, with no month


def as_of(text: str) -> datetime.date | None:
    """The 기준일 that a title or a note gives."""
    if not (found := _AS_OF.search(text)):
        return None
    year, month, day, *_ = (*map(int, re.findall(r"\d+", found["after"] or found["before"])), 1)
    period = Period.of(year, month, day, Grain.DAY)
    return period and period.moment.date()


def times_in(sentence: Sentence, words: Words, today: datetime.date) -> list[Time]:
    found: list[Time] = []
    for form in _FORMS:
        for match in form.finditer(sentence.folded):
            start, end = sentence.span_of(*match.span())
            if all(end <= one.start or one.end <= start for one in found) and (time := _time(match, start, end, today)):
                found.append(time)
    found = sorted([*found, *_relative(sentence, words, today)])
    completed: list[Time] = []
    for time in found:
        before = completed[-1] if completed else None
        if before and before.is_relative and before.end == time.start and before.period.grain < time.period.grain:
            completed[-1] = within(time, before.period)._replace(start=before.start, is_relative=True)  # 작년 3월
        else:
            completed.append(within(time, before.period) if before and before.period.grain != Grain.YEAR else time)
    return completed


def within(time: Time, before: Period) -> Time:
    """In 2023년 1월부터 3월까지, the second has the first one's year."""
    at = before.moment
    if time.is_day_alone and before.grain >= Grain.MONTH:
        period = Period.of(at.year, at.month, time.period.moment.day, Grain.DAY)
    else:
        period = None if time.period.has_year or time.is_day_alone else time.period.in_year(at.year)
    return time._replace(period=period, is_day_alone=False) if period else time


def _time(match: re.Match[str], start: int, end: int, today: datetime.date) -> Time | None:
    parts = parts_of(match)
    year = int(parts["term"]) + TERM_ZERO if "term" in parts else int(parts.get("year", NO_YEAR))
    if "short" in parts:
        year = int(parts["short"]) + (2000 if int(parts["short"]) <= (today.year + 25) % 100 else 1900)
    period = period_of(year, parts)
    last = Period.of(year + 9) if "decade" in parts else None
    return period and Time(start, end, period, last, is_day_alone=parts.keys() == {"day"})


def _relative(sentence: Sentence, words: Words, today: datetime.date) -> Iterator[Time]:
    now = np.array([(today - datetime.date(1970, 1, 1)).total_seconds()])
    for start in sorted(sentence.breaks):
        for end, tags in reversed(list(words.found_in(sentence.text, start))):
            tag = next((tag for tag in tags if tag.startswith(("year-", "month-", "day-"))), None)
            if tag and (end - start > 1 or end in sentence.breaks):
                span, _, count = tag.partition("-")
                grain = Grain[span.upper()]
                yield Time(start, end, moved(Period(truncated(now, grain)[0], grain), -int(count)), is_relative=True)
            break


def moved(period: Period, count: int, grain: Grain | None = None) -> Period:
    """No further than the calendar goes: 3월, which has no year, may be asked for ten years earlier."""
    start = shifted(np.array([period.start]), period.grain if grain is None else grain, count)[0]
    return Period(min(max(float(start), _FIRST_START), _LAST_START), period.grain)
