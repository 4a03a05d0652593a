"""One softmax over a table's cells and two ways of having no answer, from token states and surface features."""

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from koreapas.encoding.batch import Batch
from koreapas.encoding.features import COLUMN_ENDS, FEATURE_COUNT, TABLE_ENDS
from koreapas.nn.head import Head
from koreapas.nn.segments import segment_log_softmax, segment_logsumexp

WIDTH = 128
SUMMARY = 32  # token states are narrowed to this, so that a small sample does not drown the features in them


def _mean(values: Tensor, index: Tensor, count: int) -> Tensor:
    """Of vectors. A group with none, such as a cell outside the snapshot, gets zeros."""
    sizes = values.new_zeros(count).index_add(0, index, values.new_ones(len(index)))
    return values.new_zeros(count, values.shape[1]).index_add(0, index, values) / sizes.clamp(min=1)[:, None]


def _max(values: Tensor, index: Tensor, count: int) -> Tensor:
    spread = index[:, None].expand_as(values)
    return values.new_zeros(count, values.shape[1]).scatter_reduce(0, spread, values, "amax", include_self=False)


def _mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.GELU(), nn.Dropout(0.1), nn.Linear(WIDTH, outputs))


class SurfaceHead(Head):
    def __init__(self, hidden_size: int, superlatives: bool) -> None:
        super().__init__()
        self.narrow = nn.Linear(hidden_size, SUMMARY)
        self.cell = _mlp(FEATURE_COUNT + 4 * SUMMARY, WIDTH)
        self.context = _mlp(4 * WIDTH, WIDTH)
        self.score = nn.Linear(WIDTH + FEATURE_COUNT, 1)
        self.missing = _mlp(2 * WIDTH, 2)
        self.ordering = Ordering() if superlatives else None

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        with torch.autocast(hidden.device.type, enabled=False):
            return self._forward(self.narrow(hidden.float()), batch.features.float(), batch)

    def _forward(self, tokens: Tensor, features: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        row, column, example = batch.row_of_cell, batch.column_of_cell, batch.example_of_cell
        rows, columns, read = len(batch.example_of_row), len(batch.example_of_column), tokens[batch.cell_tokens]
        states = [
            _mean(read, batch.cell_of_token, len(row)),
            _mean(read, column[batch.cell_of_token], columns)[column],
            _mean(tokens[batch.header_tokens], batch.column_of_header_token, columns)[column],
            tokens[batch.first_tokens][example],
        ]
        cells = self.cell(torch.cat([features, *states], dim=1))
        # Each cell then sees its row, its column and the whole table.
        around = [
            _max(cells, row, rows)[row],
            _mean(cells, column, columns)[column],
            _max(cells, example, batch.examples)[example],
        ]
        cells = cells + self.context(torch.cat([cells, *around], dim=1))
        tables = torch.cat([_max(cells, example, batch.examples), _mean(cells, example, batch.examples)], dim=1)

        logits = self.score(torch.cat([cells, features], dim=1)).squeeze(1)
        if self.ordering is not None:
            logits = logits + self.ordering(_mean(cells, column, columns), tables, features, batch)[row]
        # Set against all the cells together, so that "no answer" means the same for any size of table.
        missing = self.missing(tables) + segment_logsumexp(logits, example, batch.examples)[:, None]
        return {"cells": logits, "missing": missing}

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        cells, numbers = outputs["cells"], torch.arange(batch.examples, device=outputs["cells"].device)
        logits = torch.cat([cells, outputs["missing"].flatten()])
        log_p = segment_log_softmax(
            logits, torch.cat([batch.example_of_cell, numbers.repeat_interleave(2)]), batch.examples
        )
        return -log_p[torch.cat([batch.answer_cells, len(cells) + batch.missing])].sum()


class Ordering(nn.Module):
    """A superlative is a choice of the column to order by, a direction and a filter; the ranks give the row.

    The choice is never labelled. It is learnt from which choices lead to the answer's row.
    """

    def __init__(self) -> None:
        super().__init__()
        self.by_column = _mlp(3 * WIDTH, 4)
        self.by_table = _mlp(2 * WIDTH, 4 + 1)  # the table's own order, and how much any of this matters

    def forward(self, columns: Tensor, tables: Tensor, features: Tensor, batch: Batch[Tensor]) -> Tensor:
        """(rows,) what to add to each row's cells."""
        owner, rows = batch.example_of_column, len(batch.example_of_row)
        by_table = self.by_table(tables)
        is_ordered = _max(features[:, COLUMN_ENDS], batch.column_of_cell, len(owner)) > 0
        by_column = self.by_column(torch.cat([columns, tables[owner]], dim=1)).masked_fill(~is_ordered, -1e4)
        owners = torch.cat([owner, torch.arange(batch.examples, device=owner.device)]).repeat_interleave(4)
        choice = segment_log_softmax(torch.cat([by_column, by_table[:, :4]]).flatten(), owners, batch.examples).exp()
        of_column, of_table = choice.view(-1, 4).split([len(owner), batch.examples])

        picked = (features[:, COLUMN_ENDS] * of_column[batch.column_of_cell]).sum(dim=1)
        pointer = picked.new_zeros(rows).index_add(0, batch.row_of_cell, picked)
        pointer = pointer + (
            _max(features[:, TABLE_ENDS], batch.row_of_cell, rows) * of_table[batch.example_of_row]
        ).sum(dim=1)
        return softplus(by_table[:, 4])[batch.example_of_row] * torch.log(pointer + 0.01)
