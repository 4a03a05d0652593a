"""The shared encoder with one head on top."""

from collections.abc import Callable, Mapping

import numpy as np
import torch
from torch import Tensor, nn

from koreapas.encoding.batch import Batch
from koreapas.encoding.settings import EncodingSettings
from koreapas.nn.columns_head import ColumnsHead
from koreapas.nn.config import EncoderConfig, HeadConfig
from koreapas.nn.encoder import Encoder
from koreapas.nn.granularity_head import GranularityHead
from koreapas.nn.head import Head
from koreapas.nn.mlm_head import MaskedTokenHead
from koreapas.nn.multihop_head import MultihopHead
from koreapas.nn.program_head import ProgramHead
from koreapas.nn.span_head import PartHead, SpanHead
from koreapas.nn.surface_head import SurfaceHead
from koreapas.nn.tabert_head import TabertHead
from koreapas.nn.tapas_head import TapasHead
from koreapas.nn.tapas_qa_head import TapasQAHead
from koreapas.nn.vertical import Vertical

_PLAIN = EncodingSettings()


class Network(nn.Module):
    def __init__(
        self, encoder: EncoderConfig, channels: Mapping[str, int], head: HeadConfig, encoding: EncodingSettings = _PLAIN
    ) -> None:
        super().__init__()
        self.encoder = Encoder(encoder, channels)
        self.vertical = Vertical(encoder) if encoding.layout == "rows" else None
        heads: dict[str, Callable[[], Head]] = {
            "granularity": lambda: GranularityHead(encoder.hidden_size, head.losses),
            "tapas": lambda: TapasHead(encoder.hidden_size),
            "span": lambda: SpanHead(encoder.hidden_size),
            "surface": lambda: SurfaceHead(encoder.hidden_size, encoding.programs),
            "ordered_surface": lambda: SurfaceHead(encoder.hidden_size, encoding.programs, orders=True),
            "program": lambda: ProgramHead(encoder.hidden_size),
            "tapas_qa": lambda: TapasQAHead(encoder.hidden_size, head.tapas),
            "tabert": lambda: TabertHead(encoder, self.encoder.embeddings.words),
            "columns": lambda: ColumnsHead(encoder.hidden_size, head, encoding.character_ngrams),
            "multihop": lambda: MultihopHead(encoder.hidden_size, head),
            "mlm": lambda: MaskedTokenHead(encoder, self.encoder.embeddings.words),
        }
        self.head = heads[head.kind]()
        self.spans = PartHead(encoder.hidden_size) if head.spans and head.kind != "span" else None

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
