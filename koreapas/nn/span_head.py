"""Span extraction by start and end, the way Ko-TaBERT is fine-tuned. On our encoder it is not their model."""

import torch
from torch import Tensor

from koreapas.encoding.batch import Batch
from koreapas.nn.head import Head, TokenScorer
from koreapas.nn.segments import segment_log_softmax, segment_max


class SpanHead(Head):
    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.scorer = TokenScorer(hidden_size, 2)

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        starts, ends = self.scorer(hidden)[batch.cell_tokens].unbind(1)
        return {"starts": starts, "ends": ends}

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        """The mean cross-entropy of the answer cell's first and last token, among the body's tokens."""
        example, cells = batch.example_of_cell[batch.cell_of_token], len(batch.example_of_cell)
        tokens = torch.arange(len(example), device=example.device)
        first = -segment_max(-tokens, batch.cell_of_token, cells)[batch.answer_cells]
        last = segment_max(tokens, batch.cell_of_token, cells)[batch.answer_cells]
        starts, ends = (segment_log_softmax(outputs[name], example, batch.examples) for name in ("starts", "ends"))
        return -(starts[first] + ends[last]).sum() / 2
