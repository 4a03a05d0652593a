"""Encoded examples on disk: written once, then read by every rank and worker."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save

from koreapas.encoding.encoded import Encoded
from koreapas.files import atomic


def write_store(folder: Path, count: int, examples: Iterable[tuple[int, Encoded]]) -> None:
    """`examples` gives each index with its example, in any order."""
    spans = np.zeros((count, 2), dtype=np.int64)
    with atomic(folder) as scratch:
        scratch.mkdir()
        with (scratch / "examples.bin").open("wb") as stream:
            for index, encoded in examples:
                blob = save({name: np.ascontiguousarray(array) for name, array in vars(encoded).items()})
                spans[index] = stream.tell(), stream.write(blob)
        np.save(scratch / "spans.npy", spans)


@dataclass
class Store:
    folder: Path

    def __post_init__(self) -> None:
        self.spans = np.load(self.folder / "spans.npy")

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, index: int) -> Encoded:
        start, size = self.spans[index]
        with (self.folder / "examples.bin").open("rb") as stream:
            stream.seek(start)
            return Encoded(**load(stream.read(size)))
