"""The data module for any set of questions on tables."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from torch.utils.data import DataLoader
from tqdm import tqdm

from datamodules.base import RunContext, RunDataModule
from datamodules.generated import generated_examples, withheld_examples
from datamodules.loading import TrainingSampler, evaluation_requests, index_loader, request_loader, share_loader
from datamodules.store import Store, write_store
from datamodules.written import written_split
from koreapas.datasets.example import Example, bare_wording, distinct_tables, threads
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.examples import by_table, encode_examples
from koreapas.encoding.labels import find_label
from koreapas.errors import KoreapasError
from koreapas.evaluation.predictions import count_cases, table_json
from koreapas.generation.questions.parts import part_examples
from koreapas.generation.questions.wording import Wording
from koreapas.systems.answering.targets import with_span
from koreapas.tables.fingerprints import fingerprint
from koreapas.tables.table import Table

# What must stay on one side of the cut between training and validation.
GROUPS: dict[str, Callable[[Example], Hashable]] = {
    "question": id,
    "paraphrases": lambda example: (hash(table_json(example.table)), example.cell or example.answer),
    "table": lambda example: hash(table_json(example.table)),
}


def split_validation(examples: list[Example], share: float, by: str, seed: int) -> tuple[list[Example], list[Example]]:
    if by not in GROUPS or not 0 < share < 1:
        raise KoreapasError(f"data.split_by must be one of {', '.join(GROUPS)}, and data.validation between 0 and 1")
    groups = [GROUPS[by](example) for example in examples]
    if len(set(groups)) < 2:
        raise KoreapasError(f"the training data has one {by} only, so none can be held out for validation")
    return hold_out(examples, groups, share, seed)


def hold_out(
    examples: list[Example], groups: Sequence[Hashable], share: float, seed: int
) -> tuple[list[Example], list[Example]]:
    """The rest, and that share of the groups. `groups` gives each example's."""
    numbers: dict[Hashable, int] = {}
    group_of = np.array([numbers.setdefault(group, len(numbers)) for group in groups])
    count = min(max(1, round(share * len(numbers))), len(numbers) - 1)
    held_out = np.isin(group_of, np.random.default_rng(seed).permutation(len(numbers))[:count])
    return [examples[i] for i in np.flatnonzero(~held_out)], [examples[i] for i in np.flatnonzero(held_out)]


@dataclass
class StoredExamples:
    store: Store
    seed: int
    extra_windows: int | None = None  # None reads every window

    def __call__(self, index: int, epoch: int) -> Encoded:
        encoded = self.store[index]
        if self.extra_windows is None or len(encoded.lengths) == 1:
            return encoded
        answer = encoded.answer_windows()[:1]
        others = np.setdiff1d(np.arange(len(encoded.lengths)), answer)
        drawn = np.random.default_rng([self.seed, epoch, index]).permutation(others)[: self.extra_windows]
        return encoded.keep_windows(np.concatenate([answer, drawn]))


@dataclass(frozen=True)
class Splits:
    train: list[Example]
    validation: list[Example]
    test: list[Example]
    tables: list[Table]  # that questions may be generated from
    reserved: frozenset[str] = frozenset()  # the bare wording of questions that no generated one may repeat

    @classmethod
    def cut(cls, train: list[Example], test: list[Example], share: float, by: str, seed: int) -> "Splits":
        train, validation = split_validation(train, share, by, seed)
        return cls(train, validation, test, distinct_tables(train))


