"""Keeping the tables that evaluation uses out of a corpus."""

from collections.abc import Iterable

from koreapas.corpus.pages import page_key
from koreapas.corpus.sources import Record
from koreapas.errors import KoreapasError
from koreapas.tables.fingerprints import fingerprint
from koreapas.tables.table import Table

NEAR_COPY_SHARE = 0.5


def _bare_cells(rows: Iterable[list[str]]) -> list[str]:
    """Without spacing and empty cells, on which two readings of one table differ most."""
    return [bare for row in rows for cell in row if (bare := "".join(cell.split()))]


class Exclusion:
    """Holds for the same cells on any page, and for most of them on the same page (another revision)."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._fingerprints: set[int] = set()
        self._cells_by_page: dict[str, set[frozenset[str]]] = {}
        for record in records:
            if record.problem:
                raise KoreapasError(f"--exclude cannot read {record.name} ({record.problem}), so it might leak")
            for found in record.tables:
                self._fingerprints.add(fingerprint(found.table))
                cells = frozenset(_bare_cells(found.table.rows))
                self._cells_by_page.setdefault(page_key(record.page), set()).add(cells)

    def holds(self, page: str, table: Table, its_fingerprint: int) -> bool:
        if its_fingerprint in self._fingerprints:
            return True
        excluded = self._cells_by_page.get(page_key(page), ()) if page else ()
        cells = set(_bare_cells(table.rows)) if excluded else set()
        return any(len(cells & other) > NEAR_COPY_SHARE * len(other) for other in excluded)
