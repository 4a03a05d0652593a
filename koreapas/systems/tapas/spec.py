"""TAPAS as published, and its cell selection alone, which the paper compares with."""

import numpy as np

from koreapas.answers.operations import OPERATIONS, execute
from koreapas.answers.scoring import softmax, tapas_probabilities
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.table_layout import TableLayout
from koreapas.systems.answering.reading import Reading, choice_of
from koreapas.systems.answering.settings import OneCellSettings
from koreapas.systems.answering.targets import cell_targets, one_cell_abilities
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.system import Abilities, Answering, Outputs, System
from koreapas.systems.tapas.settings import TapasHeadSettings
from koreapas.systems.tapas.targets import selection_targets


def _decode_cell(_: Blueprint, indexed: IndexedTable, encoded: Encoded | None, outputs: Outputs) -> Reading:
    return Reading(tapas_probabilities(outputs))


def _decode_selection(blueprint: Blueprint, indexed: IndexedTable, _: Encoded | None, outputs: Outputs) -> Reading:
    """TAPAS's rule: the cells above one half, and the likeliest operation."""
    found = tapas_probabilities(outputs, blueprint.head.tapas.one_column)
    operations = softmax(outputs.get("operations", np.zeros((1, 1)))[0])
    operation, is_selected = OPERATIONS[operations.argmax()], found.cell > 0.5
    cells = [(row, column) for row, column in found.coordinates[is_selected].tolist()]
    if operation != "NONE":
        cells = [cell for cell in cells if not indexed.totals[cell[0]]] or cells
    if (result := execute(operation, cells, indexed.table)) is None:
        return Reading(found, is_empty=True)
    sureness = found.cell[is_selected].mean() if cells else 1 - found.cell.max()
    formula = "" if operation == "NONE" else f"{operation} of {len(cells)} cells"
    return Reading(found, [choice_of(result, operations.max() * sureness, formula)], offers_cells=False)


def _abilities(_: Blueprint) -> Abilities:
    return Abilities(computes=True, needs_every_window=True)


TAPAS = System(
    name="tapas",
    kind="tapas_qa",
    layout=TableLayout,
    head_settings=TapasHeadSettings,
    network="koreapas.systems.tapas.operations_head:build",
    inherits_weights_from=("tapas",),
    answering=Answering(_abilities, selection_targets, _decode_selection),
)
TAPAS_CELLS = System(
    name="tapas_cells",
    kind="tapas",
    layout=TableLayout,
    head_settings=OneCellSettings,
    network="koreapas.systems.tapas.head:build",
    inherits_weights_from=("tapas_cells",),
    answering=Answering(one_cell_abilities, cell_targets, _decode_cell),
)
