"""A query's result, as an answer."""

from collections.abc import Iterable, Mapping, Sequence

from koreapas.answers.answer import Answer, Cell
from koreapas.answers.heat_map import HeatMap
from koreapas.answers.places import place_of
from koreapas.query.result import Result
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


def cell_at(tables: Sequence[Table] | Mapping[int, Table], place: int, row: int, column: int) -> Cell:
    table = tables[place]
    names = (table.source.file, table.source.sheet) if table.source else ()
    return Cell(place, row, column, table.rows[row][column], *names)


def answer_of(
    result: Result, tables: Sequence[Table] | Mapping[int, Table], question: str = "", confidence: float = 1.0
) -> Answer:
    query, items = result.query, result.items
    cells = [cell_at(tables, *cell) for cell in result.cells] if items else []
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
            *reading_warnings(tables[at] for at in sorted({cell.table for cell in cells} or {result.start})),
        ],
        columns=result.columns(),
        ranking=result.ranking(),
    )
