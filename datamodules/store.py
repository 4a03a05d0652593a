"""Encoded examples on disk: written once, then read by every rank and worker."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save

from koreapas.atomic import atomic, remove
from koreapas.encoding.encoded import Encoded, Extra

_ARRAYS = [field.name for field in fields(Encoded) if field.name != "extras"]


def write_store(folder: Path, count: int, examples: Iterable[tuple[int, Encoded]]) -> None:
    """`examples` gives each index with its example, in any order. It may leave some out."""
    spans = np.zeros((count, 2), dtype=np.int64)
    remove(folder)
    with atomic(folder) as scratch:
        scratch.mkdir()
        with (scratch / "examples.bin").open("wb") as stream:
            for index, encoded in examples:
                arrays = {name: getattr(encoded, name) for name in _ARRAYS}
                arrays |= {f"{name}/{extra.into}": extra.values for name, extra in encoded.extras.items()}
                blob = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
                spans[index] = stream.tell(), stream.write(blob)
        np.save(scratch / "spans.npy", spans)


@dataclass
class Store:
    folder: Path

    def __post_init__(self) -> None:
        self.spans = np.load(self.folder / "spans.npy")

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def present(self) -> np.ndarray:
        return np.flatnonzero(self.spans[:, 1])

    def __getitem__(self, index: int) -> Encoded:
        start, size = self.spans[index]
        with (self.folder / "examples.bin").open("rb") as stream:
            stream.seek(start)
            arrays = load(stream.read(size))
        extras = {key.partition("/")[0]: Extra(arrays[key], key.partition("/")[2]) for key in arrays if "/" in key}
        return Encoded(**{name: arrays[name] for name in _ARRAYS}, extras=extras)
