"""The runs of a task other than the paper's: each of its own measures, over seeds."""

from collections.abc import Sequence
from typing import Any

from koreapas.evaluation.report.contrasts import OVER_SEEDS, mean_and_spread
from koreapas.evaluation.report.exhibit import Exhibit
from koreapas.evaluation.runs import Variant


def measures_exhibit(variants: Sequence[Variant]) -> Exhibit:
    """Of one data set."""
    first = min(variants, key=lambda one: sum(len(one.differences(other).split()) for other in variants))
    ordered = [first, *(one for one in variants if one is not first)]
    figures = [[_measures(run.metrics) for run in variant.runs.values()] for variant in ordered]
    names = dict.fromkeys(name for runs in figures for run in runs for name in run)
    rows = [
        [
            variant.differences(first) or variant.first.settings["name"],
            str(len(runs)),
            *(mean_and_spread([run[name] for run in runs if name in run]) for name in names),
        ]
        for variant, runs in zip(ordered, figures)
    ]
    return Exhibit(
        OVER_SEEDS, ["Settings", "Seeds", *names], rows, "Each is named by how it differs from the first row."
    )


def _measures(metrics: dict[str, Any]) -> dict[str, float]:
    overall = {name.replace("_", " "): value for name, value in metrics.items() if isinstance(value, float)}
    return overall | {f"on {name} tables": part["accuracy"] for name, part in metrics.get("by_table", {}).items()}