class QuestionsDataModule(RunDataModule):
    task = "questions"

    def __init__(
        self,
        context: RunContext,
        splits: Splits,
        extra_windows: int = 0,
        labels: int | None = None,
        repeats: int = 1,
        generated: int = 0,
        unanswerable: float = 0.0,
        templates: str | None = None,
        computed: int = 0,
        generated_parts: int = 0,
        written: int = 0,
    ) -> None:
        """The options are those of conf/data/questions.yaml."""
        super().__init__(context)
        abilities, has_parts = context.abilities, any(one.part for one in splits.train)
        self.computes, self.searches = abilities.computes, abilities.searches
        self.has_spans = abilities.picks_parts or (abilities.learns_labelled_parts and has_parts)
        self.extra_windows = None if abilities.needs_every_window or self.has_spans else extra_windows
        # Executing a program needs more than stored arrays, and a conversation needs the model's own last answer.
        self.answers_live = self.computes or any(example.conversation for example in splits.test)
        wording = Wording.load(context.seed, Path(templates).expanduser() if templates else None)
        train = splits.train if labels is None else wording.rng.sample(splits.train, min(labels, len(splits.train)))
        if not abilities.declines:
            train, unanswerable = [example for example in train if not example.missing], 0.0
        made = withheld_examples(train * repeats, unanswerable, wording)
        made += generated_examples(splits.tables, generated, wording, unanswerable, "generated")
        made += generated_examples(
            splits.tables, computed * self.computes, wording, unanswerable, "computed", computed=True
        )
        made += part_examples(splits.tables, generated_parts * abilities.picks_parts, wording, "part")
        generates = generated or computed * self.computes or generated_parts * abilities.picks_parts
        self._trained_tables = distinct_tables(train) + (splits.tables if generates else [])
        rehearsed = written_split("train", written * self.searches, unanswerable, context.seed)
        self._trained_tables += {id(one.whole_table): one.whole_table for one in rehearsed}.values()
        train = (
            train * repeats + rehearsed + [example for example in made if bare_wording(example) not in splits.reserved]
        )
        self.splits = {"train": train, "validation": splits.validation, "test": splits.test}
        self.labels = {
            split: [find_label(example) for example in tqdm(examples, "Finding answers", leave=False, delay=2)]
            for split, examples in self.splits.items()
        }
        if not (self.computes or any(label.cell or one.missing for label, one in zip(self.labels["train"], train))):
            raise KoreapasError("no training answer equals a cell of its table, so there is nothing to learn from")
        self._encoded = False

    def statistics(self) -> dict[str, Any]:
        return {
            split: {
                "questions": len(examples),
                "tables": len({table_json(table) for table in distinct_tables(examples)}),
                "answer_in": count_cases(Counter(label.case for label in self.labels[split])),
            }
            for split, examples in self.splits.items()
        }

    def trained_tables(self) -> Iterable[int]:
        return map(fingerprint, self._trained_tables)

    def prepare_data(self) -> None:
        """Lightning calls this on one rank, before each stage."""
        if self._encoded or self.searches:
            return
        for split in ["train"] if self.answers_live else self.splits:
            examples = self.splits[split]
            encodings = (
                self._with_targets() if split == "train" else encode_examples(self.context.blueprint.layout, examples)
            )
            progress = tqdm(encodings, f"Encoding {split}", len(examples), delay=1)
            write_store(self.context.scratch / split, len(examples), ((at, one) for at, one in progress if one))
        self._encoded = True

    def _with_targets(self) -> Iterator[tuple[int, Encoded | None]]:
        blueprint = self.context.blueprint
        assert blueprint.system.answering and blueprint.system.answering.targets
        for indexed, indices in by_table(self.splits["train"]):
            for index in indices:
                example, cell = self.splits["train"][index], self.labels["train"][index].cell
                target = blueprint.system.answering.targets(blueprint, indexed, example, cell)
                yield (
                    index,
                    with_span(target, example, blueprint.layout.vocabulary) if target and self.has_spans else target,
                )

    def train_dataloader(self) -> DataLoader:
        if self.searches:
            count = len(self.splits["train"])
            return request_loader(
                TrainingSampler(lambda _: np.arange(count), count, self.context.loader.batch_size, self.trainer)
            )
        seed, loader, store = self.context.seed, self.context.loader, Store(self.context.scratch / "train")
        if not len(store.present):
            raise KoreapasError("the head cannot reach any training answer, so there is nothing to learn from")

        def order(epoch: int) -> np.ndarray:
            return np.random.default_rng([seed, epoch]).permutation(store.present)

        fetch = StoredExamples(store, seed, self.extra_windows)
        return share_loader(fetch, TrainingSampler(order, len(store.present), loader.batch_size, self.trainer), loader)

    def evaluation_loader(self, split: str) -> DataLoader:
        examples, loader = self.splits[split], self.context.loader
        if self.answers_live:
            groups = threads(examples, (index for _, indices in by_table(examples) for index in indices))
            requests = evaluation_requests(range(len(groups)), loader.batch_size, self.trainer)
            return index_loader([[index for at in request.indices for index in groups[at]] for request in requests])
        requests = evaluation_requests(range(len(examples)), loader.batch_size, self.trainer)
        return share_loader(StoredExamples(Store(self.context.scratch / split), self.context.seed), requests, loader)
