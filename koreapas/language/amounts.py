"""The numbers in a question, and how it wants a number given."""

import itertools
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from koreapas.language.sentence import Sentence
from koreapas.values.amounts import NUMBER_WORDS, amount_in_digits, amount_in_words
from koreapas.values.figures import decimal_of, plain_number, read_figure

_UNITS = (
    "퍼센트포인트 퍼센트 프로 %p % 번째 개월 개소 개국 개사 개교 개년 시간 달러 유로 가구 세대 학년 군데 "
    "킬로미터 킬로그램 킬로 미터 센티 그램 리터 제곱미터 헥타르 경기 과목 가지 사람 마리 박스 등급 "
    "등 위 원 명 개 곳 건 회 대 세 살 점 층 호 번 분 초 일 주 달 년 평 톤 권 편 곡 장 면 석 도 배 차 기 종 "
    "엔 팀 할 km2 km kg cm mm ml m2 m3 ha kwh kw gb cc m g t l"
)
_UNIT = "|".join(unit + "(?![a-z])" * unit.isascii() for unit in _UNITS.split())
_UNIT += "|인(?= ?(?:가구|가족|세대|실|승|분|용|기준|이상|이하|미만))"
_NATIVE = "(?:열|스물|서른)? ?(?:한|두|세|네|다섯|여섯|일곱|여덟|아홉)|열|스무"
_DIGITS = r"\d+(?:,\d{3})*(?:\.\d+)?"
_IN_DIGITS = rf"{_DIGITS}(?: ?[십백천만억조]+(?: ?{_DIGITS}(?= ?[십백천만억원]))?)*"
_SINO = r"(?:[일이삼사오육칠팔구]?[십백천만억조])+"
_AMOUNT = re.compile(
    rf"(?P<sign>(?<![\w)])-|영하 ?|마이너스 ?)?(?<![\d.:])(?P<digits>{_IN_DIGITS})"
    rf"(?P<th>st|nd|rd|th)?(?: ?(?P<unit>{_UNIT}))?"
    rf"|(?<![가-힣])(?!(?<=[위등] )한 )(?P<words>{_NATIVE}|{_SINO}) ?(?P<counter>{_UNIT})"
    rf"|(?<![가-힣])(?P<bare>[일이삼사오육칠팔구십백천][십백천만억]+|둘|셋|넷|다섯|여섯|일곱|여덟|아홉|하나)(?P<nth>째)?"
    r"|(?<=[로은는한위큰긴싼] )(?P<few>두|세|네)(?= (?![줘주봐보번]))"  # 많은 순으로 세 지역
    rf"|\b(?P<english>{'|'.join(word for word in NUMBER_WORDS if word.isascii())})\b"
)
_CLOCK = re.compile(
    r"(?:(오전|오후|아침|저녁|밤|새벽|낮) ?)?(?<![\d:])(\d\d?)"
    r"(?::(\d\d)(?![:\d])| ?시(?![간도군즌])(?: ?(\d\d?) ?분| ?(반)|대(?![비략]))?)"
)
_NAMED_HOURS = {"정오": 12, "자정": 24}
_RATE_BASE = re.compile(rf"(?<![가-힣\d.])({_IN_DIGITS}|{_SINO}|한|일) ?(?:{_UNIT}|인|기) ?당(?![일시첨선초])")
_RANGE_MARK = re.compile(r" ?(?:[~-]|에서|부터|to|and) ?")
_PLACES = {"첫": 1, "한": 1, "둘": 2, "두": 2, "셋": 3, "세": 3, "넷": 4, "네": 4}
_DECIMALS = re.compile(
    rf"소[수숫]점? ?(?:이하|아래)? ?(\d|{'|'.join(_PLACES)}) ?(?:번째|째)? ?자리 ?(에서)?|(\d) decimals?(?: places?)?"
    r"|정수(?:로|만|부분|값| 단위)|소[수숫]점? ?(?:이하|아래)?[은는]? ?(?=버|없|절|빼|떼|반올|올림)"
    r"|(?P<scale>[십백천만])(?:의 자리| ?원? ?단위)(?=.{0,6}(?:반올림|버림|절사|올림))"
)
_ROUNDING = re.compile(r"반올림|버림|버리|버려|절사|내림(?!차)|올림|round")
_CONVERTED = (
    r"[십백천]?[만억조] ?[원명개건톤]?|[백천] ?[원명개건톤]|원|평|제곱미터|헥타르|ha|km2|m2|km|kg"
    r"|킬로미터|킬로그램|미터|톤|시간|분|초|리터|m|g"
)
_ASKED_UNIT = re.compile(
    rf"(?:(?<=몇)|(?<=몇 ))(?P<a>{_CONVERTED})"
    rf"|(?<![\d가-힣])(?<!\d )(?P<b>{_CONVERTED}) ?(?:단위|(?:으)?로(?![가-힣])|(?:으)?로(?=[는하치환바]))"
)


