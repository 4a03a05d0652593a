"""TAPAS's own cell selection: choose a column, then cells within it."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from koreapas.encoding.batch import Batch
from koreapas.nn.head import Head, TokenScorer, indicator
from koreapas.nn.network import Network
from koreapas.nn.segments import segment_log_softmax, segment_mean
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.networks import new_encoder, part_head


class TapasHead(Head):
    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.cell_scorer = TokenScorer(hidden_size, 1)
        self.column_scorer = TokenScorer(hidden_size, 1)

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        """A column has a linear layer of its own, and is the mean of its cells. TAPAS counts the header as one."""
        cells, headers = _pool(self.cell_scorer(hidden), batch)
        return {
            "cells": cells,
            "headers": headers,
            "columns": column_mean(*_pool(self.column_scorer(hidden), batch), batch),
        }

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        """The answer column's cross-entropy, plus the mean binary one of that column's cells alone."""
        cells = outputs["cells"]
        by_cell = binary_cross_entropy_with_logits(cells, indicator(batch.answer_cells, cells), reduction="none")
        within_column = column_mean(by_cell, softplus(outputs["headers"]), batch)  # a header is never the answer
        log_p = segment_log_softmax(outputs["columns"], batch.example_of_column, batch.examples)
        return (within_column - log_p)[batch.column_of_cell[batch.answer_cells]].sum()


def _pool(tokens: Tensor, batch: Batch[Tensor]) -> tuple[Tensor, Tensor]:
    """The mean for each body cell, and for each header."""
    return (
        segment_mean(tokens[batch.cell_tokens], batch.cell_of_token, batch.example_of_cell.shape[0]),
        segment_mean(tokens[batch.header_tokens], batch.column_of_header_token, batch.example_of_column.shape[0]),
    )


def column_mean(cells: Tensor, headers: Tensor, batch: Batch[Tensor]) -> Tensor:
    columns = torch.arange(headers.shape[0], device=headers.device)
    return segment_mean(torch.cat([cells, headers]), torch.cat([batch.column_of_cell, columns]), headers.shape[0])


def build(blueprint: Blueprint) -> Network:
    return Network(new_encoder(blueprint), TapasHead(blueprint.encoder.hidden_size), spans=part_head(blueprint))
