"""Finished runs, gathered into variants whose runs differ only in their seed."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from koreapas.errors import KoreapasError, record_fault
from koreapas.evaluation.predictions import read_predictions, under_scores
from koreapas.files import read_json
from koreapas.outputs import is_ours
from koreapas.storage.migrations import METRICS_VERSION_KEY, migrate_metrics

# Runs are comparable if they agree in these settings, leaving aside the ones that are ablated.
_RECIPE = (
    "optimizer.",
    "head.",
    "encoding.",
    "backbone.",
    "data.",
    "early_stopping.",
    "loader.batch_size",
    "trainer.max_",
    "trainer.limit_",
)
_NOT_RECIPE = ("encoding.title", "backbone.name", "data.root", "head.kind", "head.losses", "head.scores")


MAX_DIFFERENCES = 4  # past that, a variant goes by the name of its folder


class Factors(NamedTuple):
    data: str
    loss: str  # a set of granularities, tapas or span
    scores: str
    pretrained: bool
    title: bool
    backbone: str
    recipe: str


@dataclass(frozen=True)
class Run:
    path: Path
    metrics: dict[str, Any]
    predictions: pl.DataFrame

    @property
    def settings(self) -> dict[str, Any]:
        return self.metrics["run"]["settings"]

    @property
    def factors(self) -> Factors:
        settings, run = self.settings, self.metrics["run"]
        recipe = {key: value for key, value in settings.items() if key.startswith(_RECIPE) and key not in _NOT_RECIPE}
        return Factors(
            data=settings["data.name"],
            loss=run["loss"],
            scores=run.get("scores", ""),
            pretrained=self.metrics["origin"]["table_pretraining"],
            title=settings["encoding.title"],
            backbone=settings["backbone.name"],
            recipe=json.dumps(recipe, sort_keys=True),
        )


@dataclass(frozen=True)
class Variant:
    factors: Factors
    runs: dict[int, Run]  # by seed

    @property
    def first(self) -> Run:
        return self.runs[min(self.runs)]

    @property
    def chooses_cells(self) -> bool:
        """Otherwise it is of another task, for which the paper's tables have no place."""
        return "by_level" in self.first.metrics

    def differences(self, other: "Variant") -> str:
        """Its own values of the settings in which the two differ, as on a command line."""
        own, theirs = self.first.settings, other.first.settings
        keys = [key for key in own if key.startswith(_RECIPE) and key != "data.root" and own[key] != theirs.get(key)]
        named = [f"{key}={own[key] if isinstance(own[key], str) else json.dumps(own[key])}" for key in keys]
        return " ".join(named if len(named) <= MAX_DIFFERENCES else [self.first.path.name])

    def predictions(self, scores: str | None = None) -> dict[int, pl.DataFrame]:
        return {
            seed: under_scores(run.predictions, scores) if scores else run.predictions
            for seed, run in self.runs.items()
        }


def read_metrics(path: Path) -> dict[str, Any]:
    try:
        return migrate_metrics(read_json(path), path)
    except (LookupError, TypeError, AttributeError) as error:
        raise KoreapasError(f"{path} is not the metrics of a run: {record_fault(error)}") from error


def is_metrics(path: Path) -> bool:
    return METRICS_VERSION_KEY in read_json(path)


def belongs_to_finished_run(path: Path) -> bool:
    return path.name == "predictions.parquet" and is_ours(path.with_name("metrics.json"), is_metrics)


def find_variants(paths: Iterable[Path]) -> list[Variant]:
    """From run folders, or folders with runs anywhere under them. Runs with no predictions are passed over."""
    variants: dict[Factors, Variant] = {}
    for folder in dict.fromkeys(folder for path in paths for folder in _run_folders(path)):
        metrics = read_metrics(folder / "metrics.json")
        predictions = read_predictions(folder / "predictions.parquet")
        if "seen" in predictions and not metrics["run"]["knows_its_tables"]:
            predictions = predictions.with_columns(seen=pl.when("seen").then(True))
        run = Run(folder, metrics, predictions)
        runs = variants.setdefault(run.factors, Variant(run.factors, {})).runs
        other = runs.setdefault(run.settings["seed"], run)
        if not other.path.samefile(folder):
            raise KoreapasError(f"{other.path} and {folder} have the same settings and seed; leave one out")
    if not variants:
        raise KoreapasError("none of those runs has test predictions; give fine-tuning runs")
    return list(variants.values())


def _run_folders(path: Path) -> list[Path]:
    found = sorted(file.parent for file in path.rglob("metrics.json"))
    if not found:
        raise KoreapasError(f"{path} holds no finished run; give a run's output folder, or a folder of them")
    return [folder for folder in found if (folder / "predictions.parquet").exists()]
