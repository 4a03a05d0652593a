"""The data module for any set of questions whose answers are cells."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from torch.utils.data import DataLoader
from tqdm import tqdm

from datamodules.base import RunContext, RunDataModule
from datamodules.generated import generated_examples, withheld_examples
from datamodules.loading import TrainingSampler, evaluation_requests, share_loader
from datamodules.store import Store, write_store
from koreapas.datasets.example import Example
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.examples import encode_examples
from koreapas.encoding.labels import find_label
from koreapas.errors import KoreapasError
from koreapas.evaluation.predictions import count_cases, table_json
from koreapas.synthesis.wording import Wording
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
    numbers: dict[Hashable, int] = {}
    group_of = np.array([numbers.setdefault(GROUPS[by](example), len(numbers)) for example in examples])
    if len(numbers) < 2:
        raise KoreapasError(f"the training data has one {by} only, so none can be held out for validation")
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

    @classmethod
    def cut(cls, train: list[Example], test: list[Example], share: float, by: str, seed: int) -> "Splits":
        train, validation = split_validation(train, share, by, seed)
        return cls(train, validation, test, list({id(example.table): example.table for example in train}.values()))


class QuestionsDataModule(RunDataModule):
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
    ) -> None:
        """The options are those of conf/data/questions.yaml."""
        super().__init__(context)
        scores_all_cells = context.layout.settings.surface_features
        self.extra_windows = None if scores_all_cells else extra_windows
        wording = Wording.load(context.seed, Path(templates).expanduser() if templates else None)
        train = splits.train if labels is None else wording.rng.sample(splits.train, min(labels, len(splits.train)))
        if not scores_all_cells:  # no other head can say that there is no answer
            train, unanswerable = [example for example in train if not example.missing], 0.0
        train = train * repeats + withheld_examples(train * repeats, unanswerable, wording)
        train += generated_examples(splits.tables, generated, wording, unanswerable, "generated")
        self.splits = {"train": train, "validation": splits.validation, "test": splits.test}
        self.labels = {
            split: [find_label(example) for example in tqdm(examples, "Finding answers", leave=False, delay=2)]
            for split, examples in self.splits.items()
        }
        self.trainable = np.flatnonzero(
            [bool(label.cell or example.missing) for label, example in zip(self.labels["train"], train)]
        )
        if not len(self.trainable):
            raise KoreapasError("no training answer equals a cell of its table, so there is nothing to learn from")
        self._encoded = False

    def statistics(self) -> dict[str, Any]:
        return {
            split: {
                "questions": len(examples),
                "tables": len(self.table_hashes[split]),
                "answer_in": count_cases(Counter(label.case for label in self.labels[split])),
            }
            for split, examples in self.splits.items()
        }

    @cached_property
    def table_hashes(self) -> dict[str, set[int]]:
        """Of each split's distinct tables."""
        tables = {
            split: {id(example.table): example.table for example in examples} for split, examples in self.splits.items()
        }
        return {split: {hash(table_json(table)) for table in by_id.values()} for split, by_id in tables.items()}

    def prepare_data(self) -> None:
        """Lightning calls this on one rank, before each stage."""
        if self._encoded:
            return
        for split, examples in self.splits.items():
            answers = [label.cell for label in self.labels[split]] if split == "train" else []
            encodings = encode_examples(self.context.layout, examples, answers)
            write_store(
                self.context.scratch / split,
                len(examples),
                tqdm(encodings, f"Encoding {split}", len(examples), delay=1),
            )
        self._encoded = True

    def train_dataloader(self) -> DataLoader:
        seed, loader = self.context.seed, self.context.loader

        def order(epoch: int) -> np.ndarray:
            return np.random.default_rng([seed, epoch]).permutation(self.trainable)

        fetch = StoredExamples(Store(self.context.scratch / "train"), seed, self.extra_windows)
        return share_loader(fetch, TrainingSampler(order, len(self.trainable), loader.batch_size, self.trainer), loader)

    def evaluation_loader(self, split: str) -> DataLoader:
        store, loader = Store(self.context.scratch / split), self.context.loader
        requests = evaluation_requests(range(len(store)), loader.batch_size, self.trainer)
        return share_loader(StoredExamples(store, self.context.seed), requests, loader)
