"""A query's result, as an answer."""

from collections.abc import Iterable, Mapping, Sequence

from koreapas.answers.answer import Answer, Cell
from koreapas.answers.heat_map import HeatMap
from koreapas.answers.places import place_of
from koreapas.query.result import Result
from koreapas.tables.table import Table


def reading_warnings(tables: Iterable[Table]) -> list[str]:
    """What the reader left out of them, or had to guess."""
    return list(dict.fromkeys(warning for table in tables if table.source for warning in table.source.warnings))


def answer_of(
    result: Result, tables: Sequence[Table] | Mapping[int, Table], question: str = "", confidence: float = 1.0
) -> Answer:
    query, items = result.query, result.items
    cells = [Cell(*cell, tables[cell[0]].rows[cell[1]][cell[2]]) for cell in result.cells] if items else []
    place = heat_map = None
    if cells:
        table = tables[cells[0].table]
        place = place_of(table, cells[0].row, cells[0].column)
        own = [(cell.row, cell.column) for cell in cells if cell.table == cells[0].table]
        heat_map = HeatMap.of_cells(table, own, confidence)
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
            *reading_warnings(
                tables[at] for at in sorted({cell.table for cell in cells} or {*result.sources.values()})
            ),
        ],
        columns=result.by_column(),
    )
