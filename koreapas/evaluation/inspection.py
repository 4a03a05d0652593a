"""Looking into finished runs from Python."""

from pathlib import Path
from typing import Any

import polars as pl

from koreapas.errors import KoreapasError
from koreapas.evaluation import significance
from koreapas.evaluation.predictions import read_predictions
from koreapas.evaluation.report.cases import ERROR_COUNT, Case, confident_errors


def compare(a: str | Path, b: str | Path) -> dict[str, Any]:
    """McNemar's exact test on two runs' answers to the same questions, as `koreapas compare --json` gives it.

    Args:
        a: a run's folder, or a Parquet file of predictions.
        b: the same, to set against it.
    """
    return significance.compare(_predictions(a), _predictions(b))


def read_errors(run: str | Path, count: int = ERROR_COUNT) -> list[Case]:
    """A run's wrong answers, the most confident first. A notebook draws each on its table.

    Args:
        run: a run's folder, or a Parquet file of predictions, of a task whose answer is one cell.
        count: at most so many.
    """
    predictions = _predictions(run)
    if "answer_row" not in predictions:
        raise KoreapasError(f"the answers of {run} are not single cells; read its predictions with polars")
    return confident_errors(predictions, count)


def _predictions(source: str | Path) -> pl.DataFrame:
    path = Path(source).expanduser()
    return read_predictions(path / "predictions.parquet" if path.is_dir() else path)
