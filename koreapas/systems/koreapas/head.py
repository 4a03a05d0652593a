"""Multi-granularity fine-tuning: cells, rows and columns from one logit a token (equations 4 to 9)."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from koreapas.encoding.batch import Batch
from koreapas.nn.head import Head, TokenScorer, indicator
from koreapas.nn.mlm_head import MaskedTokenHead
from koreapas.nn.network import Network
from koreapas.nn.segments import segment_log_softmax, segment_logsumexp, segment_mean, segment_sum
from koreapas.nn.span_head import SpanHead
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.networks import new_encoder, part_head

_LOG_ZERO = -1e30  # finite, so that a softmax of one item has gradients and no NaN


class GranularityHead(Head):
    def __init__(self, hidden_size: int, losses: Sequence[str]) -> None:
        super().__init__()
        self.scorer = TokenScorer(hidden_size, 1)
        self.losses = losses

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        """A cell is the mean of its tokens; a row or a column is the sum of its cells."""
        tokens = self.scorer(hidden)[batch.cell_tokens]
        cells = segment_mean(tokens, batch.cell_of_token, batch.example_of_cell.shape[0])
        return {
            "cells": cells,
            "rows": segment_sum(cells, batch.row_of_cell, batch.example_of_row.shape[0]),
            "columns": segment_sum(cells, batch.column_of_cell, batch.example_of_column.shape[0]),
        }

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        answers, count = batch.answer_cells, batch.examples
        cells, rows, columns = outputs["cells"], outputs["rows"], outputs["columns"]
        by_cell = binary_cross_entropy_with_logits(cells, indicator(answers, cells), reduction="none")
        terms = {
            "cell": segment_mean(by_cell, batch.example_of_cell, count),
            "row": _choice_loss(rows, batch.row_of_cell[answers], batch.example_of_row, count),
            "column": _choice_loss(columns, batch.column_of_cell[answers], batch.example_of_column, count),
        }
        return torch.stack([terms[name] for name in self.losses]).sum()


def _choice_loss(logits: Tensor, answers: Tensor, example: Tensor, count: int) -> Tensor:
    """Equations 7 and 8: the mean binary cross-entropy of each softmax probability with its indicator."""
    log_p = segment_log_softmax(logits, example, count)
    # For the leader 1 - p may round to 0, so it is summed from the others.
    leads = log_p > math.log(0.6)
    others = log_p.masked_fill(leads, _LOG_ZERO)
    log_not_p = torch.where(leads, segment_logsumexp(others, example, count)[example], torch.log1p(-others.exp()))
    return segment_mean(-torch.where(indicator(answers, logits) > 0, log_p, log_not_p), example, count)


def build(blueprint: Blueprint) -> Network:
    encoder, head = new_encoder(blueprint), GranularityHead(blueprint.encoder.hidden_size, blueprint.head.losses)
    return Network(encoder, head, spans=part_head(blueprint))


def build_pretraining(blueprint: Blueprint) -> Network:
    encoder = new_encoder(blueprint)
    return Network(encoder, MaskedTokenHead(blueprint.encoder, encoder.embeddings.words))


def build_span(blueprint: Blueprint) -> Network:
    return Network(new_encoder(blueprint), SpanHead(blueprint.encoder.hidden_size))
