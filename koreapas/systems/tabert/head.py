"""TaBERT's pretraining: masked words, masked column prediction, and cell value recovery."""

import torch
from torch import Tensor, nn

from koreapas.encoding.batch import Batch
from koreapas.nn.config import EncoderConfig
from koreapas.nn.mlm_head import MaskedTokenHead
from koreapas.nn.network import Network
from koreapas.nn.segments import segment_mean
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.koreapas.head import GranularityHead
from koreapas.systems.networks import new_encoder
from koreapas.systems.tabert.vertical import Vertical


class TabertHead(MaskedTokenHead):
    def __init__(self, config: EncoderConfig, words: nn.Embedding) -> None:
        super().__init__(config, words)
        size = config.hidden_size
        self.value_positions = nn.Embedding(config.max_positions, size)
        self.recover = nn.Sequential(nn.Linear(2 * size, size), nn.GELU(), nn.LayerNorm(size))

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        if "masked_columns" not in batch.extras:  # only its vectors are wanted
            return {}
        extras = batch.extras
        cells = segment_mean(hidden[batch.cell_tokens], batch.cell_of_token, len(batch.example_of_cell))
        columns = segment_mean(cells, batch.column_of_cell, len(batch.example_of_column))
        values = torch.cat([cells[extras["recovered_cells"]], self.value_positions(extras["value_positions"])], dim=1)
        # A column's one vector must give every token of its name and type: a bag of labels, in no order.
        states = [hidden[batch.masked_tokens], columns[extras["masked_columns"]], self.recover(values)]
        return {"vocabulary": self.vocabulary_logits(torch.cat(states))}

    def targets(self, batch: Batch) -> dict[str, tuple[Tensor, Tensor]]:
        names = {"column": "column_ids", "value": "value_ids"}
        return super().targets(batch) | {key: (batch.extras[name], batch.owners[name]) for key, name in names.items()}


def build(blueprint: Blueprint) -> Network:
    encoder, vertical = new_encoder(blueprint), Vertical(blueprint.encoder)
    return Network(encoder, GranularityHead(blueprint.encoder.hidden_size, blueprint.head.losses), vertical)


def build_pretraining(blueprint: Blueprint) -> Network:
    encoder, vertical = new_encoder(blueprint), Vertical(blueprint.encoder)
    return Network(encoder, TabertHead(blueprint.encoder, encoder.embeddings.words), vertical)
