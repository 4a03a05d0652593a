"""Tokens a second, and the share of the device's peak FLOP/s."""

import time
from typing import Any

import numpy as np
import torch
from lightning import Callback, LightningModule, Trainer
from lightning.fabric.utilities.throughput import get_available_flops

from datamodules.loading import Share
from koreapas.encoding.batch import Batch
from koreapas.nn.config import EncoderConfig
from lightning_modules.base import NetworkModule


def training_flops(config: EncoderConfig, batch: Batch[np.ndarray]) -> float:
    """Of the layers and the masked tokens' logits: two for each multiplication forward, and four backward."""
    size, lengths = config.hidden_size, np.array(batch.lengths, dtype=float)
    layer = lengths.sum() * (4 * size**2 + 2 * size * config.intermediate_size) + 2 * size * (lengths**2).sum()
    return 6 * (config.layers * layer + len(batch.masked_ids) * config.embedding_size * (size + config.vocabulary_size))


class Throughput(Callback):
    """Between one logged step and the next, so the loader's waits count. It is this device's share."""

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        dtype = torch.bfloat16 if "bf16" in trainer.precision else torch.float32
        self._peak = get_available_flops(pl_module.device, dtype) if pl_module.device.type == "cuda" else None
        self._restart()

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._restart()

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Share, batch_idx: int
    ) -> None:
        assert isinstance(pl_module, NetworkModule)
        self._tokens += sum(len(piece.token_ids) for piece in batch.batches)
        self._flops += sum(training_flops(pl_module.blueprint.encoder, piece) for piece in batch.batches)
        if pl_module.logs_this_step:
            if pl_module.device.type == "cuda":
                torch.cuda.synchronize(pl_module.device)
            seconds = time.perf_counter() - self._since
            figures = {"tokens_per_second": self._tokens / seconds, "flops_per_second": self._flops / seconds}
            figures |= {"share_of_peak_flops": self._flops / seconds / self._peak} if self._peak else {}
            for name, figure in figures.items():
                pl_module.log(f"train/{name}", figure, batch_size=1)
            self._restart()

    def _restart(self) -> None:
        self._since, self._tokens, self._flops = time.perf_counter(), 0, 0.0
