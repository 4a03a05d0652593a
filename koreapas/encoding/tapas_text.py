"""Numbers, dates and empty cells as TAPAS finds them, quirks included, since its checkpoints learnt from that."""

import datetime
import math
import re
from collections import Counter
from functools import lru_cache

import numpy as np

from koreapas.encoding.settings import MAX_INDEX
from koreapas.tables.table import Table
from koreapas.values.amounts import NUMBER_WORDS
from koreapas.values.column import MIN_PARSED_SHARE
from koreapas.values.mentions import ABOVE_CELL, BELOW_CELL, EQUAL

Date = tuple[int | None, int | None, int | None]
Value = float | Date

YEARS = range(1700, 2017)  # a date with no year counts as of 1900
LONGEST_DATE = 5  # words

_DATE_FORMATS = (
    "%B", "%Y", "%Ys", "%b %Y", "%B %Y", "%B %d", "%b %d", "%d %b", "%d %B", "%B %d, %Y", "%d %B %Y", "%m-%d-%Y",
    "%Y-%m-%d", "%Y-%m", "%d %b %Y", "%b %d, %Y", "%d.%m.%Y", "%A, %b %d", "%A, %B %d",
)  # fmt: skip
_MAY_BE_DATE = re.compile(r"(?:\d[\d.-]*s?|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*|[a-z]+day|[ ,])+")
_NUMBER = re.compile(r"(?:(?:^|\s)[+-])?(?:\.\d+|\d+(?:,\d\d\d)*(?:\.\d*)?)")
_WORD = re.compile(r"[^\W_]+")


def tapas_cell(text: str) -> str:
    return "" if text.lower().strip() in ("n/a", "?", "nan") or not _WORD.search(text) else text


def _number(text: str) -> float | None:
    try:
        number = float(re.sub("(?:st|nd|rd|th)$", "", text).replace(",", ""))
    except ValueError:
        return NUMBER_WORDS.get(text) if text.isascii() else None
    return number if math.isfinite(number) else None


@lru_cache(maxsize=65536)
def _date(text: str) -> Date | None:
    for spelling in _DATE_FORMATS if len(text) < 40 and _MAY_BE_DATE.fullmatch(text) else ():
        written = (text, spelling) if "Y" in spelling else (f"{text} 1900", f"{spelling} %Y")
        try:
            date = datetime.datetime.strptime(*written)
        except ValueError:
            continue
        if date.year in YEARS:
            has_month = any(mark in spelling for mark in "bBm")
            return (
                date.year if "Y" in spelling else None,
                date.month if has_month else None,
                date.day if "d" in spelling else None,
            )
    return None


@lru_cache(maxsize=65536)
def find_values(text: str) -> tuple[Value, ...]:
    """In order, leaving out any that lies within a longer one. 1999 is both a number and a date."""
    text = " ".join(text.lower().split())
    words = [word.span() for word in _WORD.finditer(text)]
    found: dict[tuple[int, int], list[Value]] = {}
    for span in dict.fromkeys([*(number.span() for number in _NUMBER.finditer(text)), *words]):
        if (number := _number(text[slice(*span)])) is not None:
            found[span] = [number]
    for place, (_, end) in enumerate(words):
        for start, _ in words[max(0, place + 1 - LONGEST_DATE) : place + 1]:
            if date := _date(text[start:end]):
                found.setdefault((start, end), []).append(date)
    values: list[Value] = []
    reached = -1
    for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
        if end > reached:
            values, reached = values + found[start, end], end
    return tuple(values)


@lru_cache(maxsize=256)
def column_values(cells: tuple[str, ...]) -> dict[int, Value]:
    """By row, each cell's first value of the kind that most cells have; dates win a tie."""
    found = [find_values(cell) for cell in cells]
    counts = Counter(kind for values in found for kind in {isinstance(value, tuple) for value in values})
    is_date = counts[True] >= counts[False]
    if not counts or counts[is_date] < MIN_PARSED_SHARE * len(cells):
        return {}
    suited = ([value for value in values if isinstance(value, tuple) == is_date] for values in found)
    return {row: values[0] for row, values in enumerate(suited) if values}


def _sort_keys(values: list[Value]) -> np.ndarray | None:
    """Dates compare by the parts that all of them have. None if the values cannot be compared."""
    dates = [value for value in values if isinstance(value, tuple)]
    if not dates:
        return np.array(values)
    parts = np.array(dates, dtype=float)
    shared = ~np.isnan(parts).any(axis=0)
    return parts[:, shared] @ np.array([10_000, 100, 1])[shared] if len(dates) == len(values) and shared.any() else None


def tapas_value_channels(question: str, table: Table, rows: np.ndarray, columns: np.ndarray) -> dict[str, np.ndarray]:
    """(1 + rows, columns) each."""
    channels = np.zeros((3, 1 + len(table.rows), len(columns)), dtype=np.int64)
    for place, column in enumerate(columns):
        values = column_values(tuple(table.column(column)))
        if not values or (keys := _sort_keys([*values.values()])) is None:
            continue
        lines, ranks = 1 + np.array([*values]), np.unique(keys, return_inverse=True)[1]
        channels[:2, lines, place] = ranks + 1, ranks.max() + 1 - ranks
        for mention in find_values(question):
            if (keys := _sort_keys([*values.values(), mention])) is not None:
                cells, asked = keys[:-1], keys[-1]
                channels[2, lines, place] |= (
                    EQUAL * (asked == cells) | BELOW_CELL * (asked < cells) | ABOVE_CELL * (asked > cells)
                )
    return dict(zip(("rank", "inverse_rank", "relation"), np.minimum(channels[:, [0, *(1 + rows)]], MAX_INDEX)))
