"""The shared encoder with one head on top."""

from collections.abc import Callable, Mapping

import numpy as np
import torch
from torch import Tensor, nn

from koreapas.encoding.batch import Batch
from koreapas.nn.config import EncoderConfig, HeadConfig
from koreapas.nn.encoder import Encoder
from koreapas.nn.granularity_head import GranularityHead
from koreapas.nn.head import Head
from koreapas.nn.mlm_head import MaskedTokenHead
from koreapas.nn.span_head import SpanHead
from koreapas.nn.surface_head import SurfaceHead
from koreapas.nn.tapas_head import TapasHead


class Network(nn.Module):
    def __init__(self, encoder: EncoderConfig, channels: Mapping[str, int], head: HeadConfig) -> None:
        super().__init__()
        self.encoder = Encoder(encoder, channels)
        heads: dict[str, Callable[[], Head]] = {
            "granularity": lambda: GranularityHead(encoder.hidden_size, head.losses),
            "tapas": lambda: TapasHead(encoder.hidden_size),
            "span": lambda: SpanHead(encoder.hidden_size),
            "surface": lambda: SurfaceHead(encoder.hidden_size, head.superlatives),
            "mlm": lambda: MaskedTokenHead(encoder, self.encoder.embeddings.words),
        }
        self.head = heads[head.kind]()

    def forward(self, batch: Batch[Tensor]) -> dict[str, Tensor]:
        return self.head(self.encoder(batch), batch)

    def to_device(self, batch: Batch[np.ndarray]) -> Batch[Tensor]:
        device = self.encoder.embeddings.norm.weight.device
        return batch.convert(lambda array: torch.from_numpy(array).to(device, non_blocking=True))

    @torch.no_grad()
    def predict(self, batch: Batch[np.ndarray]) -> dict[str, np.ndarray]:
        return {name: output.float().cpu().numpy() for name, output in self(self.to_device(batch)).items()}
