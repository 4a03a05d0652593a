"""TAPAS's supervision."""

import numpy as np

from koreapas.answers.denotations import predicted_item
from koreapas.answers.operations import OPERATIONS, Cells
from koreapas.datasets.example import Example
from koreapas.encoding.encoded import Encoded, Extra
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.tapas_text import column_values
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.system import Cell
from koreapas.values.column import read_number


def selection_targets(blueprint: Blueprint, indexed: IndexedTable, example: Example, cell: Cell) -> Encoded | None:
    """The operation and its cells if they are known, or else the answer's cells or number."""
    operation, cells, number = example.operation, example.cells, None
    if example.query and not operation:
        return None
    if example.targets:
        cells = _cells_of_targets(example)
        number = example.targets[0].number if len(example.targets) == 1 else None
    elif not operation:
        operation, cells = "NONE", (cell,) if cell else ()
    layout = blueprint.layout
    encoded = layout.encode(example.question, indexed, cell, example.previous).with_answers(cells)
    if len(encoded.answer_cells) < len(cells) or (not cells and number is None) or operation in OPERATIONS[4:]:
        return None
    table, places = example.table, encoded.cells.tolist()
    if layout.settings.tapas_text:
        values = [column_values(tuple(table.column(column))) for column in range(len(table.header))]
        numbers = [None if isinstance(value := values[c].get(r), tuple) else value for r, c in places]
    else:
        numbers = [read_number(table.rows[row][column]) for row, column in places]
    return encoded.with_extras(
        operation_labels=Extra(np.array([OPERATIONS.index(operation) if operation else -1])),
        answer_numbers=Extra(np.array([number], dtype=np.float32)),
        cell_numbers=Extra(np.array(numbers, dtype=np.float32)),
    )


def _cells_of_targets(example: Example) -> Cells:
    """None at all unless each target stands in exactly one cell."""
    items = [((r, c), predicted_item(text)) for r, row in enumerate(example.table.rows) for c, text in enumerate(row)]
    found = [[cell for cell, item in items if target.matches(item)] for target in example.targets]
    return tuple({cells[0] for cells in found}) if all(len(cells) == 1 for cells in found) else ()
