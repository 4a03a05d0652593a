"""The pretraining corpus, read a few shards at a time and masked afresh in each epoch."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from torch.utils.data import DataLoader

from datamodules.base import RunContext, RunDataModule
from datamodules.loading import TrainingSampler, evaluation_requests, share_loader
from koreapas.corpus.shards import Corpus, read_shard
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import Layout
from koreapas.encoding.masking import Masker
from koreapas.encoding.settings import TableSettings
from koreapas.encoding.table_layout import TableLayout
from koreapas.errors import KoreapasError
from koreapas.systems.koreapas.spec import WHOLE_CELL_MASKING
from koreapas.systems.registry import own_settings
from koreapas.systems.system import Pretraining
from koreapas.tables.table import Table

MIXED_SHARDS = 8  # whose tables are shuffled together, and so are in memory at once
COUNTED_TABLES = 2000


@dataclass
class MaskedTables:
    shards: list[Path]
    starts: np.ndarray  # (shards + 1,) the index of each shard's first table
    layout: Layout
    pretraining: Pretraining
    masker: Masker
    seed: int
    _open: dict[int, pl.DataFrame] = field(default_factory=dict)

    def __call__(self, index: int, epoch: int) -> Encoded:
        row = self._row(index)
        rng = np.random.default_rng([self.seed, epoch, index])
        text = f"{row['caption']} {row['description']}"
        indexed = IndexedTable(Table(row["header"], row["rows"]))
        return self.pretraining.mask(self.layout, text, indexed, self.masker, rng)

    def _row(self, index: int) -> dict[str, Any]:
        number = int(np.searchsorted(self.starts, index, side="right")) - 1
        shard = self._open.pop(number, None)
        self._open[number] = read_shard(self.shards[number]) if shard is None else shard
        if len(self._open) > MIXED_SHARDS:
            del self._open[next(iter(self._open))]  # the one unused for longest
        return self._open[number].row(index - int(self.starts[number]), named=True)


class CorpusDataModule(RunDataModule):
    task = "pretraining"

    @classmethod
    def files(cls, root: Path, options: Mapping[str, Any]) -> list[Path]:
        return sorted(root.glob("shard-*.parquet"))

    def __init__(
        self, context: RunContext, root: str, validation: float, max_validation: int, mask_share: float, bert_mix: bool
    ) -> None:
        super().__init__(context)
        if context.blueprint.layout.settings.match_channels:
            raise KoreapasError("match channels would give masked tokens away; set encoding.match_channels=false")
        assert context.blueprint.system.pretraining
        self.pretraining = context.blueprint.system.pretraining
        self.masker = Masker(context.blueprint.layout.vocabulary, mask_share, bert_mix)
        self.corpus = corpus = Corpus.open(Path(root).expanduser())
        if missing := corpus.missing_shards:
            raise KoreapasError(f"{missing[0]} has not been built; run koreapas corpus build again to finish it")
        self.shards = corpus.shards
        lots = [_page_lots(path) for path in self.shards]
        self.starts = np.cumsum([0, *map(len, lots)])
        lot = np.concatenate(lots)
        # Whole pages are held out, since the tables of one page are much alike.
        self.held_out = lot <= np.sort(lot)[max(1, min(round(validation * len(lot)), max_validation, len(lot))) - 1]
        self.trained_on = ~self.held_out
        if self.pretraining.needs_headers:
            has_header = np.concatenate([_has_header(path) for path in self.shards])
            self.held_out, self.trained_on = self.held_out & has_header, self.trained_on & has_header
        if not (self.trained_on.any() and self.held_out.any()):
            raise KoreapasError(f"{root} has too few pages to hold some out for validation; add tables to it")

    def trained_tables(self) -> Iterable[int]:
        return self.corpus.fingerprints()

    def statistics(self) -> dict[str, Any]:
        return {"train": {"tables": int(self.trained_on.sum())}, "validation": {"tables": int(self.held_out.sum())}}

    def order(self, epoch: int) -> np.ndarray:
        rng = np.random.default_rng([self.context.seed, epoch])
        groups = np.array_split(rng.permutation(len(self.shards)), -(-len(self.shards) // MIXED_SHARDS))
        mixed = [np.concatenate([np.arange(*self.starts[shard : shard + 2]) for shard in group]) for group in groups]
        order = np.concatenate([rng.permutation(indices) for indices in mixed])
        return order[self.trained_on[order]]

    def masked_tables(self) -> MaskedTables:
        layout = self.context.blueprint.layout
        return MaskedTables(self.shards, self.starts, layout, self.pretraining, self.masker, self.context.seed)

    def token_counts(self) -> np.ndarray:
        """How often each token occurs in a sample of the training tables."""
        layout, mask_all = self.context.blueprint.layout, replace(self.masker, share=1.0)
        plain = TableLayout(layout.vocabulary, own_settings(TableSettings, vars(layout.settings)))
        tables = MaskedTables(self.shards, self.starts, plain, WHOLE_CELL_MASKING, mask_all, self.context.seed)
        tokens = [tables(int(index), 0).masked_ids for index in self.order(0)[:COUNTED_TABLES]]
        return np.bincount(np.concatenate(tokens), minlength=len(self.context.blueprint.layout.vocabulary))

    def train_dataloader(self) -> DataLoader:
        loader = self.context.loader
        sampler = TrainingSampler(self.order, int(self.trained_on.sum()), loader.batch_size, self.trainer)
        return share_loader(self.masked_tables(), sampler, loader)

    def evaluation_loader(self, split: str) -> DataLoader:
        """Always with the first epoch's masks, so that validation losses compare."""
        loader = self.context.loader
        requests = evaluation_requests(np.flatnonzero(self.held_out).tolist(), loader.batch_size, self.trainer)
        return share_loader(self.masked_tables(), requests, loader)


def _has_header(shard: Path) -> np.ndarray:
    tables = read_shard(shard, ["infobox", "header"])
    return (~tables["infobox"] & (tables["header"].list.join("").str.strip_chars() != "")).to_numpy()


def _page_lots(shard: Path) -> np.ndarray:
    """A number for each table that is as good as random, and the same for all the tables of a page."""
    pages = read_shard(shard, ["page"])["page"]
    return np.array([zlib.crc32((page or f"{shard.name} {row}").encode()) for row, page in enumerate(pages)])
