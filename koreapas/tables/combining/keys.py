"""Finding the columns on which two tables join, by their values."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from koreapas.tables.column import Column, Kind
from koreapas.tables.combining.matching import (
    PLACE_WORDS,
    bare_name,
    holds_districts,
    holds_provinces,
    key_numbers,
    names_in,
    words_of,
)
from koreapas.tables.typed import TypedTable
from koreapas.tables.word_order import text_key
from koreapas.values.regions import is_region

SEARCHED_COLUMNS = 40
MIN_SHARED = 0.5  # of the values of the side that has fewer
STILL_MATCHED = 0.7  # of the rows, after one more key
SAMPLE = 5000  # names of a column
LONG_CODE = 4  # digits, from which two columns do not share numbers by chance

_ROW_NUMBER = re.compile(r"연번|순번|번호|순위|순서|no\.?|index")


class Keys(NamedTuple):
    own: tuple[str, ...]
    other: tuple[str, ...]


class _Pair(NamedTuple):
    own: Column
    other: Column
    shared: int  # values


def find_keys(table: TypedTable, other: TypedTable, *left_out: Collection[str]) -> Keys | None:
    """The best pair of columns; and more for as long as neither table has one row to a key."""
    own_out, other_out = left_out or ((), ())
    usable = [
        pair for pair in _pairs(table, other) if pair.own.name not in own_out and pair.other.name not in other_out
    ]
    pairs = sorted(
        usable,
        key=lambda pair: (
            pair.shared < 2,
            pair.own.kind.is_time,
            -pair.shared,
            holds_provinces(pair.own) or holds_provinces(pair.other),
        ),
    )
    if not pairs or pairs[0].shared < 2:
        return None
    own, theirs = _with_province(table, pairs[0].own), _with_province(other, pairs[0].other)
    for pair in pairs[1:]:
        if pair.own in own or pair.other in theirs or (not pair.own.kind.is_time and pair.shared < 2):
            continue
        is_settled = is_unique(table, own) or is_unique(other, theirs)
        is_one_period = pair.own.kind.is_time and min(_count(pair.own), _count(pair.other)) == 1
        wider = [*own, pair.own], [*theirs, pair.other]
        if is_one_period or (not is_settled and _matched(*wider) >= STILL_MATCHED * _matched(own, theirs)):
            own, theirs = wider
    return Keys(tuple(one.name for one in own), tuple(one.name for one in theirs))


def is_unique(table: TypedTable, columns: list[Column]) -> bool:
    rows = np.all([table.hidden == 0, *(one.known for one in columns)], axis=0)
    return len(np.unique(np.stack([one.order[rows] for one in columns], axis=1), axis=0)) == rows.sum()


def matched_share(many: list[Column], one: list[Column]) -> float:
    own, theirs = key_numbers(many, one)
    return float(((own >= 0) & np.isin(own, theirs)).mean())


def _matched(own: list[Column], theirs: list[Column]) -> float:
    return max(matched_share(own, theirs), matched_share(theirs, own))


def _count(column: Column) -> int:
    return len(np.unique(column.order[column.known]))


def _with_province(table: TypedTable, column: Column) -> list[Column]:
    if not holds_districts(column) or holds_provinces(column):
        return [column]
    return [*[one for one in _candidates(table) if holds_provinces(one)][:1], column]


def _candidates(table: TypedTable) -> list[Column]:
    columns = map(table.column, range(min(len(table.names), SEARCHED_COLUMNS)))
    return [one for one in columns if one.kind != Kind.YES_NO and one.known.any() and not one.decimals]


def _pairs(table: TypedTable, other: TypedTable) -> Iterator[_Pair]:
    for own in _candidates(table):
        for theirs in (one for one in _candidates(other) if _may_pair(own, one)):
            sides = _with_province(table, own), _with_province(other, theirs)
            shared = max(_shared(*sides), _shared(*sides[::-1]))
            if shared >= MIN_SHARED * min(_count(own), _count(theirs)) and shared:
                is_named_alike = text_key(own.name) == text_key(theirs.name)
                yield _Pair(own, theirs, shared + (is_named_alike and shared > 1))


def _shared(many: list[Column], one: list[Column]) -> int:
    own, theirs = key_numbers(many, one)
    return len(np.intersect1d(own[own >= 0], theirs))


def _may_pair(own: Column, other: Column) -> bool:
    if own.kind.is_time or other.kind.is_time:
        return own.kind.is_time and other.kind.is_time
    if own.kind == other.kind == Kind.NUMBER:  # an amount is no key, whatever it is called
        return False
    shared = _tokens(own) & _tokens(other)
    if all(token.isdecimal() and len(token) < LONG_CODE for token in shared):
        names = text_key(own.name), text_key(other.name)
        is_named_alike = names[0] in names[1] or names[1] in names[0]
        return bool(shared) and is_named_alike and not any(map(_ROW_NUMBER.fullmatch, names))
    return True


_TOKENS: WeakKeyDictionary[Column, frozenset[str]] = WeakKeyDictionary()


def _tokens(column: Column) -> frozenset[str]:
    """Two columns that share none of these share no name."""
    if column not in _TOKENS:
        names = [words_of(name) for name in names_in(column)[0][:SAMPLE]]
        places = (word for words in names if len(words) > 1 for word in words[:PLACE_WORDS] if is_region(word))
        _TOKENS[column] = frozenset(map(bare_name, (*map("".join, names), *places)))
    return _TOKENS[column]
