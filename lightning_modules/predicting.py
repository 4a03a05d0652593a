"""What every task with a test set shares: predict on each rank, gather, and score."""

from typing import Any, Generic

import numpy as np
import polars as pl

from datamodules.loading import Share
from koreapas.encoding.batch import split_outputs
from lightning_modules.base import NetworkModule, Result


class PredictingModule(NetworkModule, Generic[Result]):
    monitor_mode = "max"
    predictions: pl.DataFrame  # of the latest evaluation
    _results: dict[int, Result]

    def predict_share(self, share: Share, split: str) -> dict[int, Result]:
        """By the example's index in its split."""
        raise NotImplementedError

    def score(self, examples: list, results: list[Result], split: str) -> None:
        """Sets `predictions`, and reports."""
        raise NotImplementedError

    @property
    def data(self) -> Any:
        return self.trainer.datamodule  # type: ignore[attr-defined]

    def outputs_of(self, share: Share) -> list[dict[str, np.ndarray]]:
        return [output for batch in share.batches for output in split_outputs(self.network.predict(batch), batch)]

    def on_validation_epoch_start(self) -> None:
        self._results = {}

    on_test_epoch_start = on_validation_epoch_start

    def validation_step(self, share: Share) -> None:
        self._results |= self.predict_share(share, "validation")

    def test_step(self, share: Share) -> None:
        # In fp32, as a loaded model answers, so that the reported score is the one that users get.
        with self.without_autocast():
            self._results |= self.predict_share(share, "test")

    def on_validation_epoch_end(self) -> None:
        self._finish("validation")

    def on_test_epoch_end(self) -> None:
        self._finish("test")

    def _finish(self, split: str) -> None:
        results = self.gather(self._results)
        self.score([self.data.splits[split][index] for index in results], [*results.values()], split)
