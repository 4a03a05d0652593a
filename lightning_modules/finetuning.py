"""Fine-tuning on questions about tables."""

from dataclasses import replace

import polars as pl

from datamodules.loading import Share
from koreapas.answers.answer import Choice
from koreapas.evaluation.calibration import choose_threshold, fit_calibration
from koreapas.evaluation.denotations import denotation_frame, summarise_denotations
from koreapas.evaluation.predictions import prediction_frame, summarise
from koreapas.inference.decoding import Decoded
from koreapas.inference.model import Model
from koreapas.nn.config import ANSWER_HEADS
from lightning_modules.predicting import PredictingModule

Choices = dict[str, Choice]  # by the set of scores


class FinetuningModule(PredictingModule[Choices]):
    heads = ANSWER_HEADS
    monitor = "validation/em"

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

    def predict_share(self, share: Share, split: str) -> dict[int, Choices]:
        examples = [self.data.splits[split][index] for index in share.indices]
        if self.data.answers_live:
            found = Model(self.blueprint, self.network.predict).choose(examples)
            return {share.indices[place]: choices for place, choices in found}
        return {
            index: Decoded(self.blueprint, outputs, example.table).best_by_scores()
            for index, example, outputs in zip(share.indices, examples, self.outputs_of(share), strict=True)
        }

    def score(self, examples: list, results: list[Choices], split: str) -> None:
        predictions = prediction_frame(examples, results, self.blueprint.head.score_set)
        seen = [hash(table) in self.data.table_hashes["train"] for table in predictions["table"]]
        self.predictions = predictions.with_columns(seen=pl.Series(seen))
        self.report(split, summarise(self.predictions, self.blueprint.head.decline_below))


class DenotationsModule(FinetuningModule):
    """Where an answer is a set of values or cells."""

    monitor = "validation/accuracy"

    def score(self, examples: list, results: list[Choices], split: str) -> None:
        self.predictions = denotation_frame(examples, [choices[self.blueprint.head.score_set] for choices in results])
        self.report(split, summarise_denotations(self.predictions))
