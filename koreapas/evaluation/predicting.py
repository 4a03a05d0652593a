"""Running a model over a data set."""

from collections.abc import Sequence

import polars as pl

from koreapas.datasets.example import Example
from koreapas.evaluation.predictions import prediction_frame, with_seen
from koreapas.loading.model import Model


def predict(model: Model, examples: Sequence[Example]) -> pl.DataFrame:
    """The best answer for every example, with no declining, in the layout of predictions.parquet."""
    predictions = prediction_frame(examples, model.choose_all(examples), model.blueprint.head.score_set)
    return with_seen(predictions, model.blueprint.seen.verdicts(one.whole_table for one in examples))
