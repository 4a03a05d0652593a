"""DODUO. Labels may differ from one run to the next, so its head always starts afresh."""

from collections.abc import Sequence
from dataclasses import dataclass

from koreapas.answers.annotation import Annotation, best_labels
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.doduo.layout import ColumnLayout
from koreapas.systems.system import HeadSettings, Outputs, Run, System
from koreapas.tables.table import Table

Pairs = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class LabelSettings(HeadSettings):
    types: Sequence[str] = ()
    relations: Sequence[str] = ()
    multi_label: bool = False
    pool_columns: bool = False  # add the mean of a column's tokens to its [CLS]


def annotation_of(head: LabelSettings, outputs: Outputs, typed: Sequence[int], pairs: Pairs) -> Annotation:
    types = [best_labels(logits, head.types, head.multi_label) for logits in outputs.get("types", ())]
    relations = [best_labels(logits, head.relations, head.multi_label) for logits in outputs.get("relations", ())]
    return Annotation(dict(zip(typed, types)), dict(zip(pairs, relations)), outputs["type_tokens"])


def _annotate(blueprint: Blueprint, run: Run, table: Table, typed: Sequence[int], pairs: Pairs) -> Annotation:
    pairs = pairs if blueprint.head.relations else []
    return annotation_of(
        blueprint.head, next(run([blueprint.layout.encode_columns(table, typed, pairs)])), typed, pairs
    )


DODUO = System(
    name="doduo",
    kind="columns",
    layout=ColumnLayout,
    head_settings=LabelSettings,
    network="koreapas.systems.doduo.head:build",
    annotate=_annotate,
)
