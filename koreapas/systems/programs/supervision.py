"""Which programs are right: those with the known operation and cells, or else all that give the answer."""

import numpy as np

from koreapas.answers.denotations import TOLERANCE, Item, predicted_item
from koreapas.datasets.example import Example
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.systems.programs.space import ProgramSpace
from koreapas.systems.programs.steps import Output
from koreapas.values.units import written_unit


def right_programs(space: ProgramSpace, example: Example) -> np.ndarray:
    if not len(space.programs):
        return np.zeros(0, dtype=np.int64)
    scopes, picked = zip(*space.selections())
    picks, selections = np.repeat(np.arange(len(scopes)), [*map(len, scopes)]), np.concatenate(picked)
    is_right = np.zeros((*space.sizes.shape, len(space.outputs)), dtype=bool)
    for index, output in enumerate(space.outputs):
        if example.operation:
            found = _has_the_cells(output, selections, example, space.indexed)
        else:
            found = _gives_the_answer(output, selections, example.targets, space.indexed)
        is_right[picks, np.concatenate(scopes), index] = found
    return np.flatnonzero(is_right[tuple(space.programs.T)])


def _has_the_cells(
    output: Output, selections: np.ndarray, example: Example, indexed: IndexedTable
) -> np.ndarray | bool:
    columns = {column for _, column in example.cells}
    if output.operation != example.operation or (output.columns and set(output.columns) != columns):
        return False
    wanted = np.zeros(selections.shape[1], dtype=bool)
    wanted[[row for row, _ in example.cells]] = True
    counts = np.ones_like(wanted)
    if output.operation not in ("NONE", "COUNT"):  # a cell with no number changes nothing
        counts = ~np.isnan(_amounts(output, indexed)).all(axis=1)
    return (selections[:, counts] == wanted[counts]).all(axis=1)


def _amounts(output: Output, indexed: IndexedTable) -> np.ndarray:
    return np.stack([indexed.amounts(column) for column in output.columns], axis=1)  # type: ignore[misc]


def _gives_the_answer(
    output: Output, selections: np.ndarray, targets: tuple[Item, ...], indexed: IndexedTable
) -> np.ndarray | bool:
    if output.operation == "NONE":
        texts, codes = indexed.distinct(output.column)
        hits = np.array([[target.matches(predicted_item(text)) for target in targets] for text in texts])[codes]
        if not hits.any(axis=0).all():
            return False
        return (selections @ hits).all(axis=1) & ~(selections & ~hits.any(axis=1)).any(axis=1)
    if len(targets) != 1 or targets[0].number is None:
        return False
    if output.operation == "COUNT":
        return selections.sum(axis=1) == targets[0].number
    amounts, values = _amounts(output, indexed), indexed.values(output.column)
    if values.kind == "number":
        amounts = amounts / written_unit(indexed.table.rows[values.ranks.argmax()][output.column]).size
    chosen = np.where(selections[:, :, None], amounts, np.nan).reshape(len(selections), -1)
    total, count = np.nansum(chosen, axis=1), (~np.isnan(chosen)).sum(axis=1)
    high, low = np.fmax.reduce(chosen, axis=1), np.fmin.reduce(chosen, axis=1)
    results = {"SUM": total, "AVERAGE": total / count.clip(min=1), "MAX": high, "MIN": low, "DIFFERENCE": high - low}
    return (count > 0) & (np.abs(results[output.operation] - targets[0].number) < TOLERANCE)
