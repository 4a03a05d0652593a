"""The values that a question mentions, and how a column's cells compare with them."""

import re
from dataclasses import dataclass

import numpy as np

from koreapas.values.column import ColumnValues, Kind
from koreapas.values.dates import Date, date_at, read_clock
from koreapas.values.folding import fold
from koreapas.values.quantities import quantity_at

EQUAL, BELOW_CELL, ABOVE_CELL = 1, 2, 4  # TAPAS's relation bits

_VALUE_START = re.compile(r"(?<![\d.,:])\d")


@dataclass(frozen=True)
class Mention:
    """A closed interval, since 2016년 equals every day of that year."""

    kind: Kind
    low: float
    high: float


def find_mentions(question: str) -> list[Mention]:
    text = fold(question)
    mentions = []
    end = 0
    for digit in _VALUE_START.finditer(text):
        if digit.start() >= end:
            found, end = mentions_at(text, digit.start())
            mentions += found
    return mentions


def mentions_at(text: str, start: int) -> tuple[list[Mention], int]:
    """Every reading of the value that begins there in a folded text, and where it ends."""
    mentions, end = [], start
    if (clock := read_clock(text[start : start + 20])) is not None:
        mentions.append(Mention("clock", clock, clock))
    if found := date_at(text, start):
        date, end = found
        mentions.append(_period(date))
        if date.year is not None:
            mentions.append(Mention("number", date.year, date.year))
    elif quantity := quantity_at(text, start):
        size, end = quantity
        mentions.append(Mention("number", size, size))
        if 1000 <= size < 3000 and size.is_integer():
            mentions.append(_period(Date(int(size))))
    return mentions, end


def _period(date: Date) -> Mention:
    last = Date(date.year, date.month or 12, date.day or 31, 86400)
    return Mention("date", date.key(), last.key())


def relations(mentions: list[Mention], column: ColumnValues, rows: np.ndarray) -> np.ndarray:
    """For each of those rows, the relation bits of all the mentions of the column's kind."""
    values = column.values[rows]
    bits = np.zeros(len(rows), dtype=np.int64)
    for mention in mentions:
        if mention.kind == column.kind:
            bits |= EQUAL * ((mention.low <= values) & (values <= mention.high))
            bits |= BELOW_CELL * (mention.high < values) | ABOVE_CELL * (mention.low > values)
    return bits
