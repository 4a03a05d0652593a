"""A folder of the user's own files, with or without a questions.csv."""

from pathlib import Path
from typing import Any

from datamodules.base import RunContext
from datamodules.generated import held_out_examples
from datamodules.questions import QuestionsDataModule, Splits, split_validation
from koreapas.datasets.own_questions import QUESTIONS_FILE, read_own_questions
from koreapas.errors import KoreapasError
from koreapas.synthesis.embedded import embedded_tables
from koreapas.synthesis.wording import Wording
from koreapas.tables.reading import read_folder

MIN_QUESTIONS_TO_TEST = 50  # with fewer, all of the user's questions are trained on
TEST_SHARE = 0.2


class OwnFilesDataModule(QuestionsDataModule):
    """Half of the generated questions are on the embedded tables, which keeps the model general."""

    def __init__(
        self, context: RunContext, root: str, unanswerable: float, templates: str | None, **options: Any
    ) -> None:
        folder = Path(root).expanduser()
        if not folder.is_dir():
            raise KoreapasError(f"{root} is not a folder; set data.root to one that holds your files")
        labels = folder / QUESTIONS_FILE
        tables = read_folder(folder, leave_out=labels)
        wording = Wording.load(context.seed + 1, Path(templates) if templates else None)
        validation, test = held_out_examples(
            tables, wording, unanswerable, context.layout.settings.programs, options.get("generated", 0)
        )
        if not validation:
            raise KoreapasError(
                f"{root} holds no table that questions can be made from; see its files with koreapas read"
            )
        real = read_own_questions(labels, tables) if labels.exists() else []
        if len(real) >= MIN_QUESTIONS_TO_TEST:
            real, test = split_validation(real, TEST_SHARE, "question", context.seed)
        embedded = embedded_tables()
        mixed = tables * -(-len(embedded) // len(tables)) + embedded
        super().__init__(
            context, Splits(real, validation, test, mixed), unanswerable=unanswerable, templates=templates, **options
        )
