"""Only what ships with the library: generated questions and, for the parser, the freely written ones."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from datamodules.base import RunContext
from datamodules.generated import held_out_examples, split_embedded_tables
from datamodules.questions import QuestionsDataModule, Splits
from datamodules.written import written_split, written_tables
from koreapas.errors import KoreapasError
from koreapas.generation.questions.wording import Wording

WRITTEN_PER_HELD_OUT = 10


class QuickstartDataModule(QuestionsDataModule):
    @classmethod
    def files(cls, root: Path, options: Mapping[str, Any]) -> list[Path]:
        return []

    def __init__(self, context: RunContext, root: str | None, unanswerable: float, **options: Any) -> None:
        if root is not None:
            raise KoreapasError("the quickstart trains on embedded tables; for your own files use +exp=adapt")
        (training, held_out), wording = split_embedded_tables(), Wording.load(context.seed + 1)
        abilities, generated, written = context.abilities, options.get("generated", 0), options.get("written", 0)
        if abilities.searches and written:
            validation, test = (
                written_split(split, 1 + written // WRITTEN_PER_HELD_OUT, 0, 0) for split in ("validation", "test")
            )
            training += written_tables("train")
        else:
            validation, test = held_out_examples(held_out, wording, unanswerable, abilities.computes, generated)
        super().__init__(context, Splits([], validation, test, training), unanswerable=unanswerable, **options)
