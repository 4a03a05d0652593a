"""Training the parser. Its candidates depend on its weights, so it searches for them as it learns."""

import math
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np
import torch
from torch.optim import AdamW, Optimizer
from tqdm import tqdm

from datamodules.loading import Share
from koreapas.datasets.example import Example
from koreapas.errors import KoreapasError
from koreapas.evaluation.calibration import fit_calibration
from koreapas.loading.weights import checkpoint_blueprint
from koreapas.systems.answering.settings import AnswerSettings
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.parser.head import ParserNetwork
from koreapas.systems.parser.lessons import Lesson, lessons_of
from koreapas.systems.parser.member import Numbered
from koreapas.systems.parser.settings import FeatureLayout
from koreapas.systems.system import System
from lightning_modules.finetuning import Choices, DenotationsModule, FinetuningModule

ROUNDS = 10  # of searching, each of other tables
SEARCHING_SHARE = 0.55  # of the steps, over which the rounds are spread
LENGTHS = 8  # batches that are drawn and sorted, of which one is used, so that little of it is padding
BIAS_RATE = 3  # times the others' learning rate, for weights that are a score in themselves


class ParsingModule(FinetuningModule):
    network: ParserNetwork  # type: ignore[assignment]

    @staticmethod
    def trains(system: System) -> bool:
        return system.own_answerer is not None

    def configure_optimizers(self) -> Optimizer:
        rate = self.settings.head_learning_rate or self.settings.learning_rate
        biases = self.network.biases()
        others = [weight for weight in self.network.parameters() if all(weight is not bias for bias in biases)]
        groups = [
            {"params": weights, "lr": own, "peak_lr": own}
            for weights, own in ((others, rate), (biases, BIAS_RATE * rate))
        ]
        return AdamW(groups, weight_decay=self.settings.weight_decay, fused=True)

    def calibrated(self) -> Blueprint:
        blueprint, network = super().calibrated(), self.network
        names = {"piece_features": [*network.piece_features], "query_features": [*network.query_features]}
        return replace(blueprint, layout=FeatureLayout(replace(blueprint.layout.settings, **names)))

    def fitted_head(self) -> AnswerSettings:
        """With the unanswerable questions too, and the threshold as it was given."""
        calibration = fit_calibration(self.predictions["confidence"].to_numpy(), self.predictions["correct"].to_numpy())
        return replace(self.blueprint.head, calibration=calibration)

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        super().on_load_checkpoint(checkpoint)
        features = checkpoint_blueprint(checkpoint, "the checkpoint").layout.settings
        self.network.piece_features, self.network.query_features = (
            [*features.piece_features],
            [*features.query_features],
        )

    def on_train_start(self) -> None:
        by_table: dict[int, list[Example]] = {}
        for example in self.data.splits["train"]:
            by_table.setdefault(id(example.table), []).append(example)
        self._tables = [*by_table.values()]
        self._lessons: list[Lesson] = []
        self._numbered: list[Numbered] = []
        self._rounds_done = 0

    def _rounds(self) -> list[np.ndarray]:
        """The tables of each. A short run searches no more questions than it has steps for."""
        count, questions = len(self._tables), len(self.data.splits["train"])
        used = self._steps() * self.data.context.loader.batch_size
        wanted = max(1, round(count * min(self.blueprint.head.parser.searches, used / questions)))
        order = np.random.default_rng(self.seed).permutation(count)[np.arange(wanted) % count]
        return np.array_split(order, min(ROUNDS, wanted, self._steps()))

    def _steps(self) -> int:
        steps = self.trainer.estimated_stepping_batches
        return int(steps if math.isfinite(steps) else self.trainer.num_training_batches)

    def on_train_batch_start(self, batch: Any, batch_idx: int) -> None:
        super().on_train_batch_start(batch, batch_idx)
        rounds = self._rounds() if self._rounds_done < ROUNDS else []
        due = min(len(rounds), 1 + int(self.global_step * len(rounds) / (SEARCHING_SHARE * self._steps())))
        if due <= self._rounds_done:
            return
        tables = np.concatenate(rounds[self._rounds_done : due]).tolist()
        own = tables[self.global_rank :: self.trainer.world_size]
        found = self.gather({(place, self.global_rank): lessons for place, lessons in enumerate(self._search(own))})
        self._lessons += [lesson for lessons in found.values() for lesson in lessons]
        if not self._lessons:
            raise KoreapasError(
                "the parser found no reading of any training question, so there is nothing to learn from"
            )
        self.network.learn_names(self._lessons)
        self._numbered = self.network.numbered(self._lessons)
        self._rounds_done = ROUNDS if due == len(rounds) else due

    def _search(self, tables: list[int]) -> Iterator[list[Lesson]]:
        lexicon, effort = self.blueprint.layout.settings.lexicon, self.blueprint.head.parser.training
        search = partial(lessons_of, lexicon=lexicon, network=self.network.for_search(), effort=effort)
        examples, workers = [self._tables[place] for place in tables], self.data.context.loader.workers
        progress = partial(tqdm, desc="Searching", total=len(tables), unit=" tables", leave=False, delay=2)
        if not workers:
            yield from progress(map(search, examples))
            return
        # Polars runs threads of its own, which a fork would leave locked.
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            yield from progress(pool.map(search, examples, chunksize=max(1, len(tables) // (12 * workers))))

    def training_step(self, share: Share) -> None:
        """An example's index stands for one of the lessons so far."""
        rng, size = np.random.default_rng([self.seed, self.global_step, self.global_rank]), len(share.indices)
        drawn = [self._numbered[place] for place in rng.integers(len(self._numbered), size=LENGTHS * size)]
        drawn.sort(key=lambda one: len(one.role_priors))
        start = size * rng.integers(LENGTHS)
        self.optimise([drawn[start : start + size]], size)

    def loss_terms(self, piece: list[Numbered]) -> float:
        return len(piece)

    def loss(self, piece: list[Numbered]) -> torch.Tensor:
        with self.without_autocast():
            return self.network(piece) + self.network.penalty() * len(piece) / len(self._numbered)

    def predict_share(self, share: Share, split: str) -> dict[int, Choices]:
        blueprint = replace(self.calibrated(), head=self.blueprint.head)
        assert blueprint.system.own_answerer
        answerer = blueprint.system.own_answerer(blueprint, self.network.for_search().weights)
        found = answerer.choose([self.data.splits[split][index] for index in share.indices])
        return {share.indices[place]: choices for place, choices in found}


class DenotationsParsingModule(ParsingModule, DenotationsModule):
    monitor = DenotationsModule.monitor
