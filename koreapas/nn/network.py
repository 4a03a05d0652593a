"""The shared encoder with one head on top."""

import numpy as np
import torch
from torch import Tensor, nn

from koreapas.encoding.batch import Batch
from koreapas.nn.encoder import Encoder
from koreapas.nn.head import Head

Weights = dict[str, Tensor]


class Network(nn.Module):
    def __init__(
        self, encoder: Encoder, head: Head, vertical: nn.Module | None = None, spans: Head | None = None
    ) -> None:
        """`vertical` gives the head other states, and some vectors of its own. `spans` is a second head."""
        super().__init__()
        self.encoder, self.vertical, self.head, self.spans = encoder, vertical, head, spans

    def forward(self, batch: Batch[Tensor]) -> dict[str, Tensor]:
        return self.read_out(self.encoder(batch), batch)

    def read_out(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        vectors = {}
        if self.vertical:
            hidden, vectors["aligned"] = self.vertical(hidden, batch)
        return vectors | self.head(hidden, batch) | (self.spans(hidden, batch) if self.spans else {})

    def loss(self, batch: Batch[Tensor]) -> Tensor:
        outputs = self(batch)
        return self.head.loss(outputs, batch) + (self.spans.loss(outputs, batch) if self.spans else 0)

    def to_device(self, batch: Batch[np.ndarray]) -> Batch[Tensor]:
        device = self.encoder.embeddings.norm.weight.device
        tensors = batch.convert(torch.from_numpy)
        if device.type == "cuda":  # a copy from pageable memory would wait for the device
            tensors = tensors.convert(Tensor.pin_memory)
        return tensors.convert(lambda tensor: tensor.to(device, non_blocking=True))

    @torch.no_grad()
    def predict(self, batch: Batch[np.ndarray]) -> dict[str, np.ndarray]:
        return {name: output.float().cpu().numpy() for name, output in self(self.to_device(batch)).items()}
