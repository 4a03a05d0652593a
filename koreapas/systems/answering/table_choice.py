"""Which of several tables are worth reading for a question."""

from collections.abc import Sequence

import numpy as np

from koreapas.encoding.indexed_table import IndexedTable
from koreapas.language.search import search

MAX_TABLES = 3
NEARLY_BEST = 0.6  # of the best table's relevance


def likely_tables(question: str, tables: Sequence[IndexedTable]) -> dict[int, float]:
    """Their places and their relevance, which is 1 for the best.

    A table is as relevant as the terms that its names and its one best row have, rare ones counting most.
    """
    if len(tables) == 1:
        return {0: 1.0}

    import polars as pl

    hits = search(question, pl.concat([lines for table in tables for lines in (table.search_names, table.search_rows)]))
    parts = np.split(hits.found, np.cumsum([1 + len(table.search_rows) for table in tables])[:-1], axis=1)
    having = np.sum([part.any(axis=1) for part in parts], axis=0)
    weights = (hits.strengths * np.log((len(tables) + 1) / np.maximum(having, 1))).astype(np.float32)
    relevance = np.array([(weights @ (part[:, 1:] | part[:, :1])).max() for part in parts])
    relevance = relevance / relevance.max() if relevance.any() else np.ones(len(tables))
    best = np.argsort(-relevance, kind="stable")[:MAX_TABLES].tolist()
    return {place: float(relevance[place]) for place in best if relevance[place] >= NEARLY_BEST}
