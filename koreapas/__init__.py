"""Question answering on Korean tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from koreapas.extras import naming_extras

if TYPE_CHECKING:
    from koreapas.answers.answer import Answer
    from koreapas.answers.cells import Cell
    from koreapas.api import ask, run
    from koreapas.errors import KoreapasError
    from koreapas.evaluation.inspection import compare, read_errors
    from koreapas.loading.load import load
    from koreapas.loading.model import Conversation, Model
    from koreapas.query.query import Query
    from koreapas.tables.readers.reading import read_tables
    from koreapas.tables.table import Table
    from koreapas.values.column import rank_column

__all__ = [
    "Answer",
    "Cell",
    "Conversation",
    "KoreapasError",
    "Model",
    "Query",
    "Table",
    "ask",
    "compare",
    "load",
    "rank_column",
    "read_errors",
    "read_tables",
    "run",
]

# Resolved on first use, so that `import koreapas` and `koreapas --help` load no heavy library.
_HOMES = {
    "Answer": "answers.answer",
    "Cell": "answers.cells",
    "Conversation": "loading.model",
    "KoreapasError": "errors",
    "Model": "loading.model",
    "Query": "query.query",
    "Table": "tables.table",
    "ask": "api",
    "compare": "evaluation.inspection",
    "load": "loading.load",
    "rank_column": "values.column",
    "read_errors": "evaluation.inspection",
    "read_tables": "tables.readers.reading",
    "run": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'koreapas' has no attribute {name!r}")
    with naming_extras():
        return getattr(import_module(f"koreapas.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
