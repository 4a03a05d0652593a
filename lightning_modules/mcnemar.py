"""Significance tests at the end of a run."""

from collections.abc import Sequence
from typing import Any

from lightning import Callback, LightningModule, Trainer

from koreapas.datasets.example import Example
from koreapas.errors import KoreapasError
from koreapas.evaluation.predictions import read_predictions, under_scores
from koreapas.evaluation.significance import check_same_questions, compare, holm
from lightning_modules.finetuning import FinetuningModule


class McNemar(Callback):
    """Compares the fullest score (a) with each other set of scores (b), and the run (a) with a baseline (b)."""

    def __init__(self, baseline: str | None, test: Sequence[Example]) -> None:
        self.baseline = read_predictions(baseline) if baseline else None
        ids = [example.id for example in test]
        try:  # now, not after hours of training
            check_same_questions(ids, ids if self.baseline is None else self.baseline["id"])
        except KoreapasError as error:
            raise KoreapasError(f"{baseline or 'the test data'}: {error}") from error

    def on_test_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        """By now every rank holds all the predictions, each once."""
        assert isinstance(pl_module, FinetuningModule)
        predictions = pl_module.predictions
        *subsets, full = pl_module.blueprint.head.score_sets
        tests = [compare(under_scores(predictions, full), under_scores(predictions, subset)) for subset in subsets]
        corrected = holm([test["p_value"] for test in tests])
        results: dict[str, Any] = {name: test | {"p_holm": p} for name, test, p in zip(subsets, tests, corrected)}
        if self.baseline is not None:
            results["baseline"] = compare(predictions, self.baseline)
        pl_module.metrics["test"]["mcnemar"] = results
        for logger in trainer.loggers:
            logger.log_metrics(
                {f"mcnemar/{name}": test["p_value"] for name, test in results.items()}, trainer.global_step
            )
