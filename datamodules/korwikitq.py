"""KorWikiTQ: validation is cut from the train file, and the official dev file is the test set."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from datamodules.base import RunContext
from datamodules.questions import QuestionsDataModule, Splits
from koreapas.datasets.korwikitq import DEV_FILE, TRAIN_FILE, read_korwikitq


class KorWikiTQDataModule(QuestionsDataModule):
    @classmethod
    def files(cls, root: Path, options: Mapping[str, Any]) -> list[Path]:
        return [root / TRAIN_FILE, root / DEV_FILE]

    def __init__(self, context: RunContext, root: str, validation: float, split_by: str, **options: Any) -> None:
        folder = Path(root).expanduser()
        train, test = read_korwikitq(folder / TRAIN_FILE), read_korwikitq(folder / DEV_FILE)
        super().__init__(context, Splits.cut(train, test, validation, split_by, context.seed), **options)
