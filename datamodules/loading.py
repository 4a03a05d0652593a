"""Dealing global batches out to the ranks.

One item of a loader is one rank's share of one global batch, cut into pieces that fit its memory. So a
Lightning step is an optimiser step, and sees the same examples, on any hardware.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from lightning import Trainer
from torch.utils.data import DataLoader, Dataset, Sampler

from koreapas.encoding.batch import Batch, collate, within_budget
from koreapas.encoding.encoded import Encoded
from koreapas.errors import KoreapasError

# Given an example's index and the epoch, so that what is random about it can be drawn afresh and again.
Fetch = Callable[[int, int], Encoded]


@dataclass(frozen=True)
class LoaderSettings:
    batch_size: int  # global: over all devices
    max_batch_tokens: int  # in one forward pass on one device
    workers: int = 0

    def __post_init__(self) -> None:
        if self.batch_size < 1 or self.max_batch_tokens < 1:
            raise KoreapasError("loader.batch_size and loader.max_batch_tokens must be at least 1")


class Request(NamedTuple):
    epoch: int
    indices: list[int]


@dataclass(frozen=True)
class Share:
    indices: list[int]
    batches: list[Batch[np.ndarray]]


@dataclass
class Shares(Dataset[Share]):
    fetch: Fetch
    max_batch_tokens: int

    def __getitem__(self, request: Request) -> Share:
        examples = (self.fetch(index, request.epoch) for index in request.indices)
        return Share(request.indices, [collate(group) for group in within_budget(examples, self.max_batch_tokens)])


@dataclass
class TrainingSampler(Sampler[Request]):
    """The batch is a function of the global step, so a resumed run needs no other state."""

    order: Callable[[int], np.ndarray]  # an epoch's examples
    count: int
    batch_size: int
    trainer: Trainer

    def __post_init__(self) -> None:
        self.batch_size = min(self.batch_size, self.count)
        if self.batch_size < self.trainer.world_size:
            raise KoreapasError(
                f"a batch of {self.batch_size} examples cannot be shared by {self.trainer.world_size} devices; "
                "use fewer devices, a larger loader.batch_size or more data"
            )

    def __len__(self) -> int:
        return self.count // self.batch_size  # the remainder differs from epoch to epoch

    def __iter__(self) -> Iterator[Request]:
        first = self.trainer.global_step
        orders = {epoch: self.order(epoch) for epoch in {first // len(self), -(-first // len(self))}}
        for step in range(first, first + len(self)):
            epoch, place = divmod(step, len(self))
            batch = orders[epoch][place * self.batch_size : (place + 1) * self.batch_size]
            yield Request(epoch, batch[self.trainer.global_rank :: self.trainer.world_size].tolist())


def evaluation_requests(indices: Sequence[int], batch_size: int, trainer: Trainer) -> list[Request]:
    """A rank left with nothing repeats an example, since all must take as many steps. Count each index once."""
    batches = [indices[start : start + batch_size] for start in range(0, len(indices), batch_size)]
    return [Request(0, list(batch[trainer.global_rank :: trainer.world_size] or batch[:1])) for batch in batches]


def index_loader(groups: Sequence[list[int]]) -> DataLoader:
    """For a module that encodes as it goes."""
    shares: Any = [Share(indices, []) for indices in groups]
    return DataLoader(shares, batch_size=None)


class _Indices(Dataset[Share]):
    def __getitem__(self, request: Request) -> Share:
        return Share(request.indices, [])


def request_loader(sampler: TrainingSampler) -> DataLoader:
    """For a module that keeps its own examples."""
    return DataLoader(_Indices(), sampler=sampler, batch_size=None)


def share_loader(fetch: Fetch, sampler: TrainingSampler | list[Request], settings: LoaderSettings) -> DataLoader:
    return DataLoader(
        Shares(fetch, settings.max_batch_tokens),
        sampler=sampler,
        batch_size=None,
        num_workers=settings.workers,
        # Polars and the tokenizer run threads of their own, which a fork would leave locked.
        multiprocessing_context="spawn" if settings.workers else None,
        persistent_workers=settings.workers > 0,
    )
