"""Multi-hop records, taken apart into plans and single hops."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from torch.utils.data import DataLoader

from datamodules.base import RunContext, RunDataModule
from datamodules.loading import TrainingSampler, evaluation_requests, index_loader, share_loader
from koreapas.datasets.two_wiki import Record, read_two_wiki
from koreapas.encoding.encoded import Encoded, Extra
from koreapas.errors import KoreapasError
from koreapas.particles import fill_template
from koreapas.systems.multihop.language import COMPARISONS, LIFESPAN, Language
from koreapas.systems.multihop.layout import PassageLayout
from koreapas.systems.multihop.plans import (
    PLACEHOLDERS,
    Plan,
    find_subjects,
    hops_of,
    masked,
    plan_of,
    without_qualifier,
)
from koreapas.systems.multihop.reader import passage_of, single_hop_sentences
from koreapas.systems.multihop.spec import PlanSettings

SAMPLE_FILE, SAMPLE_TRAIN = "2wiki_dev_350.json", 250


@dataclass(frozen=True)
class Lesson:
    """A question with its plan, or with a text and its answer's characters there."""

    question: str
    plan: Plan | None = None
    text: str = ""
    answer: tuple[int, int] | None = None


@dataclass
class EncodedLessons:
    lessons: list[Lesson]
    layout: PassageLayout
    head: PlanSettings

    def __call__(self, index: int, epoch: int) -> Encoded:
        lesson, head = self.lessons[index], self.head
        windows, span = self.layout.encode_passage(lesson.question, lesson.text), (0, 0)
        encoded = windows[0][0]
        for window, offsets in windows if lesson.answer else ():
            start, end = lesson.answer or (0, 0)
            inside = np.flatnonzero((offsets[:, 0] < end) & (offsets[:, 1] > start))
            if len(inside) > span[1] - span[0] + bool(span[0]):
                encoded, span = window, (inside[0], inside[-1])
        plans = [
            [*map(head.relations.index, plan[:2]), head.comparisons.index(plan[2])] for plan in [lesson.plan] if plan
        ]
        return replace(encoded, answer_cells=np.arange(not plans)).with_extras(
            answer_spans=Extra(np.array([span], dtype=np.int64)[: not plans]),
            plans_wanted=Extra(np.array(plans, dtype=np.int64).reshape(-1, 3)),
        )


def _language(language: str, templates: str | None) -> Language:
    return Language.load(language, Path(templates).expanduser() if templates else None)


