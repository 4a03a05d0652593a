"""What every data module is given, and must offer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from lightning import LightningDataModule, Trainer
from torch.utils.data import DataLoader

from datamodules.loading import LoaderSettings, Share
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.system import Abilities


@dataclass(frozen=True)
class RunContext:
    blueprint: Blueprint
    loader: LoaderSettings
    seed: int
    scratch: Path  # shared by all ranks, and removed when the run finishes

    @property
    def abilities(self) -> Abilities:
        """Of a model that answers questions."""
        assert self.blueprint.system.answering
        return self.blueprint.system.answering.abilities(self.blueprint)


class RunDataModule(LightningDataModule):
    """Reads its data when it is made, so that a mistake is reported before any device starts."""

    task: str  # names the LightningModule that learns from it
    trainer: Trainer

    def __init__(self, context: RunContext) -> None:
        super().__init__()
        self.context = context
        self.prepare_data_per_node = False

    @classmethod
    def head_settings(cls, **options: Any) -> dict[str, Any]:
        """Those that the data decides, such as the names of its labels."""
        return {}

    @classmethod
    def encoding_settings(cls, **options: Any) -> dict[str, Any]:
        return {}

    @classmethod
    def files(cls, root: Path, options: Mapping[str, Any]) -> list[Path]:
        """All that it would read, whether or not they exist. A folder stands for everything in it."""
        raise NotImplementedError

    def trained_tables(self) -> Iterable[int]:
        """The fingerprints of those that the model will have seen."""
        return ()

    def statistics(self) -> dict[str, Any]:
        raise NotImplementedError

    def evaluation_loader(self, split: str) -> DataLoader:
        raise NotImplementedError

    def transfer_batch_to_device(self, batch: Share, device: torch.device, dataloader_idx: int) -> Share:
        return batch  # its pieces move one at a time

    def val_dataloader(self) -> DataLoader:
        return self.evaluation_loader("validation")

    def test_dataloader(self) -> DataLoader:
        return self.evaluation_loader("test")
