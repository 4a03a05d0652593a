"""Spans by their start and end: as the whole answer, or within the cell that another head chooses."""

import torch
from torch import Tensor

from koreapas.encoding.batch import Batch
from koreapas.nn.head import Head, TokenScorer
from koreapas.nn.segments import segment_log_softmax, segment_max


class SpanHead(Head):
    """Alone, it is the way that Ko-TaBERT is fine-tuned. On our encoder it is not their model."""

    def __init__(self, hidden_size: int, within_cell: bool = False) -> None:
        super().__init__()
        self.scorer = TokenScorer(hidden_size, 2)
        self.within_cell = within_cell

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        starts, ends = self.scorer(hidden)[batch.cell_tokens].unbind(1)
        return {"starts": starts, "ends": ends}

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        """The mean cross-entropy of the answer's first and last token, among those of its cell or of the body."""
        cell, cells = batch.cell_of_token, len(batch.example_of_cell)
        tokens = torch.arange(len(cell), device=cell.device)
        if "answer_spans" in batch.extras:
            in_order = cell.argsort(stable=True)  # a long cell continues in later windows
            before = torch.searchsorted(cell[in_order], batch.answer_cells)
            first, last = in_order[before[:, None] + batch.extras["answer_spans"]].unbind(1)
        else:
            first = -segment_max(-tokens, cell, cells)[batch.answer_cells]
            last = segment_max(tokens, cell, cells)[batch.answer_cells]
        rivals = (cell, cells) if self.within_cell else (batch.example_of_cell[cell], batch.examples)
        starts, ends = (segment_log_softmax(outputs[name], *rivals) for name in ("starts", "ends"))
        return -(starts[first] + ends[last]).sum() / 2
