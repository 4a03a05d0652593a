"""How a question is answered: the relations to follow, and any comparison at the end."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from koreapas.datasets.two_wiki import Record
from koreapas.systems.multihop.comparing import winner
from koreapas.systems.multihop.language import BIRTH, DEATH, LIFESPAN, Language

PLACEHOLDERS = ("X", "Y")  # for the names in a question, which say nothing of its plan


class Plan(NamedTuple):
    first: str  # empty in a plain comparison
    second: str
    comparison: str = ""

    @property
    def last_hops(self) -> tuple[str, ...]:
        return (BIRTH, DEATH) if self.second == LIFESPAN else (self.second,)


class Hop(NamedTuple):
    """A triple of a record's evidence, placed in its context."""

    subject: str
    relation: str
    value: str
    title: str
    leads_to: str  # the title of the value's own paragraph, if the chain goes on


def likeness(name: str, title: str) -> float:
    ours, theirs = (re.findall(r"\w+", text.lower()) for text in (name, without_qualifier(title)))
    shared = len({*ours} & {*theirs}) / max(1, min(len({*ours}), len({*theirs})))
    return (shared + SequenceMatcher(None, " ".join(ours), " ".join(theirs)).ratio()) / 2


def hops_of(record: Record) -> list[Hop]:
    titles = [*dict.fromkeys(title for title, _ in record.supporting_facts if title in dict(record.context))]
    if not titles:
        return []
    placed = [max(titles, key=lambda title: likeness(subject, title)) for subject, _, _ in record.evidences]
    if len(titles) == len(placed) and len(set(placed)) < len(placed):
        placed = titles  # a name may be nothing like its title; the facts are listed in the evidence's order
    half = len(placed) // 2 if record.type != "comparison" else 0
    onward = [*placed[half : 2 * half], *[""] * len(placed)]
    return [Hop(*triple, title, to) for triple, title, to in zip(record.evidences, placed, onward)]


def plan_of(record: Record, language: Language) -> Plan | None:
    """From its evidence and its answer. None if they do not show it."""
    hops = hops_of(record)
    if record.type in ("compositional", "inference"):
        return Plan(hops[0].relation, hops[1].relation) if len(hops) == 2 else None
    if len(hops) not in (2, 4):
        return None
    is_bridged = record.type == "bridge_comparison"
    first, second = (
        hops[0].relation if is_bridged else "",
        LIFESPAN if len(hops) == 4 and not is_bridged else hops[-1].relation,
    )
    if record.answer in ("yes", "no"):
        return Plan(first, second, "equal")
    sides = [hops[:2], hops[2:]] if second == LIFESPAN else [[hop] for hop in hops[-2:]]
    lower = winner(second, "lower", [[hop.value for hop in side] for side in sides], language)
    named = [side[0] for side in sides] if not is_bridged else hops[:2]
    chosen = max((0, 1), key=lambda side: likeness(without_qualifier(record.answer), named[side].title))
    return None if lower is None else Plan(first, second, "lower" if chosen == lower else "higher")


def find_subjects(question: str, titles: Sequence[str]) -> list[tuple[int, int, str]]:
    """Where the question names a paragraph, and its title: at most two, in the question's order."""
    text, found = question.lower(), []
    for title in titles:
        for worth, name in enumerate(dict.fromkeys([without_qualifier(title).lower(), title.lower()])):
            for place in re.finditer(rf"(?<!\w){re.escape(name)}(?![a-z\d])", text) if name else ():
                # In English a name has capitals, which tells the film Director from the word.
                if not (
                    question[place.start()].islower()
                    and question[place.start() : place.end()].islower() != title.islower()
                ):
                    found.append((len(name) + (name == title.lower()) / 2 + worth, place.start(), place.end(), title))
    chosen: list[tuple[int, int, str]] = []
    for _, start, end, title in sorted(found, reverse=True):
        if all(end <= one[0] or one[1] <= start for one in chosen) and title not in [one[2] for one in chosen]:
            chosen.append((start, end, title))
    return sorted(chosen[:2])


def masked(question: str, subjects: Sequence[tuple[int, int, str]]) -> str:
    for (start, end, _), mark in reversed([*zip(subjects, PLACEHOLDERS)]):
        question = question[:start] + mark + question[end:]
    return question


def without_qualifier(title: str) -> str:
    return re.sub(r"\s*\([^()]*\)$", "", title) or title
