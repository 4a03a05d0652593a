"""The written questions as examples, with the variations that people's typing and files bring."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

from koreapas.answers.answer import Turn
from koreapas.datasets.example import Example
from koreapas.generation.questions.labelled import labelled
from koreapas.generation.questions.spoiling import spoiled
from koreapas.generation.written.reading import WRITTEN_ON, WrittenTable
from koreapas.query.steps.rows import Filter
from koreapas.tables.table import Table

GOES_ON = 0.15  # the chance that a new question is asked in the conversation of the one before
UNSPACED, EXPLAINED, UNTITLED = 0.05, 0.15, 0.15

_POINTING = re.compile(r"그중|거기|그때|그 (?:해|달|사람|곳)|둘 중|둘이")  # at nothing, if no question came before


def written_examples(written: WrittenTable, name: str, rng: random.Random) -> list[Example]:
    examples: list[Example] = []
    for number, question in enumerate(written.questions):
        before = examples[-1] if examples else None
        # With no condition of its own, it could as well be a follow-up.
        is_filtered = not question.query or any(isinstance(step, Filter) for step in question.query.steps)
        goes_on = before is not None and (question.follows or rng.random() < GOES_ON / (1 if is_filtered else 2))
        example = Example(
            f"{name}-{number}",
            question.text,
            written.table,
            "",
            missing=None if question.query else "attribute",
            previous=Turn(before.question, ()) if before and question.follows else None,
            conversation=before.conversation if before and goes_on else f"{name}-{number}",
            unread=question.unread,
            asked_on=WRITTEN_ON,
        )
        examples += filter(None, [labelled(example, question.query) if question.query else example])
    return examples


def varied(examples: Sequence[Example], unanswerable: float, rng: random.Random) -> Iterator[Example]:
    """Those of one table, some of them typed otherwise; then copies of some that must be declined."""
    table = examples[0].table
    can_lose_title = not any(map(str.isdecimal, table.title)) and not any(
        one.missing and not one.unread for one in examples
    )
    if can_lose_title and table.source and "단위" not in table.title and rng.random() < UNTITLED:
        table = Table(table.header, table.rows, "", table.source)
    for example in examples:
        yield replace(example, question=_retyped(example.question, rng), table=table, varied_from=example.whole_table)
    for example in examples:
        if example.query and not example.previous and rng.random() < unanswerable:
            yield from filter(None, [spoiled(example, rng)])
        elif example.previous and (found := _POINTING.search(example.question)) and rng.random() < unanswerable:
            alone = Example(f"{example.id}-alone", example.question, table, "", missing="entity", unread=(found[0],))
            yield replace(alone, asked_on=example.asked_on, varied_from=example.whole_table)


def _retyped(question: str, rng: random.Random) -> str:
    if rng.random() < UNSPACED:
        first, *others = question.split()
        question = first + "".join(word if word[0] >= "가" and rng.random() < 0.6 else f" {word}" for word in others)
    if rng.random() < EXPLAINED:
        before, after = _asides()
        return f"{rng.choice(before)} {question}" if rng.random() < 0.8 else f"{question} {rng.choice(after)}"
    return question


@cache
def _asides() -> list[list[str]]:
    """What people say before a question, and after it."""
    text = (files("koreapas.generation.written") / "asides.txt").read_text(encoding="utf-8")
    return [part.strip().splitlines() for part in text.split("\n---\n")]
