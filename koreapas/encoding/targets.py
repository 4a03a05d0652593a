"""What a head is to learn from an example, in the terms of its encoding."""

from dataclasses import replace

import numpy as np

from koreapas.answers.denotations import predicted_item
from koreapas.answers.operations import OPERATIONS, Cells
from koreapas.answers.scoring import MISSING_PARTS
from koreapas.datasets.example import Example
from koreapas.encoding.encoded import Encoded, Extra
from koreapas.encoding.layout import EncodedPrograms, TableLayout
from koreapas.encoding.programs.supervision import right_programs
from koreapas.encoding.tapas_text import column_values
from koreapas.values.column import read_number

Cell = tuple[int, int] | None  # the answer's, if it is one cell


def with_cell(encoded: Encoded, example: Example, cell: Cell) -> Encoded | None:
    """Like the others here, None if the example has nothing to teach."""
    if example.missing:
        return replace(encoded, missing=np.array([MISSING_PARTS.index(example.missing)]))
    encoded = encoded.with_answers([cell] if cell else [])
    return encoded if len(encoded.answer_cells) else None  # a snapshot may lack it


def with_programs(encoded: Encoded, example: Example, cell: Cell) -> Encoded | None:
    assert isinstance(encoded, EncodedPrograms)
    if cell and not (example.operation or example.targets):
        example = replace(example, operation="NONE", cells=(cell,))
    right = right_programs(encoded.space, example)
    return encoded.with_extras(right_programs=Extra(right, into="programs")) if len(right) else None


def with_selection(encoded: Encoded, example: Example, cell: Cell, layout: TableLayout) -> Encoded | None:
    """TAPAS's supervision: the operation and its cells if they are known, or else the answer's cells or number."""
    operation, cells, number = example.operation, example.cells, None
    if example.targets:
        cells = _cells_of_targets(example)
        number = example.targets[0].number if len(example.targets) == 1 else None
    elif not operation:
        operation, cells = "NONE", (cell,) if cell else ()
    encoded = encoded.with_answers(cells)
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


def with_span(encoded: Encoded, example: Example, layout: TableLayout) -> Encoded:
    """The answer's first and last token, counted within its cell."""
    spans = []
    for row, column in encoded.cells[encoded.answer_cells].tolist():
        text = example.table.rows[row][column]
        start, end = np.subtract(example.part or (0, len(text)), len(text) - len(text.lstrip()))
        offsets = layout.vocabulary.split(text.strip()).offsets
        inside = [place for place, (first, last) in enumerate(offsets) if first < end and last > start] or [0]
        spans.append((inside[0], inside[-1]))
    return encoded.with_extras(answer_spans=Extra(np.array(spans, dtype=np.int64).reshape(-1, 2)))
