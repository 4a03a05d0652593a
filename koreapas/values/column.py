"""The values of a column, read in the one way that suits most of its cells."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, Literal

import numpy as np

from koreapas.values.codes import dense_codes
from koreapas.values.dates import ORDERS, Date, read_clock, read_date
from koreapas.values.folding import fold
from koreapas.values.quantities import read_quantity

Kind = Literal["text", "number", "date", "clock"]

MIN_PARSED_SHARE = 0.7  # TAPAS's rule
SAMPLE_SIZE = 300  # cells that decide a long column's kind
VALUE_LENGTH = 100  # characters; a value stands at the start of its cell
MISSING = frozenset(
    [
        "",
        "-",
        "--",
        ".",
        "...",
        "?",
        "x",
        "n/a",
        "na",
        "nan",
        "null",
        "none",
        "없음",
        "미상",
        "불명",
        "미정",
        "미집계",
        "비공개",
        "해당없음",
        "해당 없음",
    ]
)

_PLAIN_NUMBER = re.compile(r"(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)([가-힣%]{0,4})", re.ASCII)
_BARE_INTEGER = re.compile(r"\d{1,4}")
_LIST_MARK = re.compile(r"\(\d\d?\)")


@dataclass(frozen=True)
class ColumnValues:
    kind: Kind
    values: np.ndarray  # (rows,) comparable within the column; NaN where a cell has no value

    @cached_property
    def ranks(self) -> np.ndarray:
        """Dense and ascending from 1, with 0 for no value."""
        ranks = np.zeros(len(self.values), dtype=np.int64)
        known = ~np.isnan(self.values)
        ranks[known] = dense_index(self.values[known]) + 1
        return ranks

    @cached_property
    def inverse_ranks(self) -> np.ndarray:
        return np.where(self.ranks > 0, self.ranks.max(initial=0) + 1 - self.ranks, 0)


def rank_column(cells: Sequence[str]) -> list[int]:
    """Dense ascending ranks from 1; 0 for a cell with no value, and for every cell of a column of text."""
    return read_column(["" if cell is None else str(cell) for cell in cells]).ranks.tolist()


def leading_values(cells: Sequence[str]) -> np.ndarray:
    """NaN for a cell that has none. Unlike a rank, it does not depend on the other cells."""

    def value(cell: str) -> float | None:
        if (date := _date("ymd", cell) or _date("mdy", cell)) and (date.year or date.month):
            return (date.year or 0) + (date.month or 0) / 100 + (date.day or 0) / 10_000
        return read_number(cell)

    return np.array([value(cell) for cell in cells], dtype=float)


def dense_index(values: np.ndarray) -> np.ndarray:
    """Each value's place among the distinct values."""
    return dense_codes(values)[0]


def read_column(cells: Sequence[str]) -> ColumnValues:
    filled = [cell for cell in cells if cell]
    spread = (fold(cell[:VALUE_LENGTH]) for cell in filled[:: len(filled) // SAMPLE_SIZE + 1])
    sample = [text for text in spread if text not in MISSING]
    best, needed = None, max(1, math.ceil(MIN_PARSED_SHARE * len(sample)))
    for reading in _readings(sample):
        # A reading is given up as soon as it cannot beat the best, which for a column of names is at once.
        spare = len(sample) - needed
        for text in sample:
            if spare < 0:
                break
            spare -= reading[1](text) is None
        if spare >= 0:
            best, needed = reading, needed + spare + 1
    if best is None:
        return ColumnValues("text", np.full(len(cells), np.nan))
    known = {cell: best[1](cell) for cell in set(cells)}
    values = [known[cell] for cell in cells]
    return ColumnValues(best[0], _date_keys(values) if best[0] == "date" else np.array(values, dtype=float))


def _readings(sample: list[str]) -> list[tuple[Kind, Callable[[str], Any]]]:
    """The ways to read a column. Of two that explain as many cells, the earlier wins: 2016.10 is a month."""
    if all(map(_LIST_MARK.fullmatch, sample)):
        return [("number", lambda cell: (number := read_number(cell)) and -number)]  # (1), (2), (3) count upwards
    if all(map(_BARE_INTEGER.fullmatch, sample)):
        return [("number", read_number)]
    orders = ORDERS if any("/" in text or text.count(".") + text.count("-") > 1 for text in sample) else ORDERS[:1]
    return [*(("date", partial(_date, order)) for order in orders), ("clock", _clock), ("number", read_number)]


def read_number(cell: str) -> float | None:
    """Most cells are a plain number with at most a word after it, which means the same in every row."""
    if (plain := _PLAIN_NUMBER.fullmatch(cell)) and (size := _size_of_one(plain[2])):
        number = float(plain[1].replace(",", ""))
        return number if size == 1 else round(number * size, 4)
    return read_quantity(fold(cell[:VALUE_LENGTH]))


@lru_cache(maxsize=1024)
def _size_of_one(word: str) -> float | None:
    """None unless the word only multiplies."""
    one, two = read_quantity(f"1{word}"), read_quantity(f"2{word}")
    return one if one and one >= 1 and two == 2 * one else None


def _clock(cell: str) -> float | None:
    return read_clock(fold(cell[:VALUE_LENGTH]))


@lru_cache(maxsize=4096)
def _date(order: str, cell: str) -> Date | None:
    return read_date(fold(cell[:VALUE_LENGTH]), order)


def _date_keys(dates: Sequence[Date | None]) -> np.ndarray:
    keys: list[float | None] = []
    previous = None
    for date in dates:
        if date and date.year is None and previous and previous.year is not None:
            # Lists give the year once: after 2014년 12월 28일 comes 1월 4일.
            date = date._replace(year=previous.year + (previous.month - date.month > 6))
        keys.append(date.key() if date else None)
        previous = date or previous
    return np.array(keys, dtype=float)
