"""Spans by their start and end: as the whole answer, or within the cell that another head chooses."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from koreapas.encoding.batch import Batch
from koreapas.nn.head import WIDTH, Head, TokenScorer, mlp
from koreapas.nn.segments import segment_log_softmax, segment_max, segment_mean

NARROW = 64


class SpanHead(Head):
    """The way that Ko-TaBERT is fine-tuned. On our encoder it is not their model."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.scorer = TokenScorer(hidden_size, 2)

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        starts, ends = self.scorer(hidden)[batch.cell_tokens].unbind(1)
        return {"starts": starts, "ends": ends}

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        """The mean cross-entropy of the answer's first and last token, among the body's tokens."""
        return _span_loss(outputs, batch, batch.example_of_cell[batch.cell_of_token], batch.examples)


class PartHead(Head):
    """Beside a head that chooses the cell. Most answers are whole cells, so it is told where cells start and end."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.narrow, self.question = nn.Linear(hidden_size, NARROW), nn.Linear(hidden_size, WIDTH)
        self.token = mlp(4 * NARROW + 2, WIDTH)
        self.scorer = mlp(3 * WIDTH, 2)
        self.whole = nn.Linear(WIDTH, 2)

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        with torch.autocast(hidden.device.type, enabled=False):
            hidden, cell = hidden.float(), batch.cell_of_token
            places = torch.arange(hidden.shape[0], device=hidden.device)
            owner = (places[:, None] >= batch.first_tokens).sum(dim=1) - 1
            is_text = batch.channels[:, :1] == 0
            asked = segment_max(self.question(hidden).relu() * is_text, owner, batch.examples)[
                batch.example_of_cell[cell]
            ]

            tokens, beside = self.narrow(hidden[batch.cell_tokens]), pad(cell, (1, 1), value=-1)
            edges = torch.stack([beside[:-2] != cell, beside[2:] != cell], dim=1)
            padded, means = pad(tokens, (0, 0, 1, 1)), segment_mean(tokens, cell, batch.example_of_cell.shape[0])
            around = [padded[:-2] * ~edges[:, :1], padded[2:] * ~edges[:, 1:], means[cell], edges.float()]
            states = self.token(torch.cat([tokens, *around], dim=1))
            logits = self.scorer(torch.cat([states, asked, states * asked], dim=1)) + edges * (2 + self.whole(asked))
        return {"starts": logits[:, 0], "ends": logits[:, 1]}

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        return _span_loss(outputs, batch, batch.cell_of_token, len(batch.example_of_cell))


def _span_loss(outputs: dict[str, Tensor], batch: Batch[Tensor], rivals: Tensor, groups: int) -> Tensor:
    """`rivals` gives each token's group, within which it competes."""
    cell, cells = batch.cell_of_token, len(batch.example_of_cell)
    tokens = torch.arange(len(cell), device=cell.device)
    if "answer_spans" in batch.extras:
        in_order = cell.argsort(stable=True)  # a long cell continues in later windows
        before = torch.searchsorted(cell[in_order], batch.answer_cells)
        first, last = in_order[before[:, None] + batch.extras["answer_spans"]].unbind(1)
    else:
        first = -segment_max(-tokens, cell, cells)[batch.answer_cells]
        last = segment_max(tokens, cell, cells)[batch.answer_cells]
    starts, ends = (segment_log_softmax(outputs[name], rivals, groups) for name in ("starts", "ends"))
    return -(starts[first] + ends[last]).sum() / 2
