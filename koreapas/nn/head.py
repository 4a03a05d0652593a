"""What every head offers to the training loop."""

import torch
from torch import Tensor, nn

from koreapas.encoding.batch import Batch

WIDTH = 128  # of the heads that read features


class Head(nn.Module):
    """forward(hidden, batch) gives named outputs, and `loss` sums over the batch's `loss_terms`.

    A sum, not a mean, lets the training loop divide by the terms of the global batch on any hardware.
    """

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        raise NotImplementedError

    def loss_terms(self, batch: Batch) -> int:
        return batch.examples


class TokenScorer(nn.Linear):
    """A linear layer that stays in fp32: sums over many cells would magnify bf16's rounding."""

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=0.002)
        nn.init.zeros_(self.bias)

    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast(input.device.type, enabled=False):
            scores = super().forward(input.float())
        return scores.squeeze(-1) if self.out_features == 1 else scores  # ONNX squeezes no other size


def mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.GELU(), nn.Dropout(0.1), nn.Linear(WIDTH, outputs))


def indicator(indices: Tensor, like: Tensor) -> Tensor:
    return torch.zeros_like(like).index_fill(0, indices, 1.0)
