"""All the words that the parser knows, from the files in data/words and from a user's own."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from importlib.resources import files

import rtoml

from koreapas.errors import KoreapasError
from koreapas.language.lexicon import WordLists
from koreapas.language.sentence import squeezed, squeezed_all

# In these sections a string holds several words, and the key is a tag with this prefix.
_TAGGED = {
    "grammar": "", "cues": "", "asks": "ask:", "years_ago": "year-", "months_ago": "month-", "days_ago": "day-",
}  # fmt: skip
SECTIONS = (*_TAGGED, "classes", "nouns", "same", "synonyms", "abbreviations", "groups", "rivals", "topics", "formulas")
LONGEST_WORD = 24


class Words:
    def __init__(self, sources: Iterable[WordLists]) -> None:
        self.tags: dict[str, set[str]] = defaultdict(set)
        self.same: dict[str, set[str]] = defaultdict(set)
        self.asks_for: dict[str, set[str]] = defaultdict(set)  # from what people say to a table's words
        self._said_for: dict[str, set[str]] = defaultdict(set)
        self.members: dict[str, set[str]] = defaultdict(set)
        self.rivals: dict[str, list[frozenset[str]]] = defaultdict(list)
        self.topics: dict[str, set[str]] = defaultdict(set)
        self.classes: dict[str, set[str]] = defaultdict(set)  # of a header that has the word
        self.formulas: dict[str, list[str]] = {}
        for source in sources:
            for section in SECTIONS:
                for key, listed in source.get(section, {}).items():
                    self._add(section, key, listed)
        for word in (*self.same, *self.asks_for, *self.members, *self.rivals, *self.topics, *self.formulas):
            self.tags[word].add("word")
        for tags in (own for word, own in self.tags.items() if word[0] == "몇" and "when" not in own):
            tags.add("how_much")
        self._beginnings = {word[:2] for word in self.tags}

    def _add(self, section: str, key: str, listed: Iterable[str]) -> None:
        if section == "formulas":
            self.formulas[squeezed(key)] = formula = list(listed)
            if len(formula) != 3 or formula[0] not in ("share", "ratio", "less", "times"):
                raise KoreapasError(f"the formula {key} must be share, ratio, less or times, and two lists of words")
            return
        words = squeezed_all(" ".join(listed).split() if section in _TAGGED or section == "classes" else listed)
        if section in _TAGGED or section == "nouns":
            _add_to(self.tags, words, _TAGGED.get(section, "noun:") + key)
        elif section == "classes":
            _add_to(self.classes, words, key)
        elif section == "rivals":
            together = frozenset(words)
            for word in words:
                self.rivals[word].append(together)
        elif section in ("same", "abbreviations"):
            for word in (alike := dict.fromkeys([squeezed(key), *words])):
                self.same[word] |= alike.keys() - {word}
        elif words and section == "synonyms":
            _add_to(self.asks_for, words, own := squeezed(key))
            self._said_for[own].update(words)
        elif words:
            (self.members if section == "groups" else self.topics)[squeezed(key)].update(words)

    @cached_property
    def of_headers(self) -> set[str]:
        """The words that some table's column is called by, and those that ask for one."""
        return {*self.asks_for, *(word for own in self.asks_for.values() for word in own)}

    def meant_by(self, word: str) -> set[str]:
        """What people say for a table's word."""
        return self.same.get(word, set()) | self._said_for.get(word, set())

    def found_in(self, text: str, start: int) -> Iterator[tuple[int, set[str]]]:
        """The end and the tags of each word that begins there."""
        longest = LONGEST_WORD if text[start : start + 2] in self._beginnings else 1
        for end in range(start + 1, min(len(text), start + longest) + 1):
            if (word := text[start:end]) in self.tags:
                yield end, self.tags[word]


def _add_to(sets: dict[str, set[str]], words: Iterable[str], item: str) -> None:
    for word in words:
        sets[word].add(item)


@cache
def _our_files() -> list[WordLists]:
    found = sorted((files("koreapas.language") / "data/words").iterdir(), key=lambda file: file.name)
    return [rtoml.loads(file.read_text(encoding="utf-8")) for file in found]


@cache
def our_words() -> Words:
    return Words(_our_files())


def words_with(extension: WordLists) -> Words:
    return _extended(json.dumps(extension)) if extension else our_words()


@lru_cache(maxsize=2)
def _extended(extension: str) -> Words:
    return Words([*_our_files(), json.loads(extension)])
