"""The surface head: one softmax over the cells, two ways of having no answer, and any programs."""

from dataclasses import replace

from koreapas.answers.scoring import MISSING_PARTS, surface_probabilities
from koreapas.datasets.example import Example
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.errors import KoreapasError
from koreapas.systems.answering.reading import Reading
from koreapas.systems.answering.settings import OneCellSettings
from koreapas.systems.answering.targets import cell_targets
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.programs.spec import program_targets, with_results
from koreapas.systems.surface.layout import SurfaceLayout, SurfaceSettings
from koreapas.systems.system import Abilities, Answering, Cell, Outputs, System


def _check(head: OneCellSettings, encoding: SurfaceSettings) -> None:
    if head.spans and encoding.snapshot_rows:
        raise KoreapasError("head.spans=true needs every cell's tokens; set encoding.snapshot_rows=0")


def _abilities(blueprint: Blueprint) -> Abilities:
    computes, picks_parts = blueprint.layout.settings.programs, blueprint.head.spans
    return Abilities(declines=True, computes=computes, picks_parts=picks_parts, needs_every_window=True)


def _targets(blueprint: Blueprint, indexed: IndexedTable, example: Example, cell: Cell) -> Encoded | None:
    is_computed = blueprint.layout.settings.programs and example.operation
    return (program_targets if is_computed else cell_targets)(blueprint, indexed, example, cell)


def _decode(_: Blueprint, indexed: IndexedTable, encoded: Encoded | None, outputs: Outputs) -> Reading:
    probabilities, missing = surface_probabilities(outputs)
    share_of_programs = 1 - probabilities.cell.sum() - missing.sum()
    reading = with_results(Reading(probabilities), encoded, outputs, share_of_programs)
    best_answer = max([probabilities.cell.max(), *(one.confidence for one in reading.results)])
    return replace(reading, missing=MISSING_PARTS[missing.argmax()]) if missing.sum() > best_answer else reading


SURFACE = System(
    name="surface",
    kind="surface",
    layout=SurfaceLayout,
    head_settings=OneCellSettings,
    network="koreapas.systems.surface.head:build",
    inherits_weights_from=("surface", "ordered_surface"),
    requires={"surface_features": True},
    check=_check,
    answering=Answering(_abilities, _targets, _decode),
)
# It also chooses a column to order by, which gained nothing.
ORDERED_SURFACE = replace(
    SURFACE, name="ordered_surface", network="koreapas.systems.surface.head:build_ordered", is_retired=True
)
