"""The first pass of a build: deciding which tables go in. Every process that shares a build decides alike."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import TextIO

from tqdm import tqdm

from koreapas.corpus.exclusion import Exclusion
from koreapas.corpus.pages import page_key
from koreapas.corpus.sources import MAX_TABLE_CELLS, Record, SourceTable
from koreapas.corpus.spool import Spool
from koreapas.tables.fingerprints import fingerprint


class Scan:
    def __init__(self, spool: Spool, exclusion: Exclusion, skipped_log: TextIO) -> None:
        self.skipped: Counter[str] = Counter()
        self.korquad_pages = {"read": 0, "new": 0}
        self._spool, self._exclusion, self._log = spool, exclusion, skipped_log
        self._tabular_pages: set[str] = set()
        self._seen: set[int] = set()

    def read(self, source: str, records: Iterable[Record]) -> None:
        """Read KorWikiTabular before KorQuAD, which adds only the pages that it lacks."""
        for record in tqdm(records, f"Reading {source}", unit=" records", delay=1):
            if record.problem:
                self._skip("malformed", record)
                continue
            key = page_key(record.page)
            if source == "tabular":
                self._tabular_pages.add(key)
            is_known = source == "korquad" and key in self._tabular_pages
            if source == "korquad":
                self.korquad_pages["read"] += 1
                self.korquad_pages["new"] += not is_known
            if key:
                self._spool.add_article(key, "page", record.paragraphs)
            for found in record.tables:
                if reason := "page_in_tabular" if is_known else self._add(source, record.page, found):
                    self._skip(reason, record)

    def _add(self, source: str, page: str, found: SourceTable) -> str | None:
        """The reason, if the table stays out."""
        table = found.table
        if not any(map(any, table.rows)):
            return "no_rows"
        if len(table.rows) * len(table.header) > MAX_TABLE_CELLS:
            return "too_large"
        mark = fingerprint(table)
        if self._exclusion.holds(page, table, mark):
            return "excluded"
        # KorWikiTQ repeats a table for each question. KorWikiTabular is taken as it is, as in the paper.
        if source != "tabular" and mark in self._seen:
            return "duplicate"
        self._seen.add(mark)
        self._spool.add_table(
            {
                "source": source,
                "page": page,
                "caption": table.title,
                "description": found.description,
                "description_origin": "given" if found.description else "none",
                "similarity": None,
                "infobox": found.infobox,
                "header": table.header,
                "rows": table.rows,
            }
        )
        return None

    def _skip(self, reason: str, record: Record) -> None:
        self.skipped[reason] += 1
        entry = {"record": record.name, "page": record.page, "reason": reason, "detail": record.problem}
        self._log.write(json.dumps(entry, ensure_ascii=False) + "\n")
