"""WikiTableQuestions, SQA and HiTab: validation is cut from the train file, and the dev file is the test set."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from datamodules.base import RunContext
from datamodules.questions import QuestionsDataModule, Splits
from koreapas.datasets import hitab, sqa, wtq
from koreapas.datasets.example import Example

FORMATS: dict[str, tuple[Callable[[Path], list[Example]], str, str]] = {
    "wtq": (wtq.read_wtq, wtq.TRAIN_FILE, wtq.DEV_FILE),
    "sqa": (sqa.read_sqa, sqa.TRAIN_FILE, sqa.DEV_FILE),
    "hitab": (hitab.read_hitab, hitab.TRAIN_FILE, hitab.DEV_FILE),
}
TABLE_FOLDERS = {"wtq": ("csv", "tagged/data"), "sqa": ("table_csv",), "hitab": (hitab.TABLES,)}


class DenotationsDataModule(QuestionsDataModule):
    task = "denotations"

    @classmethod
    def files(cls, root: Path, options: Mapping[str, Any]) -> list[Path]:
        _, train, dev = FORMATS[options["format"]]
        return [root / name for name in (train, dev, *TABLE_FOLDERS[options["format"]])]

    def __init__(self, context: RunContext, root: str, format: str, validation: float, **options: Any) -> None:
        read, *names = FORMATS[format]
        train, test = (read(Path(root).expanduser() / name) for name in names)
        super().__init__(context, Splits.cut(train, test, validation, "table", context.seed), **options)