class Amount(NamedTuple):
    start: int
    end: int
    size: float
    unit: str
    text: str  # as a query's constant
    is_scaled: bool = False

    @property
    def is_ordinal(self) -> bool:
        return self.unit in ("번째", "위", "등")


class Format(NamedTuple):
    start: int
    end: int
    op: Literal["round", "round_up", "round_down", "convert"]
    digits: int = 0
    unit: str = ""


def amounts_in(sentence: Sentence) -> list[Amount]:
    found = [one for match in _AMOUNT.finditer(sentence.folded) if (one := _amount(sentence, match))]
    for place, (low, high) in enumerate(itertools.pairwise(found)):
        between = sentence.folded[sentence.places[low.end - 1] + 1 : sentence.places[high.start]]
        if not low.unit and _RANGE_MARK.fullmatch(between):  # 3~5만 원
            scale = re.sub(r"^[\d,.]+", "", sentence.written(high.start, high.end))
            shared = read_figure(f"{low.text}{scale}") if high.is_scaled and not low.is_scaled else None
            size = float(shared.size) if shared and shared.size <= high.size else low.size
            found[place] = _written(low.start, low.end, size, high.unit, low.is_scaled or size != low.size)
    return [*found, *_clocks(sentence)]


def rate_base_in(sentence: Sentence) -> Amount | None:
    """The 1만 명당 of 인구 1만 명당, or 한 곳당."""
    if not (found := _RATE_BASE.search(sentence.folded)):
        return None
    size = (amount_in_digits(found[1]) or [None])[0] if found[1][0].isdecimal() else amount_in_words(found[1])
    return _written(*sentence.span_of(*found.span()), size, "", False) if size else None


def _amount(sentence: Sentence, match: re.Match[str]) -> Amount | None:
    words = match["words"] or match["bare"] or match["few"]
    if match["digits"]:
        size = (amount_in_digits(match["digits"]) or [None])[0]
    else:
        size = amount_in_words(words) if words else NUMBER_WORDS[match["english"]]
    if size is None or size > 1e20:
        return None
    is_nth = match["th"] or match["nth"] or (match["english"] or "").endswith(("st", "nd", "rd", "th"))
    unit = "번째" if is_nth else match["unit"] or match["counter"] or ""
    size, unit = (size / 10, "") if unit == "할" else (size, unit)
    is_scaled = bool(re.search("[십백천만억조]", match["digits"] or words or ""))
    return _written(*sentence.span_of(*match.span()), -size if match["sign"] else size, unit, is_scaled)


def _written(start: int, end: int, size: float, unit: str, is_scaled: bool) -> Amount:
    unit = {"퍼센트": "%", "프로": "%", "퍼센트포인트": "%p", "킬로": ""}.get(unit, unit)
    scale, word = next(
        (one for one in ((1e8, "억"), (1e4, "만"), (1e3, "천"), (100, "백")) if is_scaled and abs(size) >= one[0]),
        (1, ""),
    )
    return Amount(start, end, float(size), unit, f"{plain_number(decimal_of(size / scale))}{word}", is_scaled)


def _clocks(sentence: Sentence) -> Iterator[Amount]:
    for match in _CLOCK.finditer(sentence.folded):
        hour, minute = int(match[2]), int(match[3] or match[4] or 0) + 30 * bool(match[5])
        hour += 12 * (
            (match[1] in ("오후", "저녁", "밤") and (hour < 12 or match[1] == "밤")) or (match[1] == "낮" and hour < 7)
        )
        yield Amount(*sentence.span_of(*match.span()), hour * 3600.0 + minute * 60, "h:mm", f"{hour}:{minute:02}")
    for match in re.finditer(rf"(?<![가-힣])(?:{'|'.join(_NAMED_HOURS)})", sentence.folded):
        hour = _NAMED_HOURS[match[0]]
        yield Amount(*sentence.span_of(*match.span()), hour * 3600.0, "h:mm", f"{hour}:00")


def formats_in(sentence: Sentence) -> Iterator[Format]:
    verb, places = _ROUNDING.search(sentence.folded), _DECIMALS.search(sentence.folded)
    op: Literal["round", "round_up", "round_down"] = (
        "round" if not verb or verb[0] in ("반올림", "round") else "round_up" if verb[0] == "올림" else "round_down"
    )
    digits = 0
    if places and (count := places[1] or places[3]):
        digits = (_PLACES.get(count) or int(count)) - bool(places[2])  # 둘째 자리에서 반올림 leaves one
    elif places and places["scale"]:
        digits = -1 - "십백천만".index(places["scale"])
    for match in filter(None, [places, verb]):
        yield Format(*sentence.span_of(*match.span()), op, digits)
    for match in _ASKED_UNIT.finditer(sentence.folded) if digits >= 0 else ():
        yield Format(*sentence.span_of(*match.span()), "convert", unit=(match["a"] or match["b"]).strip())
