"""The data sets of catalogue.toml."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path

import rtoml

from koreapas.errors import KoreapasError

DATA_FOLDER = Path("data")


@dataclass(frozen=True)
class DataSet:
    name: str
    about: str
    terms: str
    needs: Sequence[str]
    home: str = ""
    files: Sequence[str] = ()
    unpack: bool = False
    by_hand: str = ""
    measured_on: Mapping[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        """Where the presets look for it."""
        return DATA_FOLDER / ("columns" if self.name in ("turl", "sotab") else self.name)

    def lacking(self, folder: Path) -> list[str]:
        return lacking(folder, self.needs)

    def instructions(self, folder: Path) -> str:
        return self.by_hand.format(home=self.home, folder=folder)


def lacking(folder: Path, needs: Sequence[str]) -> list[str]:
    """Of each need that nothing there meets, its first alternative."""
    return [need.split("|")[0] for need in needs if not any(any(folder.glob(one)) for one in need.split("|"))]


@cache
def data_sets() -> dict[str, DataSet]:
    entries = rtoml.loads((files(__package__) / "catalogue.toml").read_text(encoding="utf-8"))
    return {name: DataSet(name, **entry) for name, entry in entries.items()}


def data_set(name: str) -> DataSet:
    if name not in data_sets():
        raise KoreapasError(f"there is no data set {name}; choose from {', '.join(data_sets())}")
    return data_sets()[name]
