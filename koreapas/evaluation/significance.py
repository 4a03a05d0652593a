"""Whether two sets of predictions differ by more than chance."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from koreapas.errors import KoreapasError

RESAMPLES = 2000


def check_same_questions(first: Iterable[object], second: Iterable[object]) -> None:
    ids = [[str(one) for one in side] for side in (first, second)]
    if any(len(set(side)) < len(side) for side in ids):
        raise KoreapasError("a question id occurs twice, so the predictions cannot be paired; make the ids unique")
    if unpaired := set(ids[0]) ^ set(ids[1]):
        raise KoreapasError(
            f"the two sets of predictions are for different questions ({len(unpaired):,} ids, such as "
            f"{min(unpaired)}, are in only one); evaluate both on the same file"
        )


def pair(a: pl.DataFrame, b: pl.DataFrame) -> pl.DataFrame:
    """The rows of `a`, with the columns of `b` beside them under the suffix _b."""
    check_same_questions(a["id"], b["id"])
    paired = a.cast({"id": str}).join(b.cast({"id": str}), on="id", suffix="_b", maintain_order="left")
    if "answer_b" in paired and not paired["answer"].equals(paired["answer_b"]):
        raise KoreapasError(
            "the two sets of predictions have other answers under the same ids; evaluate both on the same file"
        )
    return paired


def compare(a: pl.DataFrame, b: pl.DataFrame) -> dict[str, Any]:
    """McNemar's exact test, and a 95% interval for the EM of `a` less that of `b`."""
    paired = pair(a, b)
    first, second = paired["correct"].to_numpy(), paired["correct_b"].to_numpy()
    only_a, only_b = int((first & ~second).sum()), int((~first & second).sum())
    return {
        "count": len(paired),
        "em_a": 100 * first.mean().item(),
        "em_b": 100 * second.mean().item(),
        "only_a": only_a,
        "only_b": only_b,
        "p_value": float(mcnemar([[0, only_a], [only_b, 0]], exact=True).pvalue),
        "interval": bootstrap_interval(100.0 * first - 100.0 * second, paired["table" if "table" in paired else "id"]),
    }


def bootstrap_interval(values: np.ndarray, tables: pl.Series) -> list[float]:
    """95% for the mean. Whole tables are resampled, since the questions on one table stand or fall together."""
    table_of = tables.rank("dense").to_numpy().astype(np.int64) - 1
    sums, counts = np.bincount(table_of, values), np.bincount(table_of)
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    return np.percentile([sums[draw].sum() / counts[draw].sum() for draw in draws], [2.5, 97.5]).tolist()


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected for testing them all."""
    return multipletests(p_values, method="holm")[1].tolist() if p_values else []
