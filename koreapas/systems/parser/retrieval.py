"""The few tables, of many, that a question could be about: BM25 over pairs of letters, by SQLite's FTS5."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest

import numpy as np

from koreapas.language.sentence import Sentence
from koreapas.language.words import Words
from koreapas.tables.table import Table
from koreapas.values.folding import fold

MAX_CELLS = 100_000  # distinct ones, of a table or a stack
LONGEST_CELL = 60
NAME_WEIGHT = 3.0  # of a title or a header, beside a cell

_WORD = re.compile(r"[가-힣]+|[^\W\d_가-힣]+|\d{3,}")
_FIGURE = re.compile(r"[-+]?[\d,.]*%?")


def _terms(texts: Iterable[str]) -> set[str]:
    found = set()
    for word in set(_WORD.findall(fold(" ".join(texts)))):
        found |= {word} if word.isascii() or len(word) < 3 else {word[at : at + 2] for at in range(len(word) - 1)}
    return found


class Retrieval:
    def __init__(self, documents: Iterable[Sequence[Table]], words: Words) -> None:
        self.words, self._index = words, sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute("CREATE VIRTUAL TABLE tables USING fts5(names, cells, content='')")
        rows = ((at, *map(" ".join, _described(tables))) for at, tables in enumerate(documents))
        self._index.executemany("INSERT INTO tables (rowid, names, cells) VALUES (?, ?, ?)", rows)

    def likeliest(self, question: str, count: int) -> list[int]:
        """By the question's words, and then by their synonyms too."""
        text = Sentence.of(question).text
        known = {text[at:end] for at in range(len(text)) for end, _ in self.words.found_in(text, at) if end > at + 1}
        related = [
            other for one in (self.words.same, self.words.asks_for) for word in known for other in one.get(word, ())
        ]
        own = self._matching(_terms([question]), count)
        return list(dict.fromkeys([*own, *self._matching(_terms([question, *related]), count // 2)]))

    def _matching(self, terms: set[str], count: int) -> list[int]:
        search = "SELECT rowid FROM tables WHERE tables MATCH ? ORDER BY bm25(tables, ?, 1) LIMIT ?"
        wanted = " OR ".join(f'"{term}"' for term in sorted(terms))  # letters and digits alone
        return [row[0] for row in self._index.execute(search, (wanted, NAME_WEIGHT, count))] if terms else []


def _described(tables: Sequence[Table]) -> tuple[set[str], set[str]]:
    names = {name for table in tables for name in (table.title, *table.header)}
    for source in (table.source for table in tables if table.source):
        names |= {*re.split(r"[/\\]", source.file)[-2:], source.sheet, source.context}
    cells = dict.fromkeys(cell for table in tables for cell in _cells(table))
    worded = (cell[:LONGEST_CELL] for cell in cells if not _FIGURE.fullmatch(cell))
    return _terms(names), _terms(islice(worded, MAX_CELLS))


def _cells(table: Table) -> Iterable[str]:
    """Of a long one, each column's first distinct ones."""
    distinct = [column.texts_at(np.arange(min(column.count, MAX_CELLS))) for column in table.by_columns]
    return chain.from_iterable(zip_longest(*distinct, fillvalue="") if distinct else table.rows)
