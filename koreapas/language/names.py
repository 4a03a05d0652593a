"""A table's headers, cells and title, to be searched for any part of them."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from koreapas.language.many_names import LONGEST_NAME, ManyNames
from koreapas.language.sentence import is_one_run, squeezed, stem_of, words_of
from koreapas.language.sounds import MIN_SOUNDS, sounds_of, spelled_out
from koreapas.values.folding import split_camel_case

SUBJECT, HEADER = -1, -1  # as a name's column, and as its place in one
SHARED_START = 0.7  # of the headers
MAX_SOUNDED = 1000  # names, among more of which some sound alike by chance
REMEMBERED_TEXTS = 2000
MANY_NAMES = 20_000  # in a column, among which none is sought by a guess at its spelling
LISTED_SPOTS = 2000  # of a part of very many codes; they stand for the rest

_HEADER_ENDING = re.compile(
    r"(?<=[가-힣])(?<![만천])(?<!^[성설서수운유조증])(명|별|여부|유무)(?= ?(?:\(.*\))?$)"
)  # 팀명 is named by 팀
_INITIAL = re.compile(r"\((?![명원건개대톤곳회점세])([가-힣])\)")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")

Item = TypeVar("Item")


class Fit(IntEnum):
    """How a text sits in a name, from the best."""

    WHOLE = 0
    WORDS = 1
    START = 2  # of a word
    END = 3
    INSIDE = 4


class Name(NamedTuple):
    column: int
    place: int
    written: str


class Spot(NamedTuple):
    name: int
    fit: Fit
    start: int
    stands_for: int = 1  # so many names


def _spaced(name: Name) -> str:
    return _HEADER_ENDING.sub(r" \1", split_camel_case(name.written)) if name.place == HEADER else name.written


class _Extended(Sequence[Item]):
    """A list, followed by what is made on use."""

    def __init__(self, first: list[Item], count: int, make: Callable[[int], Item]) -> None:
        self._first, self._count, self._make = first, count, lru_cache(4 * LISTED_SPOTS)(make)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, at: Any) -> Any:
        return self._first[at] if isinstance(at, slice) or at < len(self._first) else self._make(at)


class Names:
    def __init__(self, names: Iterable[Name], many: Sequence[ManyNames] = ()) -> None:
        """The `many` are numbered after the others."""
        self._few, self._many = list(names), many
        self._few_words = [words_of(_spaced(name)[:LONGEST_NAME]) for name in self._few]
        self._few_texts = ["".join(words) for words in self._few_words]
        self._firsts = [*accumulate((len(one.written) for one in many), initial=len(self._few))]
        self.names = self._extended(self._few, self._name_among_many)
        self._words = self._extended(self._few_words, lambda at: words_of(self.names[at].written[:LONGEST_NAME]))
        self.texts = self._extended(self._few_texts, lambda at: "".join(self._words[at]))
        self._joined = "\n".join(self._few_texts)
        self._starts = [0, *accumulate(len(text) + 1 for text in self._few_texts)]
        self._pairs = set(map(str.__add__, self._joined, self._joined[1:] + "\n")) | set(self._joined)
        self._spots: dict[str, list[Spot]] = {}

    def _extended(self, first: list[Item], make: Callable[[int], Item]) -> Sequence[Item]:
        return _Extended(first, self._firsts[-1], make) if self._many else first

    def _name_among_many(self, at: int) -> Name:
        number = bisect_right(self._firsts, at) - 1
        own, place = self._many[number], at - self._firsts[number]
        return Name(own.column, place, own.written[place])

    def count(self, text: str) -> int:
        count = self._joined.count(text) if text[:2] in self._pairs and text[-2:] in self._pairs else 0
        return count + sum(len(one.places(text)) for one in self._many) if self._many and text else count

    def spots(self, text: str) -> list[Spot]:
        """Each name that holds it, with its best fit there. One letter must be a whole word."""
        if (known := self._spots.get(text)) is not None:
            return known
        if not self.count(text):
            return []
        best: dict[int, Spot] = {}
        for name, start, stands_for in chain(self._among_few(text), self._among_many(text)):
            fit = self._fit(name, start, start + len(text))
            if fit is not None and (len(text) > 1 or fit <= Fit.WORDS) and (name not in best or fit < best[name].fit):
                best[name] = Spot(name, fit, start, stands_for)
        if len(self._spots) >= REMEMBERED_TEXTS:
            self._spots = {}
        self._spots[text] = spots = list(best.values())
        return spots

    def _among_few(self, text: str) -> Iterator[tuple[int, int, int]]:
        place = self._joined.find(text)
        while place >= 0:
            name = bisect_right(self._starts, place) - 1
            yield name, place - self._starts[name], 1
            place = self._joined.find(text, place + len(text))

    def _among_many(self, text: str) -> Iterator[tuple[int, int, int]]:
        """What a part of a code picks out is found by the query, so a sample of its names is enough here."""
        for first, own in zip(self._firsts, self._many):
            names, starts, is_whole = own.holding(text)
            step = len(names) // LISTED_SPOTS + 1 if text.isascii() else 1
            is_listed = is_whole.copy()
            is_listed[::step] = True
            shares = np.where(is_whole[is_listed], 1, step).tolist()
            yield from zip((first + names[is_listed]).tolist(), starts[is_listed].tolist(), shares)

    def _fit(self, name: int, start: int, end: int) -> Fit | None:
        text, breaks = self.texts[name], {0, *accumulate(map(len, self._words[name]))}
        if end - start == len(text) or (start in breaks and end in breaks and text[start:end] == self.core(name)):
            return Fit.WHOLE
        if any(at not in breaks and is_one_run(text[at - 1], text[at]) for at in (start, end)):
            return None
        starts, ends = (at in breaks or text[at - 1].isascii() != text[at].isascii() for at in (start, end))
        if not starts and any(start < at < end for at in breaks) and end - start < 4:  # 구가, in 강남구 가로수길
            return None
        if text[start:end].isdigit() or end - start == 1:  # the 3 of 제3공장 names nothing
            starts, ends = start in breaks, end in breaks
        return Fit.WORDS if starts and ends else Fit.START if starts else Fit.END if ends else Fit.INSIDE

    def core(self, name: int) -> str:
        """Without a unit or a remark in brackets."""
        written = self.names[name].written
        written = _HEADER_ENDING.sub("", written) if self.names[name].place == HEADER else written
        return squeezed(_BRACKETS.sub("", written)) or self.texts[name]

    @cached_property
    def shared_start(self) -> str:
        """What most headers begin with, as when a title has been merged over them."""
        headers = [
            words for name, words in zip(self._few, self._few_words) if name.place == HEADER and name.column != SUBJECT
        ]
        starts = Counter("".join(words[:count]) for words in headers for count in range(1, len(words)))
        shared = [start for start, count in starts.items() if count > max(2, SHARED_START * len(headers))]
        return max(shared, key=len, default="")

    @cached_property
    def words_by_length(self) -> dict[int, set[str]]:
        found: dict[int, set[str]] = {}
        for text, words in zip(self._few_texts, self._few_words):
            for word in {text, *words}:
                found.setdefault(len(word), set()).add(word)
        return found

    @cached_property
    def words_by_stem(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for word in {word for words in self._few_words for word in words if word.isascii() and word.isalpha()}:
            found.setdefault(stem_of(word), set()).add(word)
        return found

    @cached_property
    def latin_by_sound(self) -> dict[str, set[str]]:
        """By their consonants; and short ones by the names of their letters."""
        found: dict[str, set[str]] = {}
        for text, words in islice(zip(self._few_texts, self._few_words), MAX_SOUNDED):
            for word in (word for word in {text, *words} if word.isascii() and word.isalpha() and len(word) > 1):
                keys = [sounds_of(word)] * (len(sounds_of(word)) >= MIN_SOUNDS) + [*spelled_out(word)] * (len(word) < 5)
                for key in keys:
                    found.setdefault(key, set()).add(word)
        return found

    @cached_property
    def initials(self) -> dict[str, list[Spot]]:
        """The lone syllables in brackets that are all that tells some headers apart."""
        marked = {
            at: found
            for at, name in enumerate(self._few)
            if name.place == HEADER and (found := _INITIAL.search(name.written))
        }
        stems = Counter(self.core(at) for at in marked)
        initials: dict[str, list[Spot]] = {}
        for at, found in marked.items():
            if stems[self.core(at)] > 1:
                initials.setdefault(found[1], []).append(Spot(at, Fit.WORDS, self.texts[at].rfind(found[1])))
        return initials
