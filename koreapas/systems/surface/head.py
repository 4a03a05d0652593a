"""One softmax over a table's cells and two ways of having no answer, from states and features."""

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from koreapas.encoding.batch import Batch
from koreapas.nn.head import WIDTH, Head, mlp
from koreapas.nn.network import Network
from koreapas.nn.segments import segment_log_softmax, segment_logsumexp, segment_max, segment_mean, segment_sum
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.networks import new_encoder, part_head
from koreapas.systems.surface.features import COLUMN_ENDS, TABLE_ENDS
from koreapas.systems.surface.layout import SurfaceSettings

SUMMARY = 32  # token states are narrowed to this, so that a small sample does not drown the features in them


class SurfaceHead(Head):
    def __init__(self, hidden_size: int, settings: SurfaceSettings) -> None:
        super().__init__()
        features = len(settings.features)
        self.narrow = nn.Linear(hidden_size, SUMMARY)
        self.cell = mlp(features + 4 * SUMMARY, WIDTH)
        self.context = mlp(4 * WIDTH, WIDTH)
        self.score = nn.Linear(WIDTH + features, 1)
        self.missing = mlp(2 * WIDTH, 2)
        self.ordering: Ordering | None = None

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        with torch.autocast(hidden.device.type, enabled=False):
            return self.read(hidden.float(), batch)[0]

    def read(self, hidden: Tensor, batch: Batch[Tensor]) -> tuple[dict[str, Tensor], Tensor, Tensor]:
        """The outputs, a vector of each table, and the logit of all its cells together."""
        tokens, features = self.narrow(hidden), batch.features.float()
        row, column, example = batch.row_of_cell, batch.column_of_cell, batch.example_of_cell
        rows, columns, read = batch.example_of_row.shape[0], batch.example_of_column.shape[0], tokens[batch.cell_tokens]
        states = [
            segment_mean(read, batch.cell_of_token, row.shape[0]),
            segment_mean(read, column[batch.cell_of_token], columns)[column],
            segment_mean(tokens[batch.header_tokens], batch.column_of_header_token, columns)[column],
            tokens[batch.first_tokens][example],
        ]
        cells = self.cell(torch.cat([features, *states], dim=1))
        # Each cell then sees its row, its column and the whole table.
        around = [
            segment_max(cells, row, rows)[row],
            segment_mean(cells, column, columns)[column],
            segment_max(cells, example, batch.examples)[example],
        ]
        cells = cells + self.context(torch.cat([cells, *around], dim=1))
        tables = torch.cat(
            [segment_max(cells, example, batch.examples), segment_mean(cells, example, batch.examples)], dim=1
        )

        logits = self.score(torch.cat([cells, features], dim=1)).squeeze(1)
        if self.ordering is not None:
            logits = logits + self.ordering(segment_mean(cells, column, columns), tables, features, batch)[row]
        # Set against all the cells together, so that "no answer" means the same for any size of table.
        any_cell = segment_logsumexp(logits, example, batch.examples)[:, None]
        return {"cells": logits, "missing": self.missing(tables) + any_cell}, tables, any_cell

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        cells, numbers = outputs["cells"], torch.arange(batch.examples, device=outputs["cells"].device)
        logits, owners = [cells, outputs["missing"].flatten()], [batch.example_of_cell, numbers.repeat_interleave(2)]
        right = [batch.answer_cells, len(cells) + batch.missing]
        owner, is_right = torch.cat(owners), torch.cat(right)
        log_p = segment_log_softmax(torch.cat(logits), owner, batch.examples)
        return -segment_logsumexp(log_p[is_right], owner[is_right], batch.examples).sum()


class Ordering(nn.Module):
    """A superlative is a choice of the column to order by, a direction and a filter; the ranks give the row.

    The choice is never labelled. It is learnt from which choices lead to the answer's row.
    """

    def __init__(self) -> None:
        super().__init__()
        self.by_column = mlp(3 * WIDTH, 4)
        self.by_table = mlp(2 * WIDTH, 4 + 1)  # the table's own order, and how much any of this matters

    def forward(self, columns: Tensor, tables: Tensor, features: Tensor, batch: Batch[Tensor]) -> Tensor:
        """(rows,) what to add to each row's cells."""
        owner, rows = batch.example_of_column, batch.example_of_row.shape[0]
        by_table = self.by_table(tables)
        is_ordered = segment_max(features[:, COLUMN_ENDS], batch.column_of_cell, owner.shape[0]) > 0
        by_column = self.by_column(torch.cat([columns, tables[owner]], dim=1)).masked_fill(~is_ordered, -1e4)
        owners = torch.cat([owner, torch.arange(batch.examples, device=owner.device)]).repeat_interleave(4)
        choice = segment_log_softmax(torch.cat([by_column, by_table[:, :4]]).flatten(), owners, batch.examples).exp()
        of_column, of_table = choice.view(-1, 4).split([owner.shape[0], batch.examples])

        picked = (features[:, COLUMN_ENDS] * of_column[batch.column_of_cell]).sum(dim=1)
        pointer = segment_sum(picked, batch.row_of_cell, rows)
        pointer = pointer + (
            segment_max(features[:, TABLE_ENDS], batch.row_of_cell, rows) * of_table[batch.example_of_row]
        ).sum(dim=1)
        return softplus(by_table[:, 4])[batch.example_of_row] * torch.log(pointer + 0.01)


def build(blueprint: Blueprint) -> Network:
    encoder, head = new_encoder(blueprint), SurfaceHead(blueprint.encoder.hidden_size, blueprint.layout.settings)
    return Network(encoder, head, spans=part_head(blueprint))


def build_ordered(blueprint: Blueprint) -> Network:
    network = build(blueprint)
    network.head.ordering = Ordering()
    return network
