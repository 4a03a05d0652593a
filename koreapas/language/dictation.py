"""Dates as they are dictated: 이천십팔 년 삼월 십오일."""

import re

from koreapas.values.amounts import amount_in_words

_DIGIT = "[일이삼사오육칠팔구]"
_ENDS = r"(?=도?(?:[은는이의에과엔]|부터|까지|보다|하고|달|[^가-힣]|$))"
_YEAR = re.compile(rf"(?<![가-힣\d])((?:이천|천 ?구백)(?: ?{_DIGIT}?십)? ?{_DIGIT}?) ?년")
_MONTH = re.compile(
    rf"(?<![가-힣\d])(?P<year>(?<=년 ))?(?P<month>십[일이]|[유시]|{_DIGIT}) ?월"
    rf"(?: ?(?P<day>[이삼]?십 ?{_DIGIT}?|{_DIGIT}) ?일{_ENDS}|{_ENDS})"
)
_SHORTENED = {"유": 6, "시": 10}


def with_dates_in_digits(text: str) -> str:
    return _MONTH.sub(_month, _YEAR.sub(lambda found: f"{_number(found[1])}년", text))


def _month(found: re.Match[str]) -> str:
    is_dated = found["year"] is not None or found["day"]
    if not is_dated and (found["month"] == "이" or found[0][1] == " "):  # 이월 is carried over, and 구 월 two words
        return found[0]
    return f"{_number(found['month'])}월" + (f" {_number(found['day'])}일" if found["day"] else "")


def _number(words: str) -> int:
    return _SHORTENED.get(words) or int(amount_in_words(words.replace(" ", "")) or 0)
