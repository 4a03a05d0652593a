"""Units of measure, and the one that a quantity is written in."""

import re
from functools import lru_cache
from typing import NamedTuple

from koreapas.values.amounts import amount_in_digits
from koreapas.values.folding import fold

_DAY = 86400
# Lengths are in metres, areas in square metres, masses in grams and times in seconds.
_MEASURES: dict[str, dict[str, float]] = {
    "length": {
        "mm 밀리미터": 1e-3, "cm 센티미터 센티": 1e-2, "m 미터": 1, "km 킬로미터": 1e3,
        "in inch inches 인치": 0.0254, "ft feet 피트": 0.3048, "yd 야드": 0.9144, "mi mile miles 마일": 1609.344,
    },
    "area": {"m2 제곱미터": 1, "평": 400 / 121, "ha 헥타르": 1e4, "km2 제곱킬로미터": 1e6},
    "mass": {
        "mg 밀리그램": 1e-3, "g 그램": 1, "kg 킬로그램": 1e3, "t ton tons 톤": 1e6,
        "oz 온스": 28.349523125, "lb lbs": 453.59237,
    },
    "volume": {"ml 밀리리터": 1e-3, "l 리터": 1},
    "data": {"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12},
    "time": {
        "ms": 1e-3, "s sec second seconds 초": 1, "min minute minutes 분": 60, "h hr hrs hour hours 시간": 3600,
        "day days 일": _DAY, "week weeks 주 주일": 7 * _DAY,
        "month months 개월 달": 30.4375 * _DAY, "yr yrs year years 년": 365.25 * _DAY,
    },
}  # fmt: skip
# No rate converts one of these to another.
_CURRENCIES = ["원 ₩ \\ krw", "달러 $ usd 불", "유로 € eur", "엔 ¥ jpy", "파운드 £ gbp", "위안 cny"]
_UNCONVERTIBLE = [
    *_CURRENCIES,
    "% 퍼센트 프로 %p",
    "명 인 사람",
    "개 개소 곳 ea",
    "가구 세대",
    "세 살",
    "회 번",
    "°c 도",
]

UNIT = (
    r"(?:[십백천만억조]+ ?)?(?:명|인|원|달러|엔|유로|건|개|개소|곳|대|가구|세대|호|회|점|세|년|개월"
    r"|일|시간|분|초|톤|권|마리|평|도|배|석"
    r"|%p?|‰|℃|°[CF]?|[kcm]?m[²³23]?|[km]?g|[kMGT]?Wh?|ha|h|cc|t|[mk]?[lL]|kcal|ppm|USD|KRW|\$|[\u3380-\u33df]h?)"
)
TECHNICAL_UNITS = r"/[hs]|cc|mah|[hkm]pa|rpm|[kmg]?hz|hp|ps|db|mph"  # in lower case; /h follows a measure
SIZES = {name: size for sizes in _MEASURES.values() for names, size in sizes.items() for name in names.split()}
MEASURE_NAMES = "|".join(sorted(SIZES, key=len, reverse=True))
MEASURE = re.compile(rf" ?({MEASURE_NAMES})(?![a-z]|러|기) ?")
RACE_TIME = re.compile(r"(?:(\d+):)?(\d+)(?::|')(\d\d)(?:(?:\.|\"|'')(\d+))?(?!\d)")

_DIMENSIONS = {name: kind for kind, sizes in _MEASURES.items() for names in sizes for name in names.split()} | {
    name: names.split()[0] for names in _UNCONVERTIBLE for name in names.split()
}
_CURRENCY = re.compile(r"[$₩\\€£¥]|usd|krw|eur|jpy|cny|gbp")
_COUNTER = re.compile(rf" ?(%|[가-힣]{{1,3}}|{TECHNICAL_UNITS})(?![가-힣])")
_PER_TIME = re.compile("/[hs]")
NAMED_UNIT = re.compile(rf"[(\[] ?(?:단위 ?[:：]? ?)?({UNIT}(?:/{UNIT})?|[십백천]?[만억]|천|조) ?[)\]]")
_FIRST_DIGIT = re.compile(r"\.?\d")


class Unit(NamedTuple):
    name: str = ""
    size: float = 1  # in its dimension's base unit

    @property
    def dimension(self) -> str | None:
        """Quantities can be added only if they have the same one. A bare number goes with any."""
        name = fold(self.name).partition("/")[0].lstrip("0123456789,십백천만억조 ")
        return "time" if self == CLOCK else _DIMENSIONS.get(name, name) or None

    @property
    def scale(self) -> float:
        """1,000 for 천 명 and for 1,000톤."""
        text = fold(self.name)
        found = amount_in_digits(text if text[:1].isdecimal() else f"1{text}")
        return found[0] if found and "당" not in text else 1  # 십만 명당 is a rate

    @property
    def is_money(self) -> bool:
        return any(self.dimension == names.split()[0] for names in _CURRENCIES)

    @property
    def is_count(self) -> bool:
        """Such as 명, 건 or 개."""
        return bool(self.name) and not self.is_money and self.dimension not in (*_MEASURES, "%", "°c")

    def mixes_with(self, other: "Unit") -> bool:
        return None in (self.dimension, other.dimension) or self.dimension == other.dimension


CLOCK = Unit("h:mm")  # a time of day or a length of time, in seconds


def written_unit(text: str) -> Unit:
    """km for "3.5 km", 원 for "2억 원", and no name for a bare number."""
    text = fold(text)
    digit = _FIRST_DIGIT.search(text)
    amount = digit and amount_in_digits(text, digit.start())
    if not digit or not amount:
        return Unit()
    if RACE_TIME.match(text, digit.start()):
        return Unit("s")
    if currency := _CURRENCY.search(text, 0, digit.start()):
        return Unit(currency[0])
    if measure := MEASURE.match(text, amount[1]):
        per = _PER_TIME.match(text, measure.end())
        return Unit(measure[1] + (per[0] if per else ""), SIZES[measure[1]])
    counter = _COUNTER.match(text, amount[1]) or _CURRENCY.search(text, amount[1])
    return Unit(counter[0].strip() if counter else "")


@lru_cache(maxsize=1024)
def stated_unit(name: str) -> Unit:
    """From a header or a title, where a scale may be part of it: 천 명 has the size 1,000."""
    return Unit(name, Unit(name).scale * written_unit(f"1{fold(name)}").size)


def unit_in_name(name: str) -> str:
    """천 원 for "매출(천 원)", and empty if there is none."""
    return ["", *NAMED_UNIT.findall(name)][-1]
