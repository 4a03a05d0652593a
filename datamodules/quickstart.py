"""Questions generated from the embedded tables, with no real question among them."""

from typing import Any

from datamodules.base import RunContext
from datamodules.generated import held_out_examples
from datamodules.questions import QuestionsDataModule, Splits
from koreapas.errors import KoreapasError
from koreapas.synthesis.embedded import embedded_tables
from koreapas.synthesis.wording import Wording

HELD_OUT_EVERY = 10  # tables


class QuickstartDataModule(QuestionsDataModule):
    def __init__(self, context: RunContext, root: str | None, unanswerable: float, **options: Any) -> None:
        if root is not None:
            raise KoreapasError("the quickstart trains on embedded tables; for your own files use +exp=adapt")
        tables = embedded_tables()
        held_out, wording = tables[::HELD_OUT_EVERY], Wording.load(context.seed + 1)
        validation, test = held_out_examples(
            held_out, wording, unanswerable, context.layout.settings.programs, options.get("generated", 0)
        )
        training = [table for table in tables if table not in held_out]
        super().__init__(context, Splits([], validation, test, training), unanswerable=unanswerable, **options)
