"""A cell as a figure to compute with. Unlike a rank, a sum must not rest on a guess, so all of the text must fit."""

import re
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple

from koreapas.values.amounts import DIGITS, amount_in_words
from koreapas.values.dates import read_clock
from koreapas.values.folding import fold
from koreapas.values.quantities import CURRENCY, read_quantity
from koreapas.values.units import CLOCK, MEASURE_NAMES, TECHNICAL_UNITS, UNIT, Unit, written_unit

EXACT_DECIMALS, ROUNDED_DECIMALS = 9, 4
MAX_LENGTH = 100  # characters

_PLAIN = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?", re.ASCII)
_CLOCK = re.compile(r"(\d{1,5}):([0-5]\d)(?::([0-5]\d))?")
_TIME_OF_DAY = re.compile(r"(?:오전|오후)? ?\d\d?(?:시(?: ?\d\d?분| ?반)?|:\d\d)(?: ?[ap]m)?")
_REMARK = re.compile(r"(?<=[^(]) ?(?:\([^()]*\)|\[[^\[\]]*\]|[*†]+)$")
_COUNTER = (
    rf"(?!이상|이하|미만|초과|내외)[가-힣]{{1,3}}|{fold(UNIT)}|°c|ea|{TECHNICAL_UNITS}"
    rf"|(?<= )[a-z]{{2,10}}|[kmb]|{CURRENCY}"
)
_QUANTITY = re.compile(
    rf"(?:(?:약|총|만) ?)?\(?[-+△▲▽▼]? ?{CURRENCY}? ?-?"
    rf"(?:\d+:\d\d\.\d+|(?>{DIGITS} ?[십백천만억조]* ?여? ?(?:(?:{MEASURE_NAMES})(?![a-z]|러|기))? ?)++)"
    rf"(?:{_COUNTER})?\)?"
)
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])0,\d")
_TRAILING_MINUS = re.compile(r"([\d,.]+)-")
_SHORT_PRICE = re.compile(r"\d+ ?억 ?(?:\d ?[천백] ?)+|\d+ ?억 ?\d,?\d{3}")  # 3억 5천 is 3억 5천만
_SCALE_WORD = re.compile(r"[십백천만억조]|illion|thousand")
_NOTE_MARK = re.compile(r"(?<=[\d%가-힣)])(?<!^10)(?<![×x]10)(?:[⁰¹²³⁴-⁹]+[⁾)]?)+$|(?<=\d) ?(?:주\d*\)| [pe]\))$")
_POWER = re.compile(r"(?:^|[×x] ?)10[⁻⁰¹²³⁴-⁹]")
_DOWN = re.compile(r"^(?:[↓⬇↘]|하락|하한가?|영하|마이너스|지하(?= ?\d+ ?층)|b(?=\d+ ?[f층]$)) ?")
_UP = re.compile(r"^(?:[↑⬆↗]|상승|상한가?|보합|영상|지상(?= ?\d+ ?층)) ?|(?<=\d)f$")
_ARROW_AFTER = re.compile(r"(\d.*?) ?([↑↓▲▼▽])")
_NIL = ("무료", "면제", "free")
_SPREADSHEET_ERROR = re.compile(
    r"#(?:REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!|#+)|=\S.*|[-+]?(?i:inf|infinity)"
)
_MISTYPED = re.compile(r"[\d,.]*\d[\d,.]*[OolI][\d,.OolI]*")
_PHONE = re.compile(r"(?:\+?\d{2,4}[-) .]\d{3,4}[- .]\d{4}|1[5-8]\d\d-\d{4})(?:[~,/]\d+)?")


class Figure(NamedTuple):
    size: Decimal  # in its dimension's base unit, if it has a unit
    unit: Unit = Unit()
    is_scaled: bool = False  # by a word such as 만, so the scale of its column does not apply again

    def within(self, unit: Unit) -> Decimal:
        """As a cell of a column in that unit would show it."""
        if self.unit.name:
            return self.size / decimal_of(unit.size)
        return self.size / decimal_of(unit.scale) if self.is_scaled else self.size


def decimal_of(number: float) -> Decimal:
    return Decimal(f"{number:.15g}")  # the digits that were meant, not the binary fraction


def without_note_mark(text: str) -> str:
    """275¹⁾ is 275, which folding would make 2751. 10³ is a power."""
    return _NOTE_MARK.sub("", text)


def read_figure(text: str) -> Figure | None:
    if len(text) > MAX_LENGTH or _POWER.search(text):
        return None
    return (
        Figure(Decimal(text.replace(",", "")))
        if _PLAIN.fullmatch(text)
        else _read_spelled(fold(without_note_mark(text)))
    )


@lru_cache(maxsize=4096)
def _read_spelled(text: str) -> Figure | None:
    text = _REMARK.sub("", text)
    text = _UP.sub("", _DOWN.sub("-", text))
    if falling := _ARROW_AFTER.fullmatch(text):
        text = "-" * (falling[2] in "↓▼▽") + falling[1]
    if text in _NIL:
        return Figure(Decimal())
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds = map(int, clock.groups("0"))
        return Figure(Decimal(3600 * hours + 60 * minutes + seconds), CLOCK)
    if _TIME_OF_DAY.fullmatch(text) and (time := read_clock(text)) is not None:
        return Figure(decimal_of(time), CLOCK)
    if negative := _TRAILING_MINUS.fullmatch(text):
        text = f"-{negative[1]}"
    text += "만" * bool(_SHORT_PRICE.fullmatch(text))
    is_scaled = bool(_SCALE_WORD.search(text))
    if _QUANTITY.fullmatch(text) and not _DECIMAL_COMMA.search(text):
        size = read_quantity(text)
        return None if size is None else Figure(decimal_of(size), written_unit(text.replace("여", "")), is_scaled)
    if is_scaled and len(text) > 1 and (amount := amount_in_words(text)) is not None:
        return Figure(decimal_of(amount), Unit("원") if text.endswith("원") else Unit(), is_scaled)
    return None


def is_broken_figure(text: str) -> bool:
    """It plainly stands for a figure, in whatever column: #REF!, a formula, 1,5OO, or more digits than can be read."""
    if len(text) > MAX_LENGTH and _PLAIN.fullmatch(text):
        return True
    return bool(_SPREADSHEET_ERROR.fullmatch(text) or _MISTYPED.fullmatch(text))


def is_phone_number(text: str) -> bool:
    return bool(_PHONE.fullmatch(text.lstrip("(").replace(") ", ")")))


def plain_number(number: Decimal) -> str:
    """Exact if its decimals end; otherwise to four decimals, or four digits of a small number."""
    text = f"{number:.{EXACT_DECIMALS + 3}f}".rstrip("0")
    if len(text.partition(".")[2]) > EXACT_DECIMALS or (number and not Decimal(text)):
        return f"{number:.{max(ROUNDED_DECIMALS, ROUNDED_DECIMALS - 1 - number.adjusted())}f}"
    return text.removesuffix(".") if number else "0"


def clock_text(seconds: Decimal) -> str:
    minutes, second = divmod(int(abs(seconds).to_integral_value(ROUND_HALF_UP)), 60)
    return f"{'-' * (seconds < 0)}{minutes // 60}:{minutes % 60:02}" + (f":{second:02}" if second else "")
