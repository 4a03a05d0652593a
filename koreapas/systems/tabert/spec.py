"""TaBERT: its pretraining, and its encoder under KOreaPAS's head."""

from koreapas.errors import KoreapasError
from koreapas.systems.answering.targets import cell_targets
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.koreapas.spec import GranularitySettings, decode_granularities
from koreapas.systems.system import Abilities, Answering, HeadSettings, Pretraining, System
from koreapas.systems.tabert.layout import RowLayout, RowSettings
from koreapas.systems.tabert.vectors import encode


def _check(head: GranularitySettings, _: RowSettings) -> None:
    if head.spans:
        raise KoreapasError("head.spans=true needs every cell's tokens, which encoding.layout=rows does not read")


def _abilities(_: Blueprint) -> Abilities:
    return Abilities(needs_every_window=True)


TABERT = System(
    name="tabert",
    kind="granularity",
    layout=RowLayout,
    head_settings=GranularitySettings,
    network="koreapas.systems.tabert.head:build",
    inherits_weights_from=("tabert", "koreapas"),
    check=_check,
    answering=Answering(_abilities, cell_targets, decode_granularities),
    encode=encode,
)
TABERT_PRETRAINING = System(
    name="tabert_pretraining",
    kind="tabert",
    layout=RowLayout,
    head_settings=HeadSettings,
    network="koreapas.systems.tabert.head:build_pretraining",
    inherits_weights_from=("tabert_pretraining", "koreapas_pretraining"),
    pretraining=Pretraining(RowLayout.encode_masked, needs_headers=True),
    encode=encode,
)
