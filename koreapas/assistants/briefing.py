"""What a language model is told of the query language, and of a table."""

from importlib.resources import files
from typing import Any

import numpy as np

from koreapas.tables.column import Column
from koreapas.tables.table import Table
from koreapas.tables.typed import typed

QUERY_GUIDE = (files("koreapas.assistants") / "query_guide.txt").read_text(encoding="utf-8")
LONGEST_VALUE = 60  # characters


def columns_of(table: Table, examples: int) -> list[dict[str, Any]]:
    """Each one's name, kind and unit; and, but for numbers, up to so many of its values, with the ends of a period."""
    return [_described(column, examples) for column in typed(table).columns]


def _described(column: Column, examples: int) -> dict[str, Any]:
    found: dict[str, Any] = {"name": column.name, "kind": str(column.kind)}
    if column.unit.name:
        found["unit"] = column.unit.name
    if column.kind.is_words or column.kind.is_time:
        rows = np.flatnonzero(column.known)
        firsts = rows[np.sort(np.unique(column.order[rows], return_index=True)[1])]
        found["distinct"] = len(firsts)
        found["values"] = [column.shown(row)[:LONGEST_VALUE] for row in firsts[:examples].tolist()]
        if column.kind.is_time and len(firsts) > examples:
            found["values"][-2:] = [column.shown(int(rows[end(column.values[rows])])) for end in (np.argmin, np.argmax)]
    return found
