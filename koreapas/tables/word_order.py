"""A column's distinct texts as words: which are the same, and their order."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from koreapas.values.folding import fold
from koreapas.values.texts import UNUSUAL_LETTER, Texts

DIGITS_WIDTH = 20
SEARCHES = 200  # after which an index is quicker

_BLANK = frozenset(["", "-", "--", "n/a", "nan", "null", "..."])
_DIGIT_RUN = re.compile(r"\d+")


class Words(NamedTuple):
    words: list[str]  # in order, each as it is first written
    places: Mapping[str, int]  # among them, by text_key
    of_texts: np.ndarray  # each distinct text's place; NaN for a blank


def text_key(text: str) -> str:
    """Texts are the same if they differ only in spacing, case or width."""
    return fold(text).replace(" ", "")


def natural_order(key: str) -> tuple[str, str]:
    """2호 comes before 10호."""
    return _DIGIT_RUN.sub(lambda digits: digits[0].zfill(DIGITS_WIDTH), key), key


def words_in(texts: Texts) -> Words:
    if texts.is_many and not texts.matching(rf"\d{{{DIGITS_WIDTH + 1}}}").any():
        return _many_words(texts)
    keys = [text_key(text) for text in texts.distinct]
    spelling = {key: text for key, text in zip(keys[::-1], texts.distinct[::-1]) if key not in _BLANK}
    places = {key: place for place, key in enumerate(sorted(spelling, key=natural_order))}
    return Words([spelling[key] for key in places], places, np.array([places.get(key, np.nan) for key in keys], float))


def _many_words(texts: Texts) -> Words:
    """The same, in polars."""
    import polars as pl

    keys = texts.series.str.to_lowercase().str.replace_all(" ", "", literal=True)
    if unusual := texts.found(UNUSUAL_LETTER):
        keys = keys.scatter([*unusual], [*map(text_key, unusual.values())])
    frame = pl.DataFrame({"key": keys}).with_row_index().filter(~pl.col("key").is_in([*_BLANK]))
    key, order = pl.col("key"), ["key"]
    if not _have_aligned_digits(Texts(frame["key"], np.zeros(0, dtype=int))):
        padded = key.str.replace_all(r"\d+", "0" * DIGITS_WIDTH + "${0}")
        frame = frame.with_columns(padded=padded.str.replace_all(rf"0*(\d{{{DIGITS_WIDTH}}})", "${1}"))
        order = ["padded", "key"]
    if len(order) > 1 or not frame["key"].is_sorted():
        frame = frame.sort(order, maintain_order=True)
    is_new = frame.select(key.ne_missing(key.shift())).to_series().to_numpy()
    rows, places = frame["index"].to_numpy(), np.full(texts.count, np.nan)
    places[rows] = is_new.cumsum() - 1
    words = np.fromiter(texts.distinct, dtype=object, count=texts.count)[rows[is_new]].tolist()
    return Words(words, _SearchedPlaces(words), places)


def _have_aligned_digits(keys: Texts) -> bool:
    """As codes do, or they have none. Their plain order is then the natural one."""
    if not keys.matching(r"\d").any():
        return True
    shape = "".join("[0-9]" if letter.isdecimal() else r"\D" for letter in keys.text(0))
    return bool(keys.matching(f"^{shape}$").all())


class _SearchedPlaces(Mapping[str, int]):
    """A question names few of a million words, so they are sought in their order before any index is built."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words, self._searches = words, 0

    @cached_property
    def _index(self) -> dict[str, int]:
        return {text_key(word): place for place, word in enumerate(self._words)}

    def __getitem__(self, key: str) -> int:
        self._searches += 1
        if self._searches > SEARCHES:
            return self._index[key]
        place = bisect_left(self._words, natural_order(key), key=lambda word: natural_order(text_key(word)))
        if place == len(self._words) or text_key(self._words[place]) != key:
            raise KeyError(key)
        return place

    def __iter__(self) -> Iterator[str]:
        return iter(self._index)

    def __len__(self) -> int:
        return len(self._words)
