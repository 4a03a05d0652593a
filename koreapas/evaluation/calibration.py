"""Making confidence mean the chance of being right, and measuring how far it does."""

from typing import Any

import numpy as np

from koreapas.answers.scoring import log_odds, sigmoid

BINS = 10
COVERAGES = (100, 90, 80, 70, 50, 30)
MAX_LOST = 0.015  # of validation questions: right answers that declining may cost
MAX_THRESHOLD = 0.5  # an answer that is likelier right than wrong is always given


def fit_calibration(confidences: np.ndarray, correct: np.ndarray) -> tuple[float, float]:
    """Platt's slope and intercept on the log-odds, drawn a little toward no change for a small sample."""
    from scipy.optimize import minimize

    odds = log_odds(confidences)

    def loss(line: np.ndarray) -> float:
        logits = line[0] * odds + line[1]
        return np.logaddexp(0, np.where(correct, -logits, logits)).sum() + (line[0] - 1) ** 2 + line[1] ** 2

    # A positive slope keeps the order of the cells.
    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0.05, None), (None, None)]).x
    return float(slope), float(intercept)


def choose_threshold(confidences: np.ndarray, correct: np.ndarray, calibration: tuple[float, float]) -> float:
    """The highest that costs no more than MAX_LOST."""
    right = np.sort(sigmoid(calibration[0] * log_odds(confidences[correct]) + calibration[1]))
    return min(MAX_THRESHOLD, float(right[min(int(MAX_LOST * len(correct)), len(right) - 1)])) if len(right) else 0.0


def safe_threshold(confidences: np.ndarray, correct: np.ndarray, max_wrong: float) -> float:
    """The lowest at which no more than that share of the answers are wrong, and each is likelier right than wrong."""
    order = np.argsort(-confidences, kind="stable")
    wrong_so_far = np.cumsum(~correct[order]) / np.arange(1, len(order) + 1)
    return max(MAX_THRESHOLD, float(confidences[order][wrong_so_far <= max_wrong].min(initial=1.0)))


def reliability(confidences: np.ndarray, correct: np.ndarray) -> dict[str, Any]:
    """The expected calibration error, and the EM of the most confident share of the questions."""
    bins = np.minimum((confidences * BINS).astype(int), BINS - 1)
    ranked = correct[np.argsort(-confidences, kind="stable")]
    return {
        "calibration_error": float(np.abs(np.bincount(bins, correct - confidences)).sum() / len(correct)),
        "em_at_coverage": {
            str(share): 100 * float(ranked[: max(1, len(ranked) * share // 100)].mean()) for share in COVERAGES
        },
    }
