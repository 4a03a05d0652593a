"""Fine-tuning on questions about tables."""

from dataclasses import replace
from typing import Any

import polars as pl

from datamodules.loading import Share
from koreapas.answers.answer import Choice
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.evaluation.calibration import choose_threshold, fit_calibration
from koreapas.evaluation.denotations import denotation_frame, summarise_denotations
from koreapas.evaluation.predictions import prediction_frame, summarise, with_seen
from koreapas.loading.model import Model
from koreapas.loading.weights import checkpoint_blueprint
from koreapas.systems.answering.decoding import Decoded
from koreapas.systems.answering.settings import AnswerSettings
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.system import System
from lightning_modules.predicting import PredictingModule

Choices = dict[str, Choice]  # by the set of scores


class FinetuningModule(PredictingModule[Choices]):
    monitor = "validation/em"
    # Fitted at the latest validation, which itself needs raw confidences.
    _calibrated_head: AnswerSettings | None = None

    @staticmethod
    def trains(system: System) -> bool:
        return system.answering is not None and system.has_encoder

    def calibrated(self) -> Blueprint:
        return replace(self.blueprint, head=self._calibrated_head or self.blueprint.head)

    def on_validation_epoch_end(self) -> None:
        super().on_validation_epoch_end()
        if self.blueprint.head.calibrate:
            self._calibrated_head = self.fitted_head()

    def fitted_head(self) -> AnswerSettings:
        answerable = self.predictions.filter(pl.col("missing").is_null() if "missing" in self.predictions else True)
        confidences, correct = answerable["confidence"].to_numpy(), answerable["correct"].to_numpy()
        calibration = fit_calibration(confidences, correct)
        threshold = choose_threshold(confidences, correct, calibration)
        return replace(self.blueprint.head, calibration=calibration, decline_below=threshold)

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        if (head := checkpoint_blueprint(checkpoint, "the checkpoint").head).calibration:
            self._calibrated_head = head

    def predict_share(self, share: Share, split: str) -> dict[int, Choices]:
        examples = [self.data.splits[split][index] for index in share.indices]
        if self.data.answers_live:
            found = Model(self.blueprint, self.network.predict).answerer.choose(examples)
            return {share.indices[place]: choices for place, choices in found}
        return {
            index: Decoded(self.blueprint, outputs, IndexedTable(example.table)).best_by_scores()
            for index, example, outputs in zip(share.indices, examples, self.outputs_of(share), strict=True)
        }

    def score(self, examples: list, results: list[Choices], split: str) -> None:
        predictions = prediction_frame(examples, results, self.blueprint.head.score_set)
        self.predictions = with_seen(predictions, self.blueprint.seen.verdicts(one.whole_table for one in examples))
        self.report(split, summarise(self.predictions, self.blueprint.head.decline_below))


class DenotationsModule(FinetuningModule):
    """Where an answer is a set of values or cells."""

    monitor = "validation/accuracy"

    def score(self, examples: list, results: list[Choices], split: str) -> None:
        best = [choices[self.blueprint.head.score_set] for choices in results]
        self.predictions = denotation_frame(examples, best, self.blueprint.seen)
        self.report(split, summarise_denotations(self.predictions))
