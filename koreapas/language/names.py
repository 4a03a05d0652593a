"""A table's headers, cells and title, to be searched for any part of them."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from koreapas.language.sentence import is_one_run, squeezed, stem_of, words_of
from koreapas.language.sounds import MIN_SOUNDS, sounds_of, spelled_out
from koreapas.values.folding import split_camel_case

SUBJECT, HEADER = -1, -1  # as a name's column, and as its place in one
LONGEST_NAME = 200
SHARED_START = 0.7  # of the headers
MAX_SOUNDED = 1000  # names, among more of which some sound alike by chance

_HEADER_ENDING = re.compile(
    r"(?<=[가-힣])(?<![만천])(?<!^[성설서수운유조증])(명|별|여부|유무)(?= ?(?:\(.*\))?$)"
)  # 팀명 is named by 팀
_INITIAL = re.compile(r"\((?![명원건개대톤곳회점세])([가-힣])\)")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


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


def _spaced(name: Name) -> str:
    return _HEADER_ENDING.sub(r" \1", split_camel_case(name.written)) if name.place == HEADER else name.written


class Names:
    def __init__(self, names: Iterable[Name]) -> None:
        self.names = list(names)
        self._words = [words_of(_spaced(name)[:LONGEST_NAME]) for name in self.names]
        self.texts = ["".join(words) for words in self._words]
        self._joined = "\n".join(self.texts)
        self._starts = [0, *accumulate(len(text) + 1 for text in self.texts)]
        self._pairs = set(map(str.__add__, self._joined, self._joined[1:] + "\n")) | set(self._joined)
        self._spots: dict[str, list[Spot]] = {}

    def count(self, text: str) -> int:
        return self._joined.count(text) if text[:2] in self._pairs and text[-2:] in self._pairs else 0

    def spots(self, text: str) -> list[Spot]:
        """Each name that holds it, with its best fit there. One letter must be a whole word."""
        if not self.count(text):
            return []
        if text not in self._spots:
            best: dict[int, Spot] = {}
            for found in re.finditer(re.escape(text), self._joined):
                name = bisect_right(self._starts, found.start()) - 1
                start = found.start() - self._starts[name]
                fit = self._fit(name, start, start + len(text))
                if (
                    fit is not None
                    and (len(text) > 1 or fit <= Fit.WORDS)
                    and (name not in best or fit < best[name].fit)
                ):
                    best[name] = Spot(name, fit, start)
            self._spots[text] = list(best.values())
        return self._spots[text]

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
            words for name, words in zip(self.names, self._words) if name.place == HEADER and name.column != SUBJECT
        ]
        starts = Counter("".join(words[:count]) for words in headers for count in range(1, len(words)))
        shared = [start for start, count in starts.items() if count > max(2, SHARED_START * len(headers))]
        return max(shared, key=len, default="")

    @cached_property
    def words_by_length(self) -> dict[int, set[str]]:
        found: dict[int, set[str]] = {}
        for text, words in zip(self.texts, self._words):
            for word in {text, *words}:
                found.setdefault(len(word), set()).add(word)
        return found

    @cached_property
    def words_by_stem(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for word in {word for words in self._words for word in words if word.isascii() and word.isalpha()}:
            found.setdefault(stem_of(word), set()).add(word)
        return found

    @cached_property
    def latin_by_sound(self) -> dict[str, set[str]]:
        """By their consonants; and short ones by the names of their letters."""
        found: dict[str, set[str]] = {}
        for text, words in islice(zip(self.texts, self._words), MAX_SOUNDED):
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
            for at, name in enumerate(self.names)
            if name.place == HEADER and (found := _INITIAL.search(name.written))
        }
        stems = Counter(self.core(at) for at in marked)
        initials: dict[str, list[Spot]] = {}
        for at, found in marked.items():
            if stems[self.core(at)] > 1:
                initials.setdefault(found[1], []).append(Spot(at, Fit.WORDS, self.texts[at].rfind(found[1])))
        return initials
