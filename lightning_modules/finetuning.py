"""Fine-tuning on questions about tables."""

from dataclasses import replace

import polars as pl
import torch

from datamodules.loading import Share
from datamodules.questions import QuestionsDataModule
from koreapas.answers.answer import Choice
from koreapas.encoding.batch import split_outputs
from koreapas.evaluation.calibration import choose_threshold, fit_calibration
from koreapas.evaluation.denotations import denotation_frame, summarise_denotations
from koreapas.evaluation.predictions import prediction_frame, summarise
from koreapas.inference.decoding import Decoded
from koreapas.inference.model import Model
from koreapas.nn.config import ANSWER_HEADS
from lightning_modules.base import NetworkModule


class FinetuningModule(NetworkModule):
    heads = ANSWER_HEADS
    monitor, monitor_mode = "validation/em", "max"
    predictions: pl.DataFrame  # of the latest evaluation
    _choices: dict[int, dict[str, Choice]]

    @property
    def data(self) -> QuestionsDataModule:
        return self.trainer.datamodule  # type: ignore[attr-defined]

    def on_validation_epoch_start(self) -> None:
        self._choices = {}

    on_test_epoch_start = on_validation_epoch_start

    def validation_step(self, share: Share) -> None:
        self._choose(share, "validation")

    def test_step(self, share: Share) -> None:
        # In fp32, as a loaded model answers, so that the reported score is the one that users get.
        with torch.autocast(self.device.type, enabled=False):
            self._choose(share, "test")

    def on_validation_epoch_end(self) -> None:
        self._score("validation")

    def on_test_epoch_end(self) -> None:
        self._score("test")

    def calibrate(self) -> None:
        """From the latest validation, on the questions that have an answer."""
        answerable = self.predictions.filter(pl.col("missing").is_null() if "missing" in self.predictions else True)
        confidences, correct = answerable["confidence"].to_numpy(), answerable["correct"].to_numpy()
        calibration = fit_calibration(confidences, correct)
        head = replace(
            self.blueprint.head,
            calibration=calibration,
            decline_below=choose_threshold(confidences, correct, calibration),
        )
        self.blueprint = replace(self.blueprint, head=head)

    def _choose(self, share: Share, split: str) -> None:
        if self.data.answers_live:
            examples = [self.data.splits[split][index] for index in share.indices]
            found = Model(self.blueprint, self.network.predict).choose(examples)
            self._choices |= {share.indices[place]: choices for place, choices in found}
            return
        outputs = [output for batch in share.batches for output in split_outputs(self.network.predict(batch), batch)]
        for index, output in zip(share.indices, outputs, strict=True):
            decoded = Decoded(self.blueprint, output, self.data.splits[split][index].table)
            self._choices[index] = decoded.best_by_scores()

    def _score(self, split: str) -> None:
        choices = self.gather(self._choices)
        examples = [self.data.splits[split][index] for index in choices]
        predictions = prediction_frame(examples, [*choices.values()], self.blueprint.head.score_set)
        seen = [hash(table) in self.data.table_hashes["train"] for table in predictions["table"]]
        self.predictions = predictions.with_columns(seen=pl.Series(seen))
        self.report(split, summarise(self.predictions, self.blueprint.head.decline_below))


class DenotationsModule(FinetuningModule):
    """Where an answer is a set of values or cells."""

    monitor = "validation/accuracy"

    def _score(self, split: str) -> None:
        choices = self.gather(self._choices)
        best = [by_scores[self.blueprint.head.score_set] for by_scores in choices.values()]
        self.predictions = denotation_frame([self.data.splits[split][index] for index in choices], best)
        self.report(split, summarise_denotations(self.predictions))
