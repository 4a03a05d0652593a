"""Relations, rules and their words in one language, from our data files and a user's."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from koreapas.errors import KoreapasError
from koreapas.language.lexicon import WordLists, read_word_lists
from koreapas.particles import fill_template

LANGUAGES = ("en", "ko")
SEXES = ("male", "female")
COMPARISONS = ("lower", "higher", "equal")
LIFESPAN, BIRTH, DEATH = "lifespan", "date of birth", "date of death"

# What a template must name, since with less it could be answered in one hop.
_NEEDS = {"asks": ["{x"], "bridges": ["{x"]} | {name: ["{x", "{y"] for name in COMPARISONS}
_NEEDS |= {f"bridged_{name}": ["{x", "{y", "{noun"] for name in COMPARISONS}


class Route(NamedTuple):
    """One path of a rule."""

    first: str
    second: str
    subject_sex: str = ""
    answer_sex: str = ""
    unless: str = ""  # the answer must not be the subject's own so-and-so

    @classmethod
    def parse(cls, text: str) -> "Route":
        steps = [step.strip() for step in text.split(">")]
        subject_sex = steps.pop(0) if steps[0] in SEXES else ""
        answer_sex = steps.pop() if steps and steps[-1] in SEXES else ""
        unless = steps.pop().removeprefix("not ") if steps and steps[-1].startswith("not ") else ""
        if len(steps) != 2:
            raise KoreapasError(f"the rule {text!r} must have two relations, as in 'mother > father'")
        return cls(steps[0], steps[1], subject_sex, answer_sex, unless)


@dataclass(frozen=True)
class Language:
    code: str
    lists: WordLists

    @classmethod
    def load(cls, code: str, extension: Path | None = None) -> "Language":
        """`extension` may have any section of relations.toml and of the language's file."""
        if code not in LANGUAGES:
            raise KoreapasError(f"the language must be one of {', '.join(LANGUAGES)}")
        lists: dict[str, dict[str, list[str]]] = {}
        for name in ("relations.toml", f"{code}.toml"):
            lists |= read_word_lists("koreapas.systems.multihop", name, extension)
        for section, marks in _NEEDS.items():
            for template in (template for templates in lists[section].values() for template in templates):
                if lacking := [mark for mark in marks if mark not in template]:
                    raise KoreapasError(f"the template {template!r} lacks {lacking[0]}}}, so one hop could answer it")
        if bad := [name for name, entry in lists["relations"].items() if len(entry) != 3]:
            raise KoreapasError(f"the relation {bad[0]!r} needs just a property, a subject's type and an object's")
        return cls(code, lists)

    @cached_property
    def rules(self) -> dict[str, list[Route]]:
        """Those that the language has a word for."""
        return {
            name: [*map(Route.parse, routes)] for name, routes in self.lists["rules"].items() if self.words("kin", name)
        }

    @cached_property
    def by_property(self) -> dict[str, str]:
        return {entry[0]: name for name, entry in self.lists["relations"].items()}

    @cached_property
    def _canonical(self) -> dict[str, str]:
        return {word.lower(): name for name, words in self.lists["same"].items() for word in (name, *words)}

    def canonical(self, text: str) -> str:
        return self._canonical.get(text.lower(), text).lower()

    def words(self, section: str, key: str) -> Sequence[str]:
        return self.lists[section].get(key, ())

    def subject_type(self, relation: str) -> str:
        return (self.words("relations", relation) or ["", "any"])[1]

    def object_type(self, relation: str) -> str:
        return "number" if relation == LIFESPAN else (self.words("relations", relation) or ["", "", "any"])[2]

    def may_follow(self, first: str, second: str) -> bool:
        """A country is in no country, and a person has no capital."""
        wanted, given = self.subject_type(second), self.object_type(first)
        return bool(self.words("nouns", first)) and (
            wanted == given or (wanted == "any" and given not in ("human", "country"))
        )

    def noun(self, relation: str) -> str:
        is_english = self.code == "en"
        return (
            self.words("nouns", relation) or ([] if is_english else self.words("keywords", relation)) or [relation]
        )[0]

    def say(self, rng: random.Random, section: str, key: str, **parts: str) -> str:
        return fill_template(rng.choice(self.words(section, key)), **parts)

    def compositional(self, rng: random.Random, name: str, first: str, second: str) -> str:
        frames = self.words("bridges", first) or self.words("frames", "bridge")
        return self.say(rng, "asks", second, x=fill_template(rng.choice(frames), x=name, noun=self.noun(first)))

    def inference(self, rng: random.Random, name: str, rule: str) -> str:
        return self.say(rng, "frames", "inference", x=name, noun=rng.choice(self.words("kin", rule)))

    def comparison(self, rng: random.Random, names: Sequence[str], first: str, second: str, comparison: str) -> str:
        section = f"bridged_{comparison}" if first else comparison
        return self.say(rng, section, second, x=names[0], y=names[1], noun=self.noun(first))

    def compared(self, first: str) -> list[tuple[str, str]]:
        """The relations and comparisons that have templates, after that first hop or with none."""
        return [
            (second, comparison)
            for comparison in COMPARISONS
            for second in self.lists[f"bridged_{comparison}" if first else comparison]
            if not first or self.may_follow(first, second)
        ]
