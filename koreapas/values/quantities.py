"""An amount with its sign and unit, as one number: lengths in metres, masses in grams, times in seconds."""

import re

from koreapas.values.amounts import DIGITS, amount_in_digits, amount_in_words, to_float

_DAY = 86400
_UNITS = {
    spelling: size
    for spellings, size in {
        "mm 밀리미터": 1e-3, "cm 센티미터 센티": 1e-2, "m 미터": 1, "km 킬로미터": 1e3,
        "in inch inches 인치": 0.0254, "ft feet 피트": 0.3048, "yd 야드": 0.9144, "mi mile miles 마일": 1609.344,
        "m2 제곱미터": 1, "평": 400 / 121, "ha 헥타르": 1e4, "km2 제곱킬로미터": 1e6,
        "mg 밀리그램": 1e-3, "g 그램": 1, "kg 킬로그램": 1e3, "t ton tons 톤": 1e6,
        "oz 온스": 28.349523125, "lb lbs": 453.59237,
        "ml 밀리리터": 1e-3, "l 리터": 1,
        "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
        "ms": 1e-3, "s sec second seconds 초": 1, "min minute minutes 분": 60, "h hr hrs hour hours 시간": 3600,
        "day days 일": _DAY, "week weeks 주 주일": 7 * _DAY,
        "month months 개월 달": 30.4375 * _DAY, "yr yrs year years 년": 365.25 * _DAY,
    }.items()
    for spelling in spellings.split()
}  # fmt: skip
_MONEY_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9}

_UNIT = re.compile(rf" ?({'|'.join(sorted(_UNITS, key=len, reverse=True))})(?![a-z]|러|기) ?")
_QUALIFIER = re.compile(
    r"(?:약|대략|총|최대|최소|평균|공동|제|만(?= ?\d+ ?[세살])|about|approx\.?|over|under|ca?\.|no\.|[~≈<>≤≥#=]) ?"
)
_CURRENCY = r"(?:(?:us|hk|[ac])?[$₩\\€£¥]|usd|krw|eur|jpy|cny|gbp)"
_LEAD = re.compile(rf"(?:([-△▽▼])|[+▲])? ?({_CURRENCY})? ?(-)?")
_MONEY_SCALE = re.compile(r" ?([kmb])\b")
_BRACKETED = re.compile(rf"\(({_CURRENCY}? ?{DIGITS}[^()\d]{{0,5}})\)[^()\d]{{0,5}}$")
_RACE_TIME = re.compile(r"(?:(\d+):)?(\d+)(?::|')(\d\d)(?:(?:\.|\"|'')(\d+))?(?!\d)")
_HUNDREDTHS = re.compile(r"(?<=초) ?(\d\d)$")
_RANGE_END = re.compile(rf" ?[~-] ?{DIGITS} ?([십백천만억조]*)")
# After the amount: a short counter such as 명 or %, then perhaps a remark or the other end of a range.
_TAIL = re.compile(r"[^\d(\[~,/-]{0,8}(?:$|[(\[~/*※†-]|,(?!\d))")


def read_quantity(text: str) -> float | None:
    """The size of the quantity that the whole of a folded text states."""
    if bracketed := _BRACKETED.match(text):
        inner = read_quantity(bracketed[1])
        return None if inner is None else -inner
    while qualifier := _QUALIFIER.match(text):
        text = text[qualifier.end() :]
    lead = _LEAD.match(text)
    assert lead, "every part of the pattern is optional"
    found = quantity_at(text, lead.end(), money=bool(lead[2]))
    if found is None:
        return amount_in_words(text)
    size, end = found
    if not _TAIL.match(text, end):
        return None
    return -size if lead[1] or lead[3] else size


def quantity_at(text: str, start: int, money: bool = False) -> tuple[float, int] | None:
    """The unsigned quantity that begins at `start`, and where it ends."""
    if race := _RACE_TIME.match(text, start):
        hours, minutes, seconds, fraction = race.groups("0")
        return to_float(hours) * 3600 + to_float(minutes) * 60 + to_float(f"{seconds}.{fraction}"), race.end()
    found = amount_in_digits(text, start)
    if found is None:
        return None
    size, end = found
    if money and (scale := _MONEY_SCALE.match(text, end)):
        return size * _MONEY_SCALES[scale[1]], scale.end()
    if text[end - 1].isdigit() and (other_end := _RANGE_END.match(text, end)):
        # In 3~5만 km the scale and the unit belong to both ends.
        scaled = amount_in_digits(text[start:end] + other_end[1])
        size, end = scaled[0] if scaled else size, other_end.end()
    return _with_units(text, size, end)


def _with_units(text: str, size: float, end: int) -> tuple[float, int]:
    """Convert by the unit at `end`, and add the smaller parts of 5년 8개월 or 1m 80cm."""
    unit = _UNIT.match(text, end)
    if not unit:
        return size, end
    size *= _UNITS[unit[1]]
    while (part := amount_in_digits(text, unit.end())) and (smaller := _UNIT.match(text, part[1])):
        size += part[0] * _UNITS[smaller[1]]
        unit = smaller
    if hundredths := _HUNDREDTHS.match(text, unit.end(1)):
        return round(size + int(hundredths[1]) / 100, 9), hundredths.end()
    return round(size, 9), unit.end()
