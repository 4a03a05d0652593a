"""Table pretraining by masked language modelling."""

import numpy as np
import torch

from datamodules.loading import Share
from koreapas.nn.mlm_head import MaskedTokenHead
from lightning_modules.base import NetworkModule


class PretrainingModule(NetworkModule):
    heads = ("mlm",)
    monitor, monitor_mode = "validation/loss", "min"
    _totals: dict[int, np.ndarray]  # for each example: its loss, tokens restored and tokens masked

    @property
    def head(self) -> MaskedTokenHead:
        assert isinstance(self.network.head, MaskedTokenHead)
        return self.network.head

    def setup(self, stage: str) -> None:
        if stage == "fit" and not self.head.bias.any():  # the backbone brought no head
            self.head.start_from_frequencies(torch.from_numpy(self.trainer.datamodule.token_counts()))  # type: ignore[attr-defined]

    def on_validation_epoch_start(self) -> None:
        self._totals = {}

    def validation_step(self, share: Share) -> None:
        totals: list[np.ndarray] = []
        for piece in share.batches:
            batch = self.network.to_device(piece)
            outputs = self.network(batch)
            losses = self.head.token_losses(outputs, batch).float().cpu().numpy()
            restored = (outputs["vocabulary"].argmax(dim=1) == batch.masked_ids).cpu().numpy()
            owner = np.searchsorted(piece.offsets, piece.masked_tokens, side="right") - 1
            totals.extend(np.stack([np.bincount(owner, part, piece.examples) for part in (losses, restored, None)], 1))
        self._totals.update(zip(share.indices, totals, strict=True))

    def on_validation_epoch_end(self) -> None:
        totals = self.gather(self._totals)
        loss, restored, masked = np.sum([*totals.values()], axis=0).tolist()
        masked = max(masked, 1)
        self.report("validation", {"count": len(totals), "loss": loss / masked, "accuracy": 100 * restored / masked})
