"""Questions generated from the embedded tables, with no real question among them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from datamodules.base import RunContext
from datamodules.generated import held_out_examples, split_embedded_tables
from datamodules.questions import QuestionsDataModule, Splits
from koreapas.errors import KoreapasError
from koreapas.generation.questions.wording import Wording


class QuickstartDataModule(QuestionsDataModule):
    @classmethod
    def files(cls, root: Path, options: Mapping[str, Any]) -> list[Path]:
        return []

    def __init__(self, context: RunContext, root: str | None, unanswerable: float, **options: Any) -> None:
        if root is not None:
            raise KoreapasError("the quickstart trains on embedded tables; for your own files use +exp=adapt")
        (training, held_out), wording = split_embedded_tables(), Wording.load(context.seed + 1)
        validation, test = held_out_examples(
            held_out, wording, unanswerable, context.abilities.computes, options.get("generated", 0)
        )
        super().__init__(context, Splits([], validation, test, training), unanswerable=unanswerable, **options)
