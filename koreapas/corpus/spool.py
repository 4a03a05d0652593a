"""Tables and paragraphs on their way into shards, kept in SQLite so that memory does not grow with the corpus."""

import json
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

from koreapas.corpus.pages import page_key


class Spool:
    """All of a page's tables go to one shard, so that its article is embedded once."""

    def __init__(self, path: Path, shard_size: int, is_wanted: Callable[[int], bool]) -> None:
        self.shards = 0
        self.pages_in_need: set[str] = set()  # of wanted shards, with a table that has no description
        self._shard_size, self._is_wanted = shard_size, is_wanted
        self._room = 0
        self._shard_of_page: dict[str, int] = {}
        self._database = sqlite3.connect(path)
        self._database.executescript(
            """
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            CREATE TABLE tables (shard INTEGER, content TEXT);
            CREATE INDEX by_shard ON tables (shard);
            CREATE TABLE articles (page TEXT PRIMARY KEY, origin TEXT, paragraphs TEXT);
            """
        )

    def close(self) -> None:
        self._database.close()

    def add_table(self, row: dict[str, Any]) -> None:
        key = page_key(row["page"])
        shard = self._shard_of_page.get(key) if key else None
        if shard is None:
            if self._room <= 0:
                self.shards, self._room = self.shards + 1, self._shard_size
            shard = self._shard_of_page[key] = self.shards - 1
        self._room -= shard == self.shards - 1
        if self._is_wanted(shard):
            self._database.execute("INSERT INTO tables VALUES (?, ?)", (shard, json.dumps(row, ensure_ascii=False)))
            if key and not row["description"]:
                self.pages_in_need.add(key)

    def add_article(self, key: str, origin: str, paragraphs: list[str]) -> None:
        """The first article that has any text wins."""
        if paragraphs:
            content = json.dumps(paragraphs, ensure_ascii=False)
            self._database.execute("INSERT OR IGNORE INTO articles VALUES (?, ?, ?)", (key, origin, content))

    def tables(self, shard: int) -> list[dict[str, Any]]:
        query = "SELECT content FROM tables WHERE shard = ? ORDER BY rowid"
        return [json.loads(content) for (content,) in self._database.execute(query, (shard,))]

    def article(self, key: str) -> tuple[str, list[str]]:
        """Its origin and paragraphs."""
        found = self._database.execute("SELECT origin, paragraphs FROM articles WHERE page = ?", (key,)).fetchone()
        return (found[0], json.loads(found[1])) if found else ("none", [])
