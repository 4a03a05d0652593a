"""Recognising a table again: a duplicate, or one that a model has been trained on."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from koreapas.tables.table import Table

CELL_END = "\0"
_STORED_TYPE = "<u8"


def fingerprint(table: Table) -> int:
    return fingerprint_of_cells(CELL_END.join(chain(table.header, *table.rows)))


def fingerprint_of_cells(joined: str) -> int:
    """Without spacing and empty cells, on which two readings of one table differ most."""
    bare = CELL_END.join(filter(None, "".join(joined.split()).split(CELL_END)))
    return int.from_bytes(hashlib.blake2b(bare.encode(errors="replace"), digest_size=8).digest())


@dataclass(frozen=True)
class SeenTables:
    """Those that a model was trained on, in this run and in the runs that it started from."""

    packed: bytes = field(default=b"", repr=False)  # sorted fingerprints
    complete: bool = True  # false if one of those runs kept no record

    def including(self, fingerprints: Iterable[int]) -> "SeenTables":
        united = np.union1d(self._fingerprints, np.fromiter(fingerprints, _STORED_TYPE))
        return SeenTables(united.astype(_STORED_TYPE).tobytes(), self.complete)

    def verdicts(self, tables: Iterable[Table]) -> list[bool | None]:
        """Whether each was seen, or None where that cannot be told."""
        found = np.isin(np.fromiter(map(fingerprint, tables), _STORED_TYPE), self._fingerprints)
        return [True if is_seen else False if self.complete else None for is_seen in found]

    @property
    def _fingerprints(self) -> np.ndarray:
        return np.frombuffer(self.packed, _STORED_TYPE)
