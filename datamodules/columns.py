"""Labelled columns. Validation is cut from the training files, and the dev files are the test set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from torch.utils.data import DataLoader

from datamodules.base import RunContext, RunDataModule
from datamodules.loading import TrainingSampler, evaluation_requests, share_loader
from koreapas.datasets import korwikitq
from koreapas.datasets.columns import LabelledTable, Labels, frequent_headers, labelled_by_headers, read_columns
from koreapas.datasets.example import distinct_tables
from koreapas.encoding.encoded import Encoded, Extra
from koreapas.errors import KoreapasError
from koreapas.evaluation.predictions import table_json
from koreapas.systems.doduo.layout import ColumnLayout
from koreapas.systems.doduo.spec import LabelSettings
from koreapas.tables.table import Table

TASKS = ("types", "relations")
FILES = {"sotab": "sotab_*_{}.jsonl*", "turl": "{}.table_*.json*", "columns": "{}.jsonl*"}
FREQUENT = 12  # tables that must have a header for it to become a type


def _read(root: str, data_format: str, tasks: str) -> list[list[LabelledTable]]:
    """Train and dev, with one task to a table."""
    folder, wanted = Path(root).expanduser(), tasks.split("+")
    if data_format not in (*FILES, "korwikitq") or not set(wanted) <= set(TASKS):
        raise KoreapasError(
            f"data.format must be {', '.join(FILES)} or korwikitq, and data.tasks types, relations or both"
        )
    if data_format == "korwikitq":
        train, dev = (
            {table_json(table): table for table in distinct_tables(korwikitq.read_korwikitq(folder / name))}
            for name in (korwikitq.TRAIN_FILE, korwikitq.DEV_FILE)
        )
        headers = frequent_headers(train.values(), FREQUENT)
        unseen = [table for key, table in dev.items() if key not in train]
        splits = [labelled_by_headers(train.values(), headers, "train"), labelled_by_headers(unseen, headers, "dev")]
    else:
        paths = [sorted(folder.glob(FILES[data_format].format(split))) for split in ("train", "dev")]
        splits = [[table for path in some for table in read_columns(path, data_format)] for some in paths]
    splits = [
        [replace(one, relations={}) for one in split if one.types and "types" in wanted]
        + [replace(one, types={}) for one in split if one.relations and "relations" in wanted]
        for split in splits
    ]
    if len(splits[0]) < 2 or not splits[1]:
        names = FILES.get(data_format, "KorWikiTQ_ko_{}.json").format("{train,dev}")
        raise KoreapasError(f"{root} has too few labelled {tasks} in {names}; set data.root and data.format")
    return splits


@dataclass
class EncodedColumns:
    tables: list[LabelledTable]
    layout: ColumnLayout
    head: LabelSettings
    seed: int | None = None  # shuffles the rows, so that each epoch reads other cells

    def __call__(self, index: int, epoch: int) -> Encoded:
        labelled, table = self.tables[index], self.tables[index].table
        if self.seed is not None:
            order = np.random.default_rng([self.seed, epoch, index]).permutation(len(table.rows))
            table = Table(table.header, [table.rows[row] for row in order])
        return self.layout.encode_columns(table, [*labelled.types], [*labelled.relations]).with_extras(
            types_wanted=_indicators([*labelled.types.values()], self.head.types),
            relations_wanted=_indicators([*labelled.relations.values()], self.head.relations),
        )


def _indicators(wanted: list[Labels], names: Sequence[str]) -> Extra:
    marks = np.array([[name in labels for name in names] for labels in wanted], dtype=np.float32)
    return Extra(marks.reshape(len(wanted), len(names)))


class ColumnsDataModule(RunDataModule):
    task = "columns"

    @classmethod
    def head_settings(cls, root: str, format: str, tasks: str, **_: Any) -> dict[str, Any]:  # type: ignore[override]
        train = _read(root, format, tasks)[0]
        labels = {task: [one for table in train for one in getattr(table, task).values()] for task in TASKS}
        names = {task: sorted({name for one in labels[task] for name in one}) for task in TASKS}
        return names | {"multi_label": any(len(one) > 1 for task in TASKS for one in labels[task])}

    @classmethod
    def files(cls, root: Path, options: Mapping[str, Any]) -> list[Path]:
        if options["format"] not in FILES:
            return [root / korwikitq.TRAIN_FILE, root / korwikitq.DEV_FILE]
        return [
            path for split in ("train", "dev") for path in sorted(root.glob(FILES[options["format"]].format(split)))
        ]

    def __init__(
        self, context: RunContext, root: str, format: str, tasks: str, validation: float, shuffle_rows: bool
    ) -> None:
        super().__init__(context)
        if not 0 < validation < 1:
            raise KoreapasError("data.validation must be between 0 and 1")
        train, test = _read(root, format, tasks)
        # By id, so that a table is on the same side for both tasks and whichever of them are trained.
        lots = np.array([np.random.default_rng([context.seed, *one.id.encode()]).random() for one in train])
        held_out = lots <= min(max(validation, lots.min()), np.nextafter(lots.max(), 0))
        self.splits = {
            "train": [train[at] for at in np.flatnonzero(~held_out)],
            "validation": [train[at] for at in np.flatnonzero(held_out)],
            "test": test,
        }
        self.shuffle_rows = shuffle_rows

    def statistics(self) -> dict[str, Any]:
        return {
            split: {"tables": len(tables)} | {task: sum(len(getattr(one, task)) for one in tables) for task in TASKS}
            for split, tables in self.splits.items()
        }

    def _fetch(self, split: str, seed: int | None = None) -> EncodedColumns:
        return EncodedColumns(self.splits[split], self.context.blueprint.layout, self.context.blueprint.head, seed)

    def order(self, epoch: int) -> np.ndarray:
        """The tasks take turns, each for a whole pass over its tables."""
        rng, train = np.random.default_rng([self.context.seed, epoch]), self.splits["train"]
        passes = [rng.permutation(np.flatnonzero([bool(getattr(one, task)) for one in train])) for task in TASKS]
        return np.concatenate(passes)

    def train_dataloader(self) -> DataLoader:
        loader = self.context.loader
        sampler = TrainingSampler(self.order, len(self.splits["train"]), loader.batch_size, self.trainer)
        return share_loader(self._fetch("train", self.context.seed if self.shuffle_rows else None), sampler, loader)

    def evaluation_loader(self, split: str) -> DataLoader:
        requests = evaluation_requests(range(len(self.splits[split])), self.context.loader.batch_size, self.trainer)
        return share_loader(self._fetch(split), requests, self.context.loader)
