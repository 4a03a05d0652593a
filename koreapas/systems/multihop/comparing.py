"""Comparing two values that are given as text. The generator and the reader share it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from koreapas.systems.multihop.language import LIFESPAN, Language
from koreapas.values.column import read_number
from koreapas.values.dates import Date, date_at
from koreapas.values.folding import fold

DEMONYM_ENDING = re.compile(r"(?:i?an?|n|ese|i)$")


@lru_cache(maxsize=65536)
def first_date(text: str) -> tuple[Date, str] | None:
    """With its words."""
    text = fold(text)
    for start in re.finditer(r"(?<!\w)\w", text):
        if (found := date_at(text, start.start())) and found[0].year is not None:
            return found[0], text[start.start() : found[1]]
    return (Date(int(year[0])), year[0]) if (year := re.search(r"(?<!\d)\d{3,4}(?!\d)", text)) else None


def _years(text: str) -> tuple[float, float] | None:
    """The first and last moment that a date can mean."""
    if not (found := first_date(text)):
        return None
    year, month, day = found[0].year, found[0].month, found[0].day
    return (year or 0) + (max(month, 1) * 31 + day) / 372, (year or 0) + ((month or 12) * 31 + (day or 31)) / 372


def interval(relation: str, texts: Sequence[str], language: Language) -> tuple[float, float] | None:
    """`texts` is one value, or for a lifespan the birth and the death."""
    if relation == LIFESPAN:
        birth, death = map(_years, texts)
        return (death[0] - birth[1], death[1] - birth[0]) if birth and death else None
    if language.object_type(relation) == "date":
        return _years(texts[0])
    return None if (number := read_number(texts[0])) is None else (number, number)


def winner(relation: str, comparison: str, values: Sequence[Sequence[str]], language: Language) -> int | None:
    """Which of two is lower or higher. None if that is not certain, as between 1999 and May 1999."""
    first, second = (interval(relation, texts, language) for texts in values)
    if not first or not second or (first[0] <= second[1] and second[0] <= first[1]):
        return None
    return int((first > second) == (comparison == "lower"))


def sameness_key(text: str, language: Language) -> str:
    """One for Brazil and Brazilian."""
    name = language.canonical(text.strip(" ,"))
    return DEMONYM_ENDING.sub("", DEMONYM_ENDING.sub("", name)) if name.isascii() and len(name) > 4 else name
