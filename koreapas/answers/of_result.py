"""A query's result, as an answer."""

from collections.abc import Iterable, Sequence

import numpy as np

from koreapas.answers.answer import Answer
from koreapas.answers.cells import Tables, cells_of
from koreapas.answers.heat_map import MAX_ROWS, HeatMap
from koreapas.answers.places import place_of
from koreapas.query.result import Result, Run
from koreapas.tables.table import Table

NAMED_FILES = 20


def reading_warnings(tables: Iterable[Table]) -> list[str]:
    """What the reader left out of them, or had to guess."""
    return list(dict.fromkeys(warning for table in tables if table.source for warning in table.source.warnings))


def unread_warnings(tables: Iterable[Table]) -> list[str]:
    """The files beside them that could not be read."""
    lists = {id(one.source.unread_files): one.source.unread_files for one in tables if one.source}
    causes = list(dict.fromkeys(one.cause for own in lists.values() for one in own))
    more = len(causes) - NAMED_FILES
    return causes[:NAMED_FILES] + [f"{more:,} more files cannot be read; koreapas read names them"] * (more > 0)


def _drawn_cells(runs: Sequence[Run]) -> list[tuple[int, int]]:
    """Enough of the first table's for its heat map."""
    own = [run for run in runs if run.table == runs[0].table]
    drawn = np.concatenate([run.rows[:MAX_ROWS] for run in own])
    shown = (rows if len(rows) <= MAX_ROWS else _among(rows, drawn) for _, rows, _ in own)
    return [(row, run.column) for run, rows in zip(own, shown) for row in rows.tolist()]


def _among(rows: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """`rows` are in order."""
    return np.intersect1d(rows[rows.searchsorted(wanted).clip(max=len(rows) - 1)], wanted)


def answer_of(result: Result, tables: Tables, question: str = "", confidence: float = 1.0) -> Answer:
    query, items = result.query, result.items
    runs = result.runs if items else []
    cells, place, heat_map = cells_of(tables, runs), None, None
    if cells:
        table = tables[cells[0].table]
        place = place_of(table, cells[0].row, cells[0].column)
        heat_map = HeatMap.of_cells(table, _drawn_cells(runs), confidence)
    return Answer(
        question,
        ", ".join(items) if items else None,
        cells,
        confidence,
        query.operation,
        unit=result.unit,
        place=place,
        reason=None if items else "empty",
        heat_map=heat_map,
        formula=str(query),
        items=items,
        query=query,
        explanation=result.explanation,
        warnings=[
            *result.warnings,
            *reading_warnings(tables[at] for at in sorted({run.table for run in runs} or {result.start})),
        ],
        columns=result.columns(),
        ranking=result.ranking(),
    )
