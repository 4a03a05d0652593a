"""An example's labels, from running its query."""

from dataclasses import replace

from koreapas.answers.operations import OPERATIONS, execute
from koreapas.datasets.example import Example
from koreapas.errors import KoreapasError
from koreapas.query.executor import Executor
from koreapas.query.query import Query
from koreapas.query.result import Result


def labelled(example: Example, query: Query) -> Example | None:
    """None if it gives nothing. It also gets an operation and cells, for TAPAS, where those give the same answer."""
    try:
        result = Result.of(query, Executor([example.table]))
    except KoreapasError:
        return None
    if not result.items:
        return None
    example = replace(example, query=query, answer=", ".join(dict.fromkeys(result.items)), operation=None, cells=())
    cells = tuple((int(row), int(column)) for _, row, column in result.cells)
    plain = execute(query.operation, cells, example.table) if query.operation in OPERATIONS else None
    is_same = plain is not None and list(plain.items) == result.items
    return replace(example, operation=query.operation, cells=cells) if is_same else example
