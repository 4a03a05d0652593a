"""An amount with its sign and unit, as one number: lengths in metres, masses in grams, times in seconds."""

import re

from koreapas.values.amounts import DIGITS, amount_in_digits, amount_in_words, to_float
from koreapas.values.units import MEASURE, RACE_TIME, SIZES

_MONEY_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9}

_QUALIFIER = re.compile(
    r"(?:약|대략|총|최대|최소|평균|공동|제|만(?= ?\d+ ?[세살])|about|approx\.?|over|under|ca?\.|no\.|[~≈<>≤≥#=]) ?"
)
CURRENCY = r"(?:(?:us|hk|[ac])?[$₩\\€£¥]|usd|krw|eur|jpy|cny|gbp)"
_LEAD = re.compile(rf"(?:([-△▽▼])|[+▲])? ?({CURRENCY})? ?(-)?")
_MONEY_SCALE = re.compile(r" ?([kmb])\b")
_BRACKETED = re.compile(rf"\(({CURRENCY}? ?{DIGITS}[^()\d]{{0,5}})\)[^()\d]{{0,5}}$")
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
    if race := RACE_TIME.match(text, start):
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
    unit = MEASURE.match(text, end)
    if not unit:
        return size, end
    size *= SIZES[unit[1]]
    while (part := amount_in_digits(text, unit.end())) and (smaller := MEASURE.match(text, part[1])):
        size += part[0] * SIZES[smaller[1]]
        unit = smaller
    if hundredths := _HUNDREDTHS.match(text, unit.end(1)):
        return round(size + int(hundredths[1]) / 100, 9), hundredths.end()
    return round(size, 9), unit.end()
