"""Exporting to ONNX, and checking the export's answers against the original's."""

from collections.abc import Sequence
from pathlib import Path

from koreapas.atomic import atomic
from koreapas.datasets.example import Example
from koreapas.encoding.batch import collate
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.errors import KoreapasError
from koreapas.generation.questions.computed import generate_computed
from koreapas.generation.questions.embedded import embedded_tables
from koreapas.generation.questions.lookups import generate_questions
from koreapas.generation.questions.wording import Wording
from koreapas.loading.model import Model
from koreapas.loading.onnx_backend import OnnxBackend
from koreapas.loading.onnx_export import write_onnx
from koreapas.loading.weights import restore_network
from koreapas.nn.network import Weights
from koreapas.systems.blueprint import Blueprint

MIN_AGREEMENT, MIN_INT8_AGREEMENT = 0.99, 0.9
NEAR_TIE = 0.01  # in confidence: rounding alone may swap two answers that are so close
_SAMPLE_QUESTIONS = ("인구가 20만 이상인 구의 세대 수 합계는?", "면적 평균은?", "종로구와 중구의 인구 차이는?")


def export_onnx(
    out: Path,
    original: tuple[Blueprint, Weights],
    smaller: tuple[Blueprint, Weights],
    int8: bool,
    examples: Sequence[Example] = (),
) -> tuple[int, int]:
    """Writes `smaller`, which may be the original. Returns the answers that are the same, and the questions.

    Nothing is written if too few do.
    """
    blueprint, network = smaller[0], restore_network(*smaller)
    if not blueprint.system.answering:
        raise KoreapasError(
            f"only a model that answers questions on tables exports, and this has the {blueprint.system.kind} head"
        )
    examples, indexed = (
        examples or _generated(blueprint.system.answering.abilities(blueprint).computes),
        IndexedTable(embedded_tables()[0]),
    )
    sample = collate([blueprint.layout.encode(question, indexed) for question in _SAMPLE_QUESTIONS])
    with atomic(out) as scratch:
        write_onnx(scratch, blueprint, network, sample, int8)
        models = Model(original[0], restore_network(*original).predict), Model(blueprint, OnnxBackend(scratch))
        pairs = [*zip(*([one[blueprint.head.score_set] for one in model.choose_all(examples)] for model in models))]
        same = sum(old.items == new.items for old, new in pairs)
        ties = sum(old.items != new.items and abs(old.confidence - new.confidence) < NEAR_TIE for old, new in pairs)
        if same + ties < (MIN_INT8_AGREEMENT if int8 else MIN_AGREEMENT) * len(examples):
            raise KoreapasError(
                f"only {same} of the export's {len(examples)} answers were the original's, so it was not kept; "
                "try without --int8 or --trim-vocabulary, or --check it on questions that the model suits"
            )
    return same, len(examples)


def _generated(computes: bool) -> list[Example]:
    wording = Wording.load(seed=0)
    kinds = [generate_questions, *[generate_computed] * computes]
    return [
        one for n, table in enumerate(embedded_tables()) for kind in kinds for one in kind(table, 2, wording, str(n), 0)
    ]
