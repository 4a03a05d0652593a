"""Ranges as tables print them: "20~29세", "1억 원 초과", "30 이상 40 미만"."""

import re
from typing import NamedTuple

from koreapas.values.figures import Figure, read_figure
from koreapas.values.folding import fold
from koreapas.values.units import Unit

MAX_LENGTH = 80

_AMOUNT = r"\d[\d,.십백천만억조 ]*?(?:k?m[23]|[^\d\s~∼–-]{0,4}?)"
_LOW = rf"(?P<low>{_AMOUNT}) ?(?P<from>이상|초과|부터)"
_HIGH = rf"(?P<high>{_AMOUNT}) ?(?P<to>이하|미만|까지|이내)"
_DASH = " ?[~∼–-] ?"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_LOW}(?:{_DASH}|,? ?){_HIGH}",
        rf"{_LOW}?{_DASH}{_HIGH}?",
        rf"{_LOW}(?:{_DASH})?",
        rf"(?:{_DASH})?{_HIGH}",
        rf"{_LOW}?(?:{_DASH}|\+)",
        rf"{_DASH}{_HIGH}?",
    )
]
_DECADE = re.compile(r"([1-9]0) ?대")
_AFTER_DIGITS = re.compile(r"[\d,.]+(.*)")


class Bracket(NamedTuple):
    low: Figure | None
    high: Figure | None
    has_low: bool = True  # the bound itself is within it
    has_high: bool = True

    def edge(self, unit: Unit) -> float:
        """Of one that is open on one side."""
        bound = self.low or self.high
        assert bound is not None
        return float(_size(bound, unit))

    def holds(self, amount: Figure, unit: Unit) -> bool:
        """`unit` is the column's, for bounds that have none of their own."""
        own = next((bound.unit for bound in (self.high, self.low) if bound and bound.unit.name), unit)
        if not own.mixes_with(amount.unit):
            return False
        size = _size(amount, own)
        is_above = not self.low or size > (low := _size(self.low, unit)) or (self.has_low and size == low)
        return is_above and (not self.high or size < (top := _size(self.high, unit)) or (self.has_high and size == top))


def _size(figure: Figure, unit: Unit) -> float:
    return float(figure.size) * (1 if figure.unit.name or figure.is_scaled else unit.size)


def read_bracket(text: str) -> Bracket | None:
    text = fold(text).removeprefix("만").strip()
    if decade := _DECADE.fullmatch(text):
        text = f"{decade[1]} 이상 {int(decade[1]) + 10} 미만"
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None) if len(text) <= MAX_LENGTH else None
    if not found:
        return None
    parts = found.groupdict()
    written = [parts.get("low"), parts.get("high")]
    low, high = (read_figure(one) if one else None for one in written)
    if [bool(low), bool(high)] != [bool(one) for one in written]:
        return None
    if low and high and not low.unit.name and (suffix := _AFTER_DIGITS.fullmatch(parts["high"])):
        # In 100~200만 원, the first bound has the second's scale; in 5,000~1만 원 only its unit.
        shared = [read_figure(parts["low"] + ending) for ending in (suffix[1], high.unit.name)]
        low = next((one for one in shared if one and one.size <= high.size), low)
    return Bracket(low, high, parts.get("from") != "초과", parts.get("to") != "미만")
