"""What an export is traced on and tried on, for each thing that a model can do."""

import math
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from koreapas.datasets.example import Example
from koreapas.datasets.korwikitq import read_korwikitq
from koreapas.datasets.two_wiki import Context, read_two_wiki
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.errors import KoreapasError
from koreapas.generation.multihop.generate import generate
from koreapas.generation.multihop.knowledge import Knowledge
from koreapas.generation.questions.computed import generate_computed
from koreapas.generation.questions.embedded import embedded_tables
from koreapas.generation.questions.lookups import generate_questions
from koreapas.generation.questions.wording import Wording
from koreapas.loading.model import Model
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.multihop.language import Language
from koreapas.tables.readers.reading import read_tables

FILMS = 30
_SAMPLE_QUESTIONS = ("인구가 20만 이상인 구의 세대 수 합계는?", "면적 평균은?", "종로구와 중구의 인구 차이는?")
# By language: syllables for invented names, countries, and a date.
_INVENTED = {
    "en": (["ka", "lor", "mi", "ven", "tu", "ros", "del"], ["Peru", "Chad", "Laos"], "{day} May {year}"),
    "ko": (["가", "온", "미", "솔", "하", "린", "도"], ["페루", "차드", "라오스"], "{year}년 5월 {day}일"),
}


class Outcome(NamedTuple):
    answer: object
    confidence: float = math.nan  # with none, no disagreement is a near tie


class Trial(NamedTuple):
    sample: Sequence[Encoded]  # with several of everything
    run: Callable[[Model], list[Outcome]]


def trial_for(blueprint: Blueprint, check: Path | None) -> Trial:
    """On the file `check`, or else on content of our own."""
    system = blueprint.system
    if not (system.answering or system.annotate or system.read):
        raise KoreapasError(f"a model with the {system.kind} head has nothing to export; fine-tune it first")
    return (_answering if system.answering else _annotating if system.annotate else _reading)(blueprint, check)


def _answering(blueprint: Blueprint, check: Path | None) -> Trial:
    assert blueprint.system.answering
    computes = blueprint.system.answering.abilities(blueprint).computes
    examples, indexed = read_korwikitq(check) if check else _questions(computes), IndexedTable(embedded_tables()[0])

    def run(model: Model) -> list[Outcome]:
        best = (choices[blueprint.head.score_set] for choices in model.choose_all(examples))
        return [Outcome(choice.items, choice.confidence) for choice in best]

    return Trial([blueprint.layout.encode(question, indexed) for question in _SAMPLE_QUESTIONS], run)


def _questions(computes: bool) -> list[Example]:
    wording = Wording.load(seed=0)
    kinds = [generate_questions, *[generate_computed] * computes]
    return [
        one for n, table in enumerate(embedded_tables()) for kind in kinds for one in kind(table, 2, wording, str(n), 0)
    ]


def _annotating(blueprint: Blueprint, check: Path | None) -> Trial:
    tables = [table for table in (read_tables(check) if check else embedded_tables()) if table.rows]
    if not tables:
        raise KoreapasError(f"{check} has no table to check the export on")

    def run(model: Model) -> list[Outcome]:
        annotations = (model.annotate(table) for table in tqdm(tables, "Annotating", leave=False, delay=2))
        found = (labels for one in annotations for labels in (*one.types.values(), *one.relations.values()))
        return [Outcome({label.name for label in labels}, labels[0].confidence) for labels in found]

    sample = [blueprint.layout.encode_columns(table, [0, 1, 2], [(0, 1), (0, 2)]) for table in embedded_tables()[:3]]
    return Trial(sample, run)


def _reading(blueprint: Blueprint, check: Path | None) -> Trial:
    invented = _film_questions(blueprint.head.language)
    asked = [(one.question, one.context) for one in read_two_wiki(check)] if check else invented

    def run(model: Model) -> list[Outcome]:
        return [Outcome(model.read(*one).answer) for one in tqdm(asked, "Answering", leave=False, delay=2)]

    passages = [(question, " ".join(context[0][1])) for question, context in invented[:3]]
    return Trial([blueprint.layout.encode_passage(*passage)[0][0] for passage in passages], run)


def _film_questions(language: str) -> list[tuple[str, Context]]:
    """On invented films and their directors."""
    rng, knowledge = random.Random(0), Knowledge(Language.load(language))
    syllables, countries, date = _INVENTED[language]
    for _ in range(FILMS):
        film, director = ("".join(rng.sample(syllables, size)).title() for size in (4, 3))
        knowledge.add(film, "director", director)
        knowledge.add(film, "publication date", date.format(day=rng.randint(1, 28), year=rng.randint(1970, 2010)))
        knowledge.add(director, "date of birth", date.format(day=rng.randint(1, 28), year=rng.randint(1900, 1945)))
        knowledge.add(director, "country of citizenship", rng.choice(countries))
    splits, _ = generate(knowledge, count=FILMS)
    return [(record.question, record.context) for records in splits.values() for record in records]
