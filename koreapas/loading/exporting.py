"""Exporting to ONNX, and checking the export's answers against the original's."""

from pathlib import Path

from koreapas.atomic import atomic
from koreapas.encoding.batch import collate
from koreapas.errors import KoreapasError
from koreapas.loading.export_trials import trial_for
from koreapas.loading.model import Model
from koreapas.loading.onnx_backend import OnnxBackend
from koreapas.loading.onnx_export import write_onnx
from koreapas.loading.weights import restore_network
from koreapas.nn.network import Weights
from koreapas.systems.blueprint import Blueprint

MIN_AGREEMENT, MIN_INT8_AGREEMENT = 0.99, 0.9
NEAR_TIE = 0.01  # in confidence: rounding alone may swap two answers that are so close


def export_onnx(
    out: Path,
    original: tuple[Blueprint, Weights],
    smaller: tuple[Blueprint, Weights],
    int8: bool,
    check: Path | None = None,
) -> tuple[int, int]:
    """Writes `smaller`, which may be the original. Returns the answers that are the same, and the questions.

    Nothing is written if too few do.
    """
    blueprint, network = smaller[0], restore_network(*smaller)
    trial = trial_for(blueprint, check)
    with atomic(out) as scratch:
        write_onnx(scratch, blueprint, network, collate(trial.sample), int8)
        models = Model(original[0], restore_network(*original).predict), Model(blueprint, OnnxBackend(scratch))
        pairs = [*zip(*map(trial.run, models), strict=True)]
        same = sum(old.answer == new.answer for old, new in pairs)
        ties = sum(old.answer != new.answer and abs(old.confidence - new.confidence) < NEAR_TIE for old, new in pairs)
        if same + ties < (MIN_INT8_AGREEMENT if int8 else MIN_AGREEMENT) * len(pairs):
            raise KoreapasError(
                f"only {same} of the export's {len(pairs)} answers were the original's, so it was not kept; "
                "try without --int8 or --trim-vocabulary, or --check it on questions that the model suits"
            )
    return same, len(pairs)
