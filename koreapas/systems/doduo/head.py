"""DODUO's heads: a type for each column's [CLS], and a relation for each pair of them."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from koreapas.encoding.batch import Batch
from koreapas.nn.head import Head
from koreapas.nn.network import Network
from koreapas.nn.segments import segment_mean, segment_sum
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.doduo.layout import NGRAM_BUCKETS
from koreapas.systems.doduo.spec import LabelSettings
from koreapas.systems.networks import new_encoder

NGRAM_WIDTH = 128
NGRAM_GAIN = 4  # their weights are small and many, and would otherwise learn too slowly to matter


class ColumnsHead(Head):
    def __init__(self, hidden_size: int, config: LabelSettings, ngrams: bool) -> None:
        super().__init__()
        self.multi_label, self.pools = config.multi_label, config.pool_columns
        self.ngrams = nn.Embedding(NGRAM_BUCKETS, NGRAM_WIDTH) if ngrams else None
        if self.ngrams:
            nn.init.normal_(self.ngrams.weight, std=0.01)
        width, self.dropout = hidden_size + NGRAM_WIDTH * ngrams, nn.Dropout(0.2)
        self.tasks = nn.ModuleDict()
        for name, labels, inputs in (("types", config.types, width), ("relations", config.relations, 2 * width)):
            if labels:
                self.tasks[name] = nn.Sequential(
                    nn.Linear(inputs, hidden_size), nn.Tanh(), nn.Linear(hidden_size, len(labels))
                )
                if self.multi_label:  # most labels are absent
                    nn.init.constant_(self.tasks[name].get_parameter("2.bias"), -4)

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        extras, count = batch.extras, batch.example_of_column.shape[0]
        means = segment_mean(hidden[batch.cell_tokens], batch.cell_of_token, count)
        if self.ngrams:
            grams = self.ngrams(extras["ngrams"]) * extras["ngram_weights"][:, None]
            characters = NGRAM_GAIN * segment_sum(grams, extras["ngram_columns"], count)

        def vectors(columns: Tensor, marks: Tensor) -> Tensor:
            states = hidden[marks] + means[columns] if self.pools else hidden[marks]
            return torch.cat([states, characters[columns]], dim=-1) if self.ngrams else states

        inputs = {
            "types": vectors(extras["types"], extras["type_tokens"]),
            "relations": vectors(extras["relations"], extras["relation_tokens"]).flatten(1),
        }
        logits = {name: task(self.dropout(inputs[name])).float() for name, task in self.tasks.items()}
        return logits | {"type_tokens": inputs["types"]}  # the columns' vectors

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        measure = binary_cross_entropy_with_logits if self.multi_label else cross_entropy
        terms = [measure(outputs[name], batch.extras[f"{name}_wanted"].float(), reduction="sum") for name in self.tasks]
        return torch.stack(terms).sum()

    def loss_terms(self, batch: Batch) -> int:
        return sum(len(batch.extras[name]) for name in self.tasks)


def build(blueprint: Blueprint) -> Network:
    encoder, ngrams = new_encoder(blueprint), blueprint.layout.settings.character_ngrams
    return Network(encoder, ColumnsHead(blueprint.encoder.hidden_size, blueprint.head, ngrams))