class MultihopDataModule(RunDataModule):
    task = "multihop"

    @classmethod
    def head_settings(cls, language: str, templates: str | None, **_: Any) -> dict[str, Any]:  # type: ignore[override]
        relations = ["", LIFESPAN, *_language(language, templates).lists["asks"]]
        return {"relations": relations, "comparisons": ["", *COMPARISONS], "language": language}

    @classmethod
    def encoding_settings(cls, language: str, templates: str | None, **_: Any) -> dict[str, Any]:  # type: ignore[override]
        """The model keeps the words that it asks its hops with."""
        lists = _language(language, templates).lists
        return {"lexicon": {name: lists[name] for name in ("relations", "asks", "same")}}

    @classmethod
    def files(cls, root: Path, options: Mapping[str, Any]) -> list[Path]:
        return [root / SAMPLE_FILE, *sorted(root.glob("train*.json")), root / "dev.json"]

    def __init__(
        self, context: RunContext, root: str, language: str, templates: str | None, validation: float, generated: int
    ) -> None:
        super().__init__(context)
        folder, self.language, self.rng = (
            Path(root).expanduser(),
            _language(language, templates),
            random.Random(context.seed),
        )
        if (folder / SAMPLE_FILE).exists():
            records = read_two_wiki(folder / SAMPLE_FILE)
            train, test = records[:SAMPLE_TRAIN], records[SAMPLE_TRAIN:]
        else:
            train = [record for path in sorted(folder.glob("train*.json")) for record in read_two_wiki(path)]
            test = read_two_wiki(folder / "dev.json") if train else []
        if len(train) < 2 or not test:
            raise KoreapasError(f"{root} needs {SAMPLE_FILE}, or records in train*.json and dev.json")
        train, count = self.rng.sample(train, len(train)), min(len(train) - 1, max(1, round(validation * len(train))))
        self.splits = {"train": train[count:], "validation": train[:count], "test": test}
        take_apart = self._whole if context.blueprint.head.single_hop else self._hops
        self.lessons = [lesson for record in self.splits["train"] for lesson in take_apart(record)]
        self.lessons += [] if context.blueprint.head.single_hop else [self._generated_plan() for _ in range(generated)]
        if not self.lessons:
            raise KoreapasError(f"no training record of {root} has evidence that stands in its paragraphs")

    def _hops(self, record: Record) -> Iterator[Lesson]:
        paragraphs, relations = dict(record.context), self.context.blueprint.head.relations
        plan = plan_of(record, self.language)
        if plan and plan.first in relations and plan.second in relations:
            yield Lesson(masked(record.question, find_subjects(record.question, [*paragraphs])), plan)
        for hop in hops_of(record):
            if asks := self.language.words("asks", hop.relation):
                numbers = [number for title, number in record.supporting_facts if title == hop.title]
                question = fill_template(asks[0], x=without_qualifier(hop.title))
                yield from _with_answer(question, paragraphs[hop.title], numbers, hop.value)

    def _whole(self, record: Record) -> Iterator[Lesson]:
        """For the single-hop baseline: the paragraph that has the answer, and one that has not."""
        paragraphs = {title: single_hop_sentences(title, sentences) for title, sentences in record.context}
        gold = [title for title, _ in record.supporting_facts if title in paragraphs]
        for title in gold if "comparison" in record.type else gold[::-1]:
            numbers = (
                [0] if "comparison" in record.type else [n + 1 for name, n in record.supporting_facts if name == title]
            )
            if lessons := [*_with_answer(record.question, paragraphs[title], numbers, record.answer)]:
                yield from lessons
                break
        if others := sorted(paragraphs.keys() - gold):
            yield Lesson(record.question, text=passage_of(paragraphs[self.rng.choice(others)])[0])

    def _generated_plan(self) -> Lesson:
        """From the templates alone, since a plan is read from a question with its names taken out."""
        language, rng, firsts = self.language, self.rng, sorted(self.language.lists["nouns"])
        kind = rng.choices(["inference", "compositional", "comparison", "bridged"], [25, 45, 15, 15])[0]
        first = "" if kind == "comparison" else rng.choice(firsts)
        if kind == "inference":
            rule = rng.choice(sorted(language.rules))
            route = language.rules[rule][0]
            return Lesson(language.inference(rng, PLACEHOLDERS[0], rule), Plan(route.first, route.second))
        if kind == "compositional":
            options = [(second, "") for second in language.lists["asks"] if language.may_follow(first, second)]
        else:
            options = language.compared(first)
        if not options:
            return self._generated_plan()
        plan = Plan(first, *rng.choice(options))
        if plan.comparison:
            return Lesson(language.comparison(rng, PLACEHOLDERS, *plan), plan)
        return Lesson(language.compositional(rng, PLACEHOLDERS[0], first, plan.second), plan)

    def statistics(self) -> dict[str, Any]:
        plans = sum(bool(lesson.plan) for lesson in self.lessons)
        counts = {split: {"questions": len(records)} for split, records in self.splits.items()}
        return counts | {"lessons": {"plans": plans, "spans": len(self.lessons) - plans}}

    def train_dataloader(self) -> DataLoader:
        context = self.context

        def order(epoch: int) -> np.ndarray:
            return np.random.default_rng([context.seed, epoch]).permutation(len(self.lessons))

        sampler = TrainingSampler(order, len(self.lessons), context.loader.batch_size, self.trainer)
        return share_loader(
            EncodedLessons(self.lessons, context.blueprint.layout, context.blueprint.head), sampler, context.loader
        )

    def evaluation_loader(self, split: str) -> DataLoader:
        requests = evaluation_requests(range(len(self.splits[split])), self.context.loader.batch_size, self.trainer)
        return index_loader([request.indices for request in requests])


def _with_answer(question: str, sentences: list[str], numbers: list[int], answer: str) -> Iterator[Lesson]:
    """If it stands in one of those sentences."""
    text, starts = passage_of(sentences)
    for number in (number for number in numbers if 0 <= number < len(sentences)):
        if answer and (at := sentences[number].lower().find(answer.lower())) >= 0:
            yield Lesson(question, text=text, answer=(starts[number] + at, starts[number] + at + len(answer)))
            return
