"""Entities, their facts, and the paragraph that describes each."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from koreapas.particles import fill_template
from koreapas.systems.multihop.language import Language
from koreapas.systems.multihop.plans import without_qualifier

MAX_RENDERED_VALUES = 5  # of one relation


class Paragraph(NamedTuple):
    title: str
    sentences: list[str]
    is_rendered: bool = False


@lru_cache(maxsize=65536)
def mentions(text: str, name: str) -> bool:
    """As whole words, though a Korean particle may follow."""
    text, name, start = f" {text.lower()} ", name.lower(), 0
    while name and (start := text.find(name, start + 1)) > 0:
        before, after = text[start - 1], text[start + len(name)]
        if not before.isalnum() and (not after.isalnum() or "가" <= after <= "힣"):
            return True
    return False


@dataclass
class Knowledge:
    """A value with no name or facts of its own, such as a date, stands for itself."""

    language: Language
    facts: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # subject -> relation -> objects
    names: dict[str, list[str]] = field(default_factory=dict)  # the usual one first
    articles: dict[str, Paragraph] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)

    def add(self, subject: str, relation: str, value: str) -> None:
        relation = self.language.by_property.get(relation, relation)
        if relation not in self.language.lists["relations"]:
            self.skipped["relation_without_templates"] += 1
        elif value not in (values := self.facts.setdefault(subject, {}).setdefault(relation, [])):
            values.append(value)

    def values(self, subject: str, relation: str) -> list[str]:
        return self.facts.get(subject, {}).get(relation, [])

    def aliases(self, entity: str) -> list[str]:
        if entity in self.names:
            return self.names[entity]
        return [without_qualifier(self.articles[entity].title if entity in self.articles else entity)]

    def name(self, entity: str) -> str:
        return self.aliases(entity)[0]

    def is_named(self, entity: str) -> bool:
        """A bare Wikidata id has no name in this language."""
        return entity in self.names or entity in self.articles or not re.fullmatch(r"Q\d+", entity)

    def title(self, entity: str) -> str:
        return self.articles[entity].title if entity in self.articles else self.names.get(entity, [entity])[0]

    def type_of(self, entity: str) -> str:
        """As given, or else as its relations imply."""
        if given := self.types.get(entity) or next(iter(self.values(entity, "instance of")), None):
            return given
        implied = (self.language.subject_type(relation) for relation in self.facts.get(entity, ()))
        return next((name for name in implied if name != "any"), "any")

    def sex(self, entity: str) -> str:
        return self.language.canonical(next(iter(self.values(entity, "sex or gender")), ""))

    def paragraph(self, entity: str) -> Paragraph:
        """Its article, or else a sentence for each of its facts."""
        if entity in self.articles:
            return self.articles[entity]
        name, frame = self.name(entity), self.language.words("frames", "sentence")[0]
        sentences = [
            fill_template(frame, x=name, noun=self.language.noun(relation), y=", ".join(map(self.name, named)))
            for relation, values in self.facts.get(entity, {}).items()
            if relation != "instance of" and (named := [*filter(self.is_named, values[:MAX_RENDERED_VALUES])])
        ]
        return Paragraph(self.title(entity), sentences, is_rendered=True)

    def names_in(self, paragraph: Paragraph, entity: str) -> bool:
        return any(mentions(sentence, name) for sentence in paragraph.sentences for name in self.aliases(entity))

    def support(self, subject: str, relation: str, value: str) -> tuple[int, str] | str:
        """The first sentence that has the value and a keyword, and the value's name there; or why there is none."""
        language = self.language
        keywords = [word.lower() for word in (language.noun(relation), *language.words("keywords", relation))]
        reason = "value_not_in_paragraph"
        for number, sentence in enumerate(self.paragraph(subject).sentences):
            if name := next((name for name in self.aliases(value) if mentions(sentence, name)), None):
                if any(keyword in sentence.lower() for keyword in keywords):
                    return number, name
                reason = "no_keyword_of_the_relation"
        return reason
