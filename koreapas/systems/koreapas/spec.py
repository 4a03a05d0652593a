"""KOreaPAS: masked pretraining on tables, then losses and scores on cells, rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from koreapas.answers.scoring import GRANULARITIES, SCORE_SETS, granularity_probabilities, parse_granularities
from koreapas.answers.spans import best_spans
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.masking import Masker
from koreapas.encoding.table_layout import TableLayout
from koreapas.systems.answering.reading import Reading
from koreapas.systems.answering.settings import OneCellSettings
from koreapas.systems.answering.targets import cell_targets, one_cell_abilities
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.system import Abilities, Answering, HeadSettings, Outputs, Pretraining, System


@dataclass(frozen=True)
class GranularitySettings(OneCellSettings):
    losses: Sequence[str] = GRANULARITIES

    def __post_init__(self) -> None:
        object.__setattr__(self, "losses", parse_granularities(self.losses))
        super().__post_init__()

    @property
    def trained_scores(self) -> Sequence[str]:
        return self.losses

    @property
    def score_sets(self) -> list[str]:
        return SCORE_SETS

    def loss_name(self, kind: str) -> str:
        return "+".join(self.losses)


def decode_granularities(_: Blueprint, indexed: IndexedTable, encoded: Encoded | None, outputs: Outputs) -> Reading:
    return Reading(granularity_probabilities(outputs))


def _decode_spans(_: Blueprint, indexed: IndexedTable, encoded: Encoded | None, outputs: Outputs) -> Reading:
    return Reading(best_spans(outputs)[0])


def _span_abilities(blueprint: Blueprint) -> Abilities:
    return Abilities(picks_parts=blueprint.head.spans, learns_labelled_parts=True)


def _mask(layout: TableLayout, text: str, indexed: IndexedTable, masker: Masker, rng: np.random.Generator) -> Encoded:
    """Of a table with several windows, one is drawn."""
    encoded = layout.encode(text, indexed)
    return masker.mask(encoded.keep_windows([int(rng.integers(len(encoded.lengths)))]), text, rng)


WHOLE_CELL_MASKING = Pretraining(_mask)

KOREAPAS = System(
    name="koreapas",
    kind="granularity",
    layout=TableLayout,
    head_settings=GranularitySettings,
    network="koreapas.systems.koreapas.head:build",
    inherits_weights_from=("koreapas", "tabert"),
    answering=Answering(one_cell_abilities, cell_targets, decode_granularities),
)
KOREAPAS_PRETRAINING = System(
    name="koreapas_pretraining",
    kind="mlm",
    layout=TableLayout,
    head_settings=HeadSettings,
    network="koreapas.systems.koreapas.head:build_pretraining",
    inherits_weights_from=("koreapas_pretraining",),
    pretraining=WHOLE_CELL_MASKING,
)
SPAN = System(
    name="span",
    kind="span",
    layout=TableLayout,
    head_settings=OneCellSettings,
    network="koreapas.systems.koreapas.head:build_span",
    inherits_weights_from=("span",),
    answering=Answering(_span_abilities, cell_targets, _decode_spans),
)
