"""Whether two items of an answer say the same, though they are written otherwise."""

import re
from collections.abc import Sequence

from koreapas.tables.word_order import text_key
from koreapas.values.figures import read_figure
from koreapas.values.periods import read_period
from koreapas.values.truth import read_truth

TOLERANCE = 0.0055  # an expected figure has two decimals

_UNIT_AFTER = re.compile(r"(?<=\d)[^\d십백천만억조]{1,4}$")


def same_item(given: str, expected: str) -> bool:
    first, second = given.rsplit(": ", 1), expected.rsplit(": ", 1)
    return len(first) == len(second) and all(map(_same_value, first, second))


def same_items(given: Sequence[str], expected: Sequence[str]) -> bool:
    """In any order, and however often each is repeated."""
    given, expected = list(dict.fromkeys(given)), list(dict.fromkeys(expected))
    if len(given) != len(expected):
        return False
    is_same_text = {*map(text_key, given)} == {*map(text_key, expected)}
    return is_same_text or all(any(same_item(item, one) for item in given) for one in expected)


def _same_value(given: str, expected: str) -> bool:
    if text_key(given) == text_key(expected):
        return True
    first, second = (read_figure(_UNIT_AFTER.sub("", text)) for text in (given, expected))
    if first and second:
        return abs(first.size - second.size) <= TOLERANCE
    return any(read(given) is not None and read(given) == read(expected) for read in (read_period, read_truth))
