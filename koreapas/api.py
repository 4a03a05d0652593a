"""The calls that take files, frames or tables as they come."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from koreapas.answers.answer import Answer
from koreapas.answers.of_result import answer_of, unread_warnings
from koreapas.errors import KoreapasError
from koreapas.loading.load import load
from koreapas.loading.model import Model, check_question
from koreapas.query.executor import Executor
from koreapas.query.query import Query
from koreapas.query.result import Result
from koreapas.tables.frames import as_table
from koreapas.tables.readers.cache import stamps_within
from koreapas.tables.readers.reading import read_tables
from koreapas.tables.table import Table


def tables_of(source: Any) -> list[Table]:
    if isinstance(source, list | tuple):
        if source and all(isinstance(one, str | os.PathLike) for one in source):
            return read_tables(source)
        return [table for one in source for table in tables_of(one)]
    if isinstance(source, str | os.PathLike):
        return read_tables(Path(source))
    return [as_table(source)]


@cache
def _default_model() -> Model:
    return load()


_last_folder: dict[tuple[Path, Path], tuple[Any, list[Table]]] = {}


def _tables_asked(source: Any) -> list[Table]:
    """A folder's stay in memory until another is asked or a file changes, and so does all that is known of them."""
    if not isinstance(source, str | os.PathLike) or not Path(source).is_dir():
        return tables_of(source)
    key = Path(source), Path(source).resolve()
    try:
        stamps = stamps_within(key[0])
    except OSError:  # such as a broken link
        return tables_of(source)
    known = _last_folder.get(key)
    if known is None or known[0] != stamps:
        known = stamps, tables_of(source)
        _last_folder.clear()
        _last_folder[key] = known
    return known[1]


def ask(tables: Any, question: str, *, decline: bool = True, min_confidence: float | None = None) -> Answer:
    """Answer a question with the default model.

    Args:
        tables: a file, a folder, a pandas or polars frame, a Table, or a list of them.
        question: in Korean or English, as it would be put to a colleague.
        decline: give no answer, and say why, where the model is unsure or a word was not understood.
        min_confidence: from 0 to 1, in place of the model's own threshold.
    """
    check_question(question)
    return _default_model().ask(_tables_asked(tables), question, decline=decline, min_confidence=min_confidence)


def run(tables: Any, query: Query) -> Answer:
    """Run a query. No model is involved.

    Args:
        tables: a file, a folder, a pandas or polars frame, a Table, or a list of them.
        query: from `Query.from_json`, or an earlier answer's `query`.

    Raises:
        KoreapasError: if the query does not fit the table. The message names the step, the node and the cause.
    """
    if not isinstance(query, Query):
        raise KoreapasError(f"the query is a {type(query).__name__}; make one with Query.from_json or Query.from_dict")
    found = tables_of(tables)
    answer = answer_of(Result.of(query, Executor(found)), found)
    return replace(answer, warnings=[*answer.warnings, *unread_warnings(found)])
