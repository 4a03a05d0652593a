"""All the words that the parser knows, from the files in data/words and from a user's own."""

import json
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from koreapas.errors import KoreapasError
from koreapas.language.lexicon import WordLists
from koreapas.language.sentence import squeezed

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
        self.beginnings = {word[:end] for word in self.tags for end in range(1, len(word) + 1)}

    def _add(self, section: str, key: str, listed: Iterable[str]) -> None:
        if section == "formulas":
            self.formulas[squeezed(key)] = formula = list(listed)
            if len(formula) != 3 or formula[0] not in ("share", "ratio", "less", "times"):
                raise KoreapasError(f"the formula {key} must be share, ratio, less or times, and two lists of words")
            return
        if section in (*_TAGGED, "classes"):
            listed = " ".join(listed).split()
        words, own = [word for word in (squeezed(one, True) for one in listed) if word], squeezed(key)
        for word in words:
            if section in _TAGGED:
                self.tags[word].add(_TAGGED[section] + key)
            elif section == "nouns":
                self.tags[word].add(f"noun:{key}")
            elif section == "classes":
                self.classes[word].add(key)
            elif section == "synonyms":
                self.asks_for[word].add(own)
                self._said_for[own].add(word)
            elif section == "rivals":
                self.rivals[word].append(frozenset(words))
            elif section in ("groups", "topics"):
                (self.members if section == "groups" else self.topics)[own].add(word)
        for word in (own, *words) if section in ("same", "abbreviations") else ():
            self.same[word] |= {own, *words} - {word}

    @cached_property
    def of_headers(self) -> set[str]:
        """The words that some table's column is called by, and those that ask for one."""
        return {*self.asks_for, *(word for own in self.asks_for.values() for word in own)}

    def meant_by(self, word: str) -> set[str]:
        """What people say for a table's word."""
        return self.same.get(word, set()) | self._said_for.get(word, set())

    def found_in(self, text: str, start: int) -> Iterator[tuple[int, set[str]]]:
        """The end and the tags of each word that begins there."""
        for end in range(start + 1, min(len(text), start + LONGEST_WORD) + 1):
            if (word := text[start:end]) not in self.beginnings:
                break
            if word in self.tags:
                yield end, self.tags[word]


@cache
def _our_files() -> list[WordLists]:
    found = sorted((files("koreapas.language") / "data/words").iterdir(), key=lambda file: file.name)
    return [tomllib.loads(file.read_text(encoding="utf-8")) for file in found]


@cache
def our_words() -> Words:
    return Words(_our_files())


def words_with(extension: WordLists) -> Words:
    return _extended(json.dumps(extension)) if extension else our_words()


@lru_cache(maxsize=2)
def _extended(extension: str) -> Words:
    return Words([*_our_files(), json.loads(extension)])
