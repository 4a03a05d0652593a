"""WikiTableQuestions' measure: an answer is a set, whose items match by text, number or date."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from koreapas.values.amounts import amount_in_digits
from koreapas.values.dates import date_at
from koreapas.values.folding import fold
from koreapas.values.truth import NO, YES

TOLERANCE = 1e-6

_TRAILING = re.compile(r"(?:(?<!^)\[[^\]]*\]|\[\d+\]|[•♦†‡*#+]|(?<!^) \([^)]*\))$")
_QUOTED = re.compile(r'"([^"]*)"')
_ISO_DATE = re.compile(r"(\d+|xxxx|xx)-(\d\d?|xx)-(\d\d?|xx)", re.IGNORECASE)
_NUMBER_WITH_UNIT = re.compile(r"[$€£#]?(-?)[$€£]?(?=\.?\d)")
_UNIT_WORDS = re.compile(r"(?:st|nd|rd|th|%| ?[a-z./]+(?: old)?)?")


@dataclass(frozen=True)
class Item:
    text: str  # normalised
    number: float | None = None
    date: tuple[int, int, int] | None = None  # -1 for a part that is not given

    def matches(self, other: "Item") -> bool:
        if self.number is not None and other.number is not None and abs(self.number - other.number) < TOLERANCE:
            return True
        return self.text == other.text or (self.date is not None and self.date == other.date)


def normalise(text: str) -> str:
    """Without accents, citations, trailing brackets, outer quotes or a final full stop."""
    letters = unicodedata.normalize("NFKD", text.replace("´", "'"))
    # Line by line, since a bracket on a line of its own is not a trailing one: white space is collapsed last.
    lines = "".join(letter for letter in letters if unicodedata.category(letter) != "Mn").strip().split("\n")
    text, before = "\n".join(map(fold, lines)), None
    while text != before:
        before, text = text, _TRAILING.sub("", text).strip()
        text = quoted[1].strip() if (quoted := _QUOTED.fullmatch(text)) else text
    return " ".join(text.removesuffix(".").split())


@lru_cache(maxsize=65536)
def predicted_item(text: str, canonical: str = "") -> Item:
    """Only a plain number or yyyy-mm-dd has a value. `canonical` is that form of a target, from a tagged file."""
    value = canonical or text
    try:
        if math.isfinite(number := float(value)):
            return Item(normalise(text), number)
    except ValueError:
        pass
    if found := _ISO_DATE.fullmatch(value):
        year, month, day = (int(part) if part.isdecimal() else -1 for part in found.groups())
        if month == day == -1 < year:
            return Item(normalise(text), year)
        if max(year, month, day) >= 0 and month <= 12 and day <= 31 and month and day:
            return Item(normalise(text), date=(year, month, day))
    return Item(normalise(text))


def target_item(text: str) -> Item:
    """Where no tagged file gives the value: a target is a date, or a number with at most a unit."""
    folded = fold(text)
    if (found := date_at(folded, 0, "mdy")) and found[1] == len(folded) and found[0].month:
        date = found[0]
        return Item(normalise(text), date=(date.year or -1, date.month, date.day or -1))
    lead = _NUMBER_WITH_UNIT.match(folded)
    if lead and (amount := amount_in_digits(folded, lead.end())) and _UNIT_WORDS.fullmatch(folded, amount[1]):
        return Item(normalise(text), -amount[0] if lead[1] else amount[0])
    return predicted_item(text)


def _distinct(items: Iterable[Item]) -> list[Item]:
    return list({item.date or (item.text if item.number is None else item.number): item for item in items}.values())


def same_denotation(texts: Iterable[str], targets: Iterable[Item]) -> bool:
    in_english = ({YES: "yes", NO: "no"}.get(text, text) for text in texts)
    predicted, expected = _distinct(map(predicted_item, in_english)), _distinct(targets)
    return len(predicted) == len(expected) and all(any(map(target.matches, predicted)) for target in expected)
