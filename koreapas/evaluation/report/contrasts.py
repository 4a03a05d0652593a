"""Systems set against a reference, over seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from koreapas.evaluation.report.exhibit import Exhibit
from koreapas.evaluation.significance import bootstrap_interval, compare, holm, pair

BySeed = Mapping[int, pl.DataFrame]

ABSENT = "–"
OVER_SEEDS = "Every setting, over seeds"


@dataclass(frozen=True)
class Contrast:
    name: str
    predictions: BySeed
    difference: str = ABSENT  # from the reference, with its interval
    p_value: float | None = None
    p_holm: float | None = None

    @property
    def em(self) -> float:
        return float(np.mean(percentages(self.predictions, "correct")))

    @property
    def mark(self) -> str:
        """The paper's marks, which go by the uncorrected p-value."""
        return "" if self.p_value is None else "*" if self.p_value < 0.005 else "†" if self.p_value < 0.05 else ""

    @property
    def interval(self) -> list[float]:
        return _interval(
            [frame.select("id", "table", value=pl.col("correct") * 100.0) for frame in self.predictions.values()]
        )


def percentages(predictions: BySeed, column: str) -> list[float]:
    return [100 * float(frame[column].to_numpy().mean()) for frame in predictions.values() if len(frame)]


def mean_and_spread(values: Sequence[float]) -> str:
    if not values:
        return ABSENT
    return f"{np.mean(values):.2f}" + (f" ± {np.std(values, ddof=1):.2f}" if len(values) > 1 else "")


def _interval(by_seed: Sequence[pl.DataFrame]) -> list[float]:
    means = pl.concat(by_seed).group_by("id", maintain_order=True).agg(pl.first("table"), pl.mean("value"))
    return bootstrap_interval(means["value"].to_numpy(), means["table"])


def contrasts(systems: Mapping[str, BySeed], reference: str) -> list[Contrast]:
    """Runs are paired by seed, or each system's first if they share none. The largest p-value stands."""
    base = systems[reference]
    tested = {}
    for name, system in systems.items():
        if name == reference:
            continue
        pairs = [(system[seed], base[seed]) for seed in system if seed in base] or [
            (system[min(system)], base[min(base)])
        ]
        gain = 100.0 * pl.col("correct") - 100.0 * pl.col("correct_b")
        gains = [pair(a, b).select("id", "table", value=gain) for a, b in pairs]
        low, high = _interval(gains)
        difference = f"{pl.concat(gains)['value'].to_numpy().mean():+.2f} [{low:+.1f}, {high:+.1f}]".replace("-", "−")
        tested[name] = difference, max(compare(a, b)["p_value"] for a, b in pairs)
    corrected = dict(zip(tested, holm([p_value for _, p_value in tested.values()])))
    return [
        Contrast(name, system, *tested[name], corrected[name]) if name in tested else Contrast(name, system)
        for name, system in systems.items()
    ]


def probability(value: float | None) -> str:
    return ABSENT if value is None else "< 0.001" if value < 0.001 else f"{value:.3f}"


def contrast_exhibit(title: str, first_column: str, rows: Sequence[Contrast], note: str) -> Exhibit:
    return Exhibit(
        title,
        [first_column, "Seeds", "EM", "F1", "Difference in EM [95%]", "p", "Holm p"],
        [
            [
                row.name,
                str(len(row.predictions)),
                mean_and_spread(percentages(row.predictions, "correct")),
                mean_and_spread(percentages(row.predictions, "f1")),
                row.difference,
                f"{probability(row.p_value)} {row.mark}".strip(),
                probability(row.p_holm),
            ]
            for row in rows
        ],
        note,
    )
