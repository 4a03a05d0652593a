"""Question answering on Korean tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from koreapas.answers.answer import Answer, Cell
    from koreapas.errors import KoreapasError
    from koreapas.inference.loading import load
    from koreapas.inference.model import Conversation, Model
    from koreapas.tables.reading import read_tables
    from koreapas.tables.table import Table
    from koreapas.values.column import rank_column

__all__ = ["Answer", "Cell", "Conversation", "KoreapasError", "Model", "Table", "load", "rank_column", "read_tables"]

# Resolved on first use, so that `import koreapas` and `koreapas --help` load no heavy library.
_HOMES = {
    "Answer": "answers.answer",
    "Cell": "answers.answer",
    "Conversation": "inference.model",
    "KoreapasError": "errors",
    "Model": "inference.model",
    "Table": "tables.table",
    "load": "inference.loading",
    "rank_column": "values.column",
    "read_tables": "tables.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'koreapas' has no attribute {name!r}")
    return getattr(import_module(f"koreapas.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
