"""Table pretraining by masked language modelling, alone or with TaBERT's objectives."""

import numpy as np
import torch

from datamodules.loading import Share
from koreapas.nn.mlm_head import MaskedTokenHead
from koreapas.systems.system import System
from lightning_modules.base import NetworkModule


class PretrainingModule(NetworkModule):
    monitor, monitor_mode = "validation/loss", "min"
    _objectives: list[str]
    _totals: dict[int, np.ndarray]  # for each example: by objective, its loss, tokens restored and tokens masked

    @staticmethod
    def trains(system: System) -> bool:
        return system.pretraining is not None

    @property
    def head(self) -> MaskedTokenHead:
        assert isinstance(self.network.head, MaskedTokenHead)
        return self.network.head

    def setup(self, stage: str) -> None:
        if stage == "fit" and not self.head.bias.any():  # the backbone brought no head
            self.head.start_from_frequencies(torch.from_numpy(self.trainer.datamodule.token_counts()))  # type: ignore[attr-defined]

    def on_validation_epoch_start(self) -> None:
        self._totals, self._objectives = {}, []

    def validation_step(self, share: Share) -> None:
        totals: list[np.ndarray] = []
        for piece in share.batches:
            batch = self.network.to_device(piece)
            outputs = self.network(batch)
            losses = self.head.token_losses(outputs, batch).float().cpu().numpy()
            restored = (outputs["vocabulary"].argmax(dim=1) == self.head.wanted(batch)).cpu().numpy()
            sums, start = [], 0
            self._objectives = list(targets := self.head.targets(piece))
            for _, owner in targets.values():
                part, start = slice(start, start + len(owner)), start + len(owner)
                sums.append([np.bincount(owner, one, piece.examples) for one in (losses[part], restored[part], None)])
            totals.extend(np.array(sums).transpose(2, 0, 1))
        self._totals.update(zip(share.indices, totals, strict=True))

    def on_validation_epoch_end(self) -> None:
        totals = self.gather(self._totals)
        by_objective = np.sum([*totals.values()], axis=0)
        loss, restored, masked = by_objective.sum(axis=0).tolist()
        metrics = {"count": len(totals), "loss": loss / max(masked, 1), "accuracy": 100 * restored / max(masked, 1)}
        for name, (loss, _, masked) in zip(self._objectives, by_objective.tolist()) if len(by_objective) > 1 else ():
            metrics[f"{name}_loss"] = loss / max(masked, 1)
        self.report("validation", metrics)
