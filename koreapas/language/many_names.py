"""The names of one column that has very many, searched in NumPy. Nothing is built until a question needs it."""

import string
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from koreapas.language.sentence import words_of
from koreapas.values.texts import Texts

LONGEST_NAME = 200
SHORT = 2  # letters. The places of all such texts are kept, and are at most twice as many as the letters
REMEMBERED = 32  # of the texts that have been sought, since a question's texts extend each other

# The words of any other name take the general rules: marks that may stand in a word, and ages or dates.
_IRREGULAR = rf"[^A-Za-z0-9가-힣 _()\[\]-]|[0-9] ?[세시월일살]|^.{{{LONGEST_NAME}}}"
_DIGIT, _LATIN = 1, 2
_RUNS = np.zeros(129, dtype=np.int8)  # by letter, of those within which no word ends
_RUNS[[*b"0123456789.:"]], _RUNS[[*range(ord("a"), ord("z") + 1)]] = _DIGIT, _LATIN


class _Index(NamedTuple):
    letters: np.ndarray  # of all the names, squeezed, with a line break after each
    begins_a_word: np.ndarray
    starts: np.ndarray  # of the names, and the end of the last


class ManyNames:
    def __init__(self, column: int, written: Sequence[str]) -> None:
        self.column, self.written = column, written
        self._long_places, self._short_places = lru_cache(REMEMBERED)(self._places), dict[str, np.ndarray]()

    @cached_property
    def _index(self) -> _Index:
        texts = Texts(list(self.written), np.zeros(0, dtype=int))
        spaced = texts.series.str.to_lowercase()
        if irregular := texts.found(_IRREGULAR):
            words = [" ".join(words_of(text[:LONGEST_NAME])) for text in irregular.values()]
            spaced = spaced.scatter([*irregular], words)
        whole = f"\n{spaced.str.join(chr(10)).item()}\n"
        encoding, width = ("ascii", np.uint8) if whole.isascii() else ("utf-32-le", np.uint32)
        letters: np.ndarray = np.frombuffer(bytearray(whole, encoding), dtype=width)
        # As in words_of, a dash between digits is a part of its word.
        dashes = np.flatnonzero(letters == ord("-"))
        before, after = (letters[dashes + step] - ord("0") < 10 for step in (-1, 1))
        letters[dashes[before & after]] = ord("~")
        is_mark = np.logical_or.reduce([letters == ord(mark) for mark in " -_()[]" if mark in whole], initial=False)
        begins_a_word = letters == ord("\n")
        begins_a_word[1:] |= (begins_a_word | is_mark)[:-1]
        if is_mark.any():
            letters, begins_a_word = letters[~is_mark], begins_a_word[~is_mark]
        return _Index(letters, begins_a_word, np.flatnonzero(letters == ord("\n")) + 1)

    @cached_property
    def _alphabet(self) -> set[str]:
        """Of codes, it is known without the index, which a question in Korean then never needs."""
        if (joined := "".join(self.written)).isascii():
            joined = joined.lower()
            return {"~", *(letter for letter in string.printable if letter in joined)}
        letters = self._index.letters
        is_used = np.zeros(letters.max().item() + 1, dtype=bool)
        is_used[letters] = True
        return set(map(chr, np.flatnonzero(is_used).tolist()))

    def places(self, text: str) -> np.ndarray:
        """Where it begins, among the letters."""
        if not self._alphabet.issuperset(text):
            return np.zeros(0, dtype=int)
        if len(text) > SHORT:
            return self._long_places(text)
        if text not in self._short_places:
            self._short_places[text] = self._places(text)
        return self._short_places[text]

    def _places(self, text: str) -> np.ndarray:
        letters = self._index.letters
        if len(text) == 1:
            return np.flatnonzero(letters == ord(text)).astype(np.int32)
        places = self.places(text[:-1])
        return places[letters[len(text) - 1 :].take(places) == ord(text[-1])]

    def holding(self, text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The names that may hold it, where it begins in each, and whether it is all of that name."""
        if not len(places := self.places(text)):
            return places, places, places > 0
        letters, begins_a_word, starts = self._index
        for step, letter, beside in ((0, text[0], -1), (len(text), text[-1], len(text))):
            is_cut = begins_a_word[step:].take(places)
            if len(text) > 1:  # one letter must be a whole word
                run = _RUNS[min(ord(letter), 128)] if letter.isalnum() else 0
                is_cut |= not run or _RUNS[np.minimum(letters[places + beside], 128)] != run
            places = places[is_cut]
        names = starts.searchsorted(places, side="right") - 1
        return names, places - starts[names], starts[names + 1] - starts[names] == len(text) + 1
