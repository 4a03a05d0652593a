"""The surface head: one softmax over the cells and two ways of having no answer."""

from dataclasses import replace

from koreapas.answers.scoring import MISSING_PARTS, surface_probabilities
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.errors import KoreapasError
from koreapas.systems.answering.reading import Reading
from koreapas.systems.answering.settings import OneCellSettings
from koreapas.systems.answering.targets import cell_targets
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.surface.layout import SurfaceLayout, SurfaceSettings
from koreapas.systems.system import Abilities, Answering, Outputs, System


def _check(head: OneCellSettings, encoding: SurfaceSettings) -> None:
    if head.spans and encoding.snapshot_rows:
        raise KoreapasError("head.spans=true needs every cell's tokens; set encoding.snapshot_rows=0")


def _abilities(blueprint: Blueprint) -> Abilities:
    return Abilities(declines=True, picks_parts=blueprint.head.spans, needs_every_window=True)


def _decode(_: Blueprint, indexed: IndexedTable, encoded: Encoded | None, outputs: Outputs) -> Reading:
    probabilities, missing = surface_probabilities(outputs)
    return Reading(
        probabilities, missing=MISSING_PARTS[missing.argmax()] if missing.sum() > probabilities.cell.max() else None
    )


SURFACE = System(
    name="surface",
    kind="surface",
    layout=SurfaceLayout,
    head_settings=OneCellSettings,
    network="koreapas.systems.surface.head:build",
    inherits_weights_from=("surface", "ordered_surface", "surface_with_programs", "ordered_surface_with_programs"),
    check=_check,
    answering=Answering(_abilities, cell_targets, _decode),
)
# It also chooses a column to order by, which gained nothing.
ORDERED_SURFACE = replace(
    SURFACE, name="ordered_surface", network="koreapas.systems.surface.head:build_ordered", is_retired=True
)
