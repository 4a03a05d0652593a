"""A question as a sequence of units, with the cells, headers and cue words that it holds."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from koreapas.language.lexicon import WordLists
from koreapas.language.terms import located_units
from koreapas.values.folding import fold

STEM_LENGTH = 6  # australian is then Australia, and scored is scorer
_WITHOUT_ACCENT = {code: unicodedata.normalize("NFKD", chr(code))[0] for code in range(0xC0, 0x250)}
_FUNCTION_WORD = re.compile(
    "an?|the|of|in|on|at|to|for|by|with|from|and|or|is|was|are|were|be|been|did|do|does|ha[sd]|have|what|which|who|how"
    "|many|much|that|this|its?|as|than|not?|only|there|their|his|her|total|number|name|list"
)


class Span(NamedTuple):
    start: int  # units of the question
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def is_within(self, other: "Span") -> bool:
        return other.start <= self.start and self.end <= other.end


def _stem(unit: str) -> str:
    if len(unit) < 4 or not (unit.isascii() and unit.isalpha()):
        return unit
    return (unit[:-3] + "y" if unit.endswith("ies") else unit.removesuffix("s"))[:STEM_LENGTH]


@lru_cache(maxsize=65536)
def stems(text: str) -> tuple[str, ...]:
    return tuple(_stem(unit) for unit, _ in located_units(fold(text).translate(_WITHOUT_ACCENT)))


class Question:
    def __init__(self, text: str, lexicon: WordLists) -> None:
        self.text, self.lexicon = fold(text).translate(_WITHOUT_ACCENT), lexicon
        located = located_units(self.text)
        self.units, self.starts = stems(text), [start for _, start in located]
        self.is_function_word = [bool(_FUNCTION_WORD.fullmatch(unit)) for unit, _ in located]
        self._places: dict[str, list[int]] = {}
        for place, unit in enumerate(self.units):
            before = self.text[self.starts[place] - 1 : self.starts[place]]
            if unit.isascii() or not "가" <= before <= "힣":  # a name does not begin inside a word
                self._places.setdefault(unit, []).append(place)

    def span(self, start: int, end: int) -> Span:
        """From characters."""
        return Span(max(0, bisect_right(self.starts, start) - 1), bisect_right(self.starts, end - 1))

    def words(self, span: Span) -> str:
        end = self.starts[span.end] if span.end < len(self.starts) else len(self.text)
        return self.text[self.starts[span.start] : end].strip(" ,.?")

    def runs(self, units: tuple[str, ...]) -> Iterator[Span]:
        """Where the question repeats a part of those units."""
        for first, unit in enumerate(units):
            for start in self._places.get(unit, ()):
                length = 1
                while (
                    units[first + length : first + length + 1] == self.units[start + length : start + length + 1] != ()
                ):
                    length += 1
                yield Span(start, start + length)

    def says_something(self, span: Span) -> bool:
        """More than a syllable, a function word or a short number."""
        units = [self.units[place] for place in range(*span) if not self.is_function_word[place]]
        return len(units) > 1 or any(len(unit) > 2 for unit in units)

    def stands_alone(self, span: Span) -> bool:
        """Its last syllable ends a word, but for a particle."""
        rest = self.text[self.starts[span.end - 1] + 1 :]
        return self.units[span.end - 1].isascii() or not re.match("(?![은는이가을를의와과랑인에만도로])[가-힣]", rest)

    def find(self, word: str) -> list[Span]:
        """A space at an end of `word` is a word's edge."""
        padded = f" {self.text.rstrip('?.! ')} "
        lead = word.startswith(" ") - 1
        found = re.finditer(re.escape(word.lower()), padded)
        return [self.span(one.start() + lead, one.start() + lead + len(word.strip())) for one in found]

    def cues(self, section: str) -> list[tuple[str, Span]]:
        """The lexicon's words of that section, each with its key."""
        lists = self.lexicon.get(section, {})
        return [
            (key, span)
            for key, words in lists.items()
            for word in words
            if word.strip().lower() in self.text
            for span in self.find(word)
        ]
