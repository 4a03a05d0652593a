"""The multi-hop reader, and its single-hop baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

from koreapas.datasets.two_wiki import Context, Prediction
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.multihop.layout import PassageLayout
from koreapas.systems.multihop.reader import Reader
from koreapas.systems.system import HeadSettings, Run, System


@dataclass(frozen=True)
class PlanSettings(HeadSettings):
    relations: Sequence[str] = ()
    comparisons: Sequence[str] = ()
    language: str = "en"
    single_hop: bool = False  # the baseline, which reads each paragraph alone


def _read(blueprint: Blueprint, run: Run, question: str, context: Context) -> Prediction:
    return Reader(blueprint, run).answer(question, context)


MULTIHOP = System(
    name="multihop",
    kind="multihop",
    layout=PassageLayout,
    head_settings=PlanSettings,
    network="koreapas.systems.multihop.head:build",
    inherits_weights_from=("multihop",),
    read=_read,
)
