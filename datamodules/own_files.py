"""A folder of the user's own files, with or without a questions.csv."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from datamodules.base import RunContext
from datamodules.generated import held_out_examples, split_embedded_tables
from datamodules.questions import QuestionsDataModule, Splits, hold_out
from koreapas.datasets.example import bare_wording
from koreapas.datasets.own_questions import QUESTIONS_FILE, read_own_questions
from koreapas.errors import KoreapasError
from koreapas.files import read_text
from koreapas.generation.questions.wording import Wording
from koreapas.outputs import is_ours
from koreapas.storage.migrations import RUN_VERSION_KEY
from koreapas.tables.readers.reading import read_files, table_files

MIN_QUESTIONS_TO_TEST = 50  # with fewer, all of the user's questions are trained on
TEST_SHARE = 0.2


class OwnFilesDataModule(QuestionsDataModule):
    """Half of the generated questions are on the embedded tables, which keeps the model general.

    All the user's tables are trained on, so validation is on embedded tables that are not.
    """

    @classmethod
    def files(cls, root: Path, options: Mapping[str, Any]) -> list[Path]:
        """Less the logs and predictions of a run that is written there."""
        runs = {path.parent for path in root.rglob("config.yaml") if _holds_a_run(path.parent)}
        written = {run / name for run in runs for name in ("logs", "predictions.parquet")}
        return [file for file in table_files(root) if not written & {file, *file.parents}]

    def __init__(
        self, context: RunContext, root: str, unanswerable: float, templates: str | None, **options: Any
    ) -> None:
        folder = Path(root).expanduser()
        if not folder.is_dir():
            raise KoreapasError(f"{root} is not a folder; set data.root to one that holds your files")
        labels = folder / QUESTIONS_FILE
        tables = read_files([file for file in self.files(folder, options) if file != labels])
        wording = Wording.load(context.seed + 1, Path(templates).expanduser() if templates else None)
        generation = wording, unanswerable, context.abilities.computes, options.get("generated", 0)
        embedded, held_out = split_embedded_tables()
        (validation, _), (_, test) = held_out_examples(held_out, *generation), held_out_examples(tables, *generation)
        if not test:
            raise KoreapasError(
                f"{root} holds no table that questions can be made from; see its files with koreapas read"
            )
        real = read_own_questions(labels, tables) if labels.exists() else []
        wordings = [*map(bare_wording, real)]
        if len(distinct := set(wordings)) >= MIN_QUESTIONS_TO_TEST:
            real, test = hold_out(real, wordings, TEST_SHARE, context.seed)
        else:
            test = [example for example in test if bare_wording(example) not in distinct]
        mixed = tables * -(-len(embedded) // len(tables)) + embedded
        splits = Splits(real, validation, test, mixed, reserved=frozenset(map(bare_wording, test)))
        super().__init__(context, splits, unanswerable=unanswerable, templates=templates, **options)


def _holds_a_run(folder: Path) -> bool:
    return is_ours(folder / "config.yaml", lambda path: read_text(path).startswith(RUN_VERSION_KEY))
