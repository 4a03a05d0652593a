"""The calls that take files, frames or tables as they come."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from koreapas.answers.answer import Answer
from koreapas.answers.of_result import answer_of
from koreapas.errors import KoreapasError
from koreapas.loading.load import load
from koreapas.loading.model import Model, check_question
from koreapas.query.executor import Executor
from koreapas.query.query import Query
from koreapas.query.result import Result
from koreapas.tables.frames import as_table
from koreapas.tables.readers.reading import read_folder, read_tables
from koreapas.tables.table import Table


def tables_of(source: Any) -> list[Table]:
    if isinstance(source, list | tuple):
        return [table for one in source for table in tables_of(one)]
    if isinstance(source, str | os.PathLike):
        return read_folder(Path(source)) if Path(source).is_dir() else read_tables(Path(source))
    return [as_table(source)]


@cache
def _default_model() -> Model:
    return load()


def ask(tables: Any, question: str, *, decline: bool = True, min_confidence: float | None = None) -> Answer:
    """Answer a question with the default model.

    Args:
        tables: a file, a folder, a pandas or polars frame, a Table, or a list of them.
        question: in Korean or English, as it would be put to a colleague.
        decline: give no answer, and say why, where the model is unsure or a word was not understood.
        min_confidence: from 0 to 1, in place of the model's own threshold.
    """
    check_question(question)
    return _default_model().ask(tables_of(tables), question, decline=decline, min_confidence=min_confidence)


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
    return answer_of(Result.of(query, Executor(found)), found)
