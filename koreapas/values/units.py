"""Units of measure, and the one that a quantity is written in."""

import re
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
_UNCONVERTIBLE = ["원 ₩ \\ krw", "달러 $ usd", "유로 € eur", "엔 ¥ jpy", "파운드 £ gbp", "위안 cny", "% 퍼센트"]

SIZES = {name: size for sizes in _MEASURES.values() for names, size in sizes.items() for name in names.split()}
MEASURE = re.compile(rf" ?({'|'.join(sorted(SIZES, key=len, reverse=True))})(?![a-z]|러|기) ?")
RACE_TIME = re.compile(r"(?:(\d+):)?(\d+)(?::|')(\d\d)(?:(?:\.|\"|'')(\d+))?(?!\d)")

_DIMENSIONS = {name: kind for kind, sizes in _MEASURES.items() for names in sizes for name in names.split()} | {
    name: names for names in _UNCONVERTIBLE for name in names.split()
}
_CURRENCY = re.compile(r"[$₩\\€£¥]|usd|krw|eur|jpy|cny|gbp")
_COUNTER = re.compile(r" ?(%|[가-힣]{1,3})(?![가-힣])")
_FIRST_DIGIT = re.compile(r"\.?\d")


class Unit(NamedTuple):
    name: str = ""
    size: float = 1  # in its dimension's base unit

    @property
    def dimension(self) -> str | None:
        """Quantities can be added only if they have the same one. A bare number goes with any."""
        name = fold(self.name).lstrip("십백천만억조 ")
        return _DIMENSIONS.get(name, "count") if name else None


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
        return Unit(measure[1], SIZES[measure[1]])
    counter = _COUNTER.match(text, amount[1]) or _CURRENCY.search(text, amount[1])
    return Unit(counter[0].strip() if counter else "")


def stated_unit(name: str) -> Unit:
    """From a header or a title, where a scale may be part of it: 천 명 has the size 1,000."""
    text = f"1{fold(name)}"
    scale = amount_in_digits(text)
    return Unit(name, (scale[0] if scale else 1) * written_unit(text).size)
