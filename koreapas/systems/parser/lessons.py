"""What the parser learns from: a question, the candidates that a search found for it, and which are right."""

import datetime
from collections.abc import Iterator, Sequence
from enum import IntEnum
from sys import intern
from typing import NamedTuple

import numpy as np

from koreapas.answers.denotations import same_denotation
from koreapas.answers.hitab import same_list, unrounded
from koreapas.answers.items import same_items
from koreapas.datasets.example import Example, threads
from koreapas.language.lexicon import WordLists
from koreapas.language.sentence import squeezed
from koreapas.language.words import Words, words_with
from koreapas.parsing.contexts import context_after
from koreapas.parsing.linked import Context, Linked
from koreapas.parsing.network import Network
from koreapas.parsing.parse import Parse
from koreapas.parsing.profile import Profile
from koreapas.parsing.search import Candidate, Effort
from koreapas.query.expressions.references import ColumnName, Constant
from koreapas.query.node import op_of
from koreapas.query.query import Query
from koreapas.query.result import Result
from koreapas.tables.word_order import text_key

# Operators that do the same in another way, and those that say nothing of a tree's meaning.
_ALIKE = dict.fromkeys(["max", "min", "sort", "mode"], "top") | {"gap": "change", "-": "change"}
_SILENT = "= in contains starts or and select aggregate derive distinct unpivot only query filter word abs leading"
_ALIKE |= dict.fromkeys(_SILENT.split(), "")


class Label(IntEnum):
    WRONG = 0
    RIGHT = 1
    LUCKY = 2  # it has the answer, but not the tree
    SILENT = 3  # it gives nothing


class Lesson(NamedTuple):
    pieces: list[list[str]]  # the features of each
    is_content: list[bool]
    features: list[list[str]]  # of each candidate
    priors: np.ndarray
    roles: np.ndarray
    labels: np.ndarray
    offending: np.ndarray  # the pieces for which it must be declined
    is_answerable: bool


def searched(
    examples: Sequence[Example], words: Words, network: Network, effort: Effort
) -> Iterator[tuple[Example, Parse, Lesson]]:
    """Of one table. A follow-up goes on from the best right candidate before it; with none, it is passed over."""
    profile = Profile(examples[0].table, words)
    for thread in threads(examples, range(len(examples))):
        context: Context | None = None
        for example in (examples[index] for index in thread):
            if example.previous and not context:
                continue
            linked = Linked(example.question, profile, context, example.asked_on or datetime.date.today())
            parse = Parse.of(linked, network, effort)
            lesson = lesson_of(example, parse)
            right = [one for one, label in zip(parse.candidates, lesson.labels) if label == Label.RIGHT]
            if not example.missing:
                best = max(right, key=lambda one: one.draft.state.score, default=None)
                context = context_after(parse.reading, best) if best else None
            yield example, parse, lesson


def lessons_of(examples: Sequence[Example], lexicon: WordLists, network: Network, effort: Effort) -> list[Lesson]:
    found = searched(examples, words_with(lexicon), network, effort) if examples[0].table.rows else ()
    return [lesson for _, parse, lesson in found if parse.candidates]


def lesson_of(example: Example, parse: Parse) -> Lesson:
    return Lesson(
        parse.pieces.features,
        parse.pieces.is_content,
        [[intern(name) for part in one.parts for name in part.features] for one in parse.candidates],
        np.array([sum(part.prior for part in one.parts) for one in parse.candidates], dtype=np.float32),
        parse.roles,
        _labels(example, parse),
        _offending(example, parse),
        not example.missing,
    )


def _labels(example: Example, parse: Parse) -> np.ndarray:
    expected = Result.of(example.query, parse.reading.profile.executor).items if example.query else []
    verdicts = {one.query: one for one in parse.candidates}
    right = {query for query, one in verdicts.items() if one.items and _is_right(example, expected, one)}
    distances = {query: len(_signature(example.query) ^ _signature(query)) if example.query else 0 for query in right}
    nearest = min(distances.values(), default=0)

    def label(one: Candidate) -> Label:
        if one.query in right:
            return Label.RIGHT if distances[one.query] <= nearest + (nearest > 0) else Label.LUCKY
        return Label.WRONG if one.items else Label.SILENT

    return np.array([*map(label, parse.candidates)], dtype=np.int8)


def _is_right(example: Example, expected: Sequence[str], candidate: Candidate) -> bool:
    if example.missing:
        return False
    if expected:
        return same_items(candidate.items, expected)
    if example.ordered_targets and candidate.result:
        return same_list(unrounded(candidate.result), example.ordered_targets)
    if example.targets:
        return same_denotation(candidate.items, example.targets)
    if example.operation == "NONE":
        return candidate.query.operation == "NONE" and {*candidate.cells} == {*example.cells}
    return text_key(", ".join(candidate.items)) == text_key(example.answer)


def _signature(query: Query) -> set[str]:
    """What two trees with the same meaning share, however they are put together."""
    found = set()
    for node in query.walk():
        if isinstance(node, ColumnName):
            found.add(node.column)
        elif not isinstance(node, Constant):
            found.add(_ALIKE.get(op_of(node), op_of(node)))
    return found - {""}


def _offending(example: Example, parse: Parse) -> np.ndarray:
    question = parse.reading.question
    pieces = 0
    for word in map(squeezed, example.unread):
        if word and (at := question.sentence.text.find(word)) >= 0:
            pieces |= question.span(at, at + len(word)).pieces
    return np.array([pieces >> place & 1 for place in range(len(question.pieces))], dtype=bool)
