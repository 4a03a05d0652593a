"""Choosing the part of a table that is offered for a question."""

import numpy as np

from koreapas.answers.answer import Turn
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.settings import ViewSettings
from koreapas.encoding.shortlist import shortlist
from koreapas.encoding.view import View
from koreapas.language.lexicon import respell
from koreapas.text import tidy


def offer(
    settings: ViewSettings,
    text: str,
    indexed: IndexedTable,
    include: tuple[int, int] | None = None,
    previous: Turn | None = None,
    every_column: bool = False,
) -> View:
    table = indexed.table
    text, title = tidy(text), table.heading if settings.title else ""
    respelled = respell(settings.lexicon, text) if settings.lexicon else text
    rows, columns = np.arange(len(table.rows)), np.arange(len(table.header))
    if settings.shortlist:
        rows, columns = shortlist(respelled, indexed, title)
        columns = np.arange(len(table.header)) if every_column else columns
    if include:
        rows, columns = np.union1d(rows, include[:1]), np.union1d(columns, include[1:])
    if previous:
        columns = np.union1d(columns, [column for _, column in previous.cells[:1]]).astype(int)
    return View(respelled, title, indexed, rows, columns, settings.lexicon)
