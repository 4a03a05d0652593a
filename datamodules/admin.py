"""The administrative documents: validation is cut from AI Hub's training set, and its validation set is the test."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from datamodules.base import RunContext
from datamodules.questions import QuestionsDataModule, Splits
from koreapas.datasets.admin import TEST_NAME, TRAIN_NAME, read_admin
from koreapas.datasets.archives import download_files


class AdminDataModule(QuestionsDataModule):
    @classmethod
    def files(cls, root: Path, options: Mapping[str, Any]) -> list[Path]:
        named = (TRAIN_NAME.lower(), TEST_NAME.lower(), ".zip")
        return (
            [file for file in download_files(root) if any(name in file.name.lower() for name in named)]
            if root.is_dir()
            else []
        )

    def __init__(
        self, context: RunContext, root: str, validation: float, split_by: str, parts: bool = False, **options: Any
    ) -> None:
        train, left_out_of_train = read_admin(root, TRAIN_NAME, parts)
        test, left_out_of_test = read_admin(root, TEST_NAME, parts)
        self.left_out = {"train": left_out_of_train, "test": left_out_of_test}
        super().__init__(context, Splits.cut(train, test, validation, split_by, context.seed), **options)

    def statistics(self) -> dict[str, Any]:
        return super().statistics() | {"left_out": self.left_out}
