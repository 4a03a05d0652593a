"""Questions generated from the embedded tables. The test questions are on tables that training never sees."""

import random

from datamodules.base import RunContext
from datamodules.questions import QuestionsDataModule
from koreapas.datasets.example import Example
from koreapas.errors import KoreapasError
from koreapas.synthesis.embedded import embedded_tables
from koreapas.synthesis.questions import generate_questions

TEST_EVERY = 10  # tables


class QuickstartDataModule(QuestionsDataModule):
    def __init__(self, context: RunContext, root: str | None, questions_per_table: int, validation: float) -> None:
        if root is not None:
            raise KoreapasError("the quickstart trains on embedded tables; for your own data use +exp=finetune_cpu")
        rng = random.Random(context.seed)
        train: list[Example] = []
        test: list[Example] = []
        for number, table in enumerate(embedded_tables(), start=1):
            split = train if number % TEST_EVERY else test
            split += generate_questions(table, questions_per_table, rng, name=f"table{number}")
        super().__init__(context, train, test, validation)
