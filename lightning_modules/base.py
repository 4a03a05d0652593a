"""The training step that every task shares."""

import math
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import torch
from lightning import LightningModule
from lightning.pytorch.strategies import ParallelStrategy
from torch import distributed
from torch.optim import AdamW, Optimizer

from datamodules.loading import Share
from koreapas.errors import KoreapasError
from koreapas.loading.weights import checkpoint_entry
from koreapas.nn.network import Network
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.system import System

Result = TypeVar("Result")


@dataclass(frozen=True)
class OptimizerSettings:
    learning_rate: float  # at its peak
    channel_learning_rate: float | None = None  # for the channel embeddings and the head; None is the same
    head_learning_rate: float | None = None  # None is the channels'
    weight_decay: float = 0.01
    warmup: float = 0.1  # the share of all steps over which the rate rises; it then falls linearly to 0
    max_gradient_norm: float | None = 1.0

    def __post_init__(self) -> None:
        if not self.learning_rate > 0 or not 0 <= self.warmup < 1:
            raise KoreapasError("optimizer.learning_rate must be above 0, and optimizer.warmup from 0 to below 1")

    def rate_of(self, name: str) -> float:
        if name.startswith(("head.", "spans.")) and self.head_learning_rate:
            return self.head_learning_rate
        is_new = name.startswith(("head.", "spans.", "vertical.", "encoder.embeddings.channels."))
        return (is_new and self.channel_learning_rate) or self.learning_rate

    def rate_factor(self, step: int, total: float) -> float:
        if math.isinf(total):  # a run that only the clock or early stopping ends
            return 1.0
        warmup_steps = int(self.warmup * total)
        return (step + 1) / warmup_steps if step < warmup_steps else (total - step) / (total - warmup_steps)


class NetworkModule(LightningModule):
    """Optimises by hand, since one step takes as many forward passes as its share of the batch needs."""

    monitor: str  # the validation figure that picks the best checkpoint
    monitor_mode: str

    def __init__(self, blueprint: Blueprint, network: Any, optimizer: OptimizerSettings, seed: int) -> None:
        super().__init__()
        self.automatic_optimization = False
        self.blueprint = blueprint
        self.network: Network = network
        self.settings = optimizer
        self.seed = seed
        self.metrics: dict[str, dict[str, Any]] = {}  # the latest for each split

    @staticmethod
    def trains(system: System) -> bool:
        raise NotImplementedError

    def configure_optimizers(self) -> Optimizer:
        groups: dict[tuple[float, float], list[torch.Tensor]] = {}
        for name, weight in self.network.named_parameters():
            if weight.requires_grad:
                rate = self.settings.rate_of(name)
                groups.setdefault((rate, self.settings.weight_decay if weight.ndim > 1 else 0.0), []).append(weight)
        return AdamW(
            [
                {"params": weights, "lr": rate, "peak_lr": rate, "weight_decay": decay}
                for (rate, decay), weights in groups.items()
            ],
            fused=True,
        )

    def training_step(self, share: Share) -> None:
        self.optimise(share.batches, len(share.indices))

    def loss_terms(self, piece: Any) -> float:
        return self.network.head.loss_terms(piece)

    def loss(self, piece: Any) -> torch.Tensor:
        """The sum of its terms."""
        return self.network.loss(self.network.to_device(piece))

    def optimise(self, pieces: Sequence[Any], examples: int) -> None:
        optimizer = self.optimizers()
        assert not isinstance(optimizer, list)
        factor = self.settings.rate_factor(self.global_step, self.trainer.estimated_stepping_batches)
        for group in optimizer.param_groups:
            group["lr"] = group["peak_lr"] * factor
        # Dropout depends on the step alone, so a resumed run equals an unbroken one.
        torch.manual_seed(int(np.random.default_rng([self.seed, self.global_step, self.global_rank]).integers(2**62)))

        strategy = self.trainer.strategy
        terms = torch.full((), float(sum(map(self.loss_terms, pieces))), device=self.device)
        # DDP averages gradients, so dividing by the ranks' mean count gives the global batch's mean loss.
        terms = strategy.reduce(terms, reduce_op="mean").clamp(min=1 / self.trainer.world_size)
        total = torch.zeros_like(terms)
        optimizer.zero_grad()
        for piece in pieces:
            defer_sync = isinstance(strategy, ParallelStrategy) and piece is not pieces[-1]
            with strategy.block_backward_sync() if defer_sync else nullcontext():  # type: ignore[attr-defined]
                loss = self.loss(piece) / terms
                with self.without_autocast():
                    self.manual_backward(loss)
            total += loss.detach()
        with self.without_autocast():
            optimizer.step()
        if self.logs_this_step:  # reading the loss waits for the device
            self.log("train/loss", total, prog_bar=True, batch_size=examples)
            self.log("train/learning_rate", self.settings.learning_rate * factor, batch_size=1)
        if self.global_step == self.trainer.max_steps:
            self.trainer.should_stop = True  # has Lightning validate a run that ends in mid-epoch

    def without_autocast(self) -> torch.autocast:
        """Lightning runs a whole step under autocast, which would also round the gradients of our fp32 layers."""
        return torch.autocast(self.device.type, enabled=False)

    @property
    def logs_this_step(self) -> bool:
        every = self.trainer.log_every_n_steps  # type: ignore[attr-defined]
        return bool(every) and self.global_step % every == 0

    def on_before_optimizer_step(self, optimizer: Optimizer) -> None:
        if self.settings.max_gradient_norm:
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.max_gradient_norm)

    def calibrated(self) -> Blueprint:
        """The model as it is stored: with whatever the latest validation fitted."""
        return self.blueprint

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint.update(checkpoint_entry(self.calibrated()))

    def gather(self, results: Mapping[Any, Result]) -> dict[Any, Result]:
        """Every rank's results by example index, in order, with the padding's repeats counted once."""
        parts = [results] * self.trainer.world_size
        if len(parts) > 1:
            distributed.all_gather_object(parts, results)
        return dict(sorted({index: result for part in parts for index, result in part.items()}.items()))

    def report(self, split: str, metrics: dict[str, Any]) -> None:
        self.metrics[split] = metrics
        figures = {f"{split}/{name}": value for name, value in metrics.items() if isinstance(value, float)}
        for name, value in figures.items():
            self.log(name, value, prog_bar=name == self.monitor, sync_dist=True, reduce_fx="max")
