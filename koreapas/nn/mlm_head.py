"""Masked language modelling (equation 2), with vocabulary logits for the masked tokens only."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear

from koreapas.encoding.batch import Batch
from koreapas.nn.config import EncoderConfig
from koreapas.nn.encoder import activation
from koreapas.nn.head import Head


class MaskedTokenHead(Head):
    def __init__(self, config: EncoderConfig, words: nn.Embedding) -> None:
        super().__init__()
        self.transform = nn.Linear(config.hidden_size, config.embedding_size)
        self.activation = activation(config.activation)
        self.norm = nn.LayerNorm(config.embedding_size, eps=config.norm_epsilon)
        self.bias = nn.Parameter(torch.zeros(config.vocabulary_size))
        self._tied = (words,)  # in a tuple, so that the encoder alone owns and saves it

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        return {"vocabulary": self.vocabulary_logits(hidden[batch.masked_tokens])}  # (masked, vocabulary)

    def vocabulary_logits(self, states: Tensor) -> Tensor:
        return linear(self.norm(self.activation(self.transform(states))), self._tied[0].weight, self.bias)

    def targets(self, batch: Batch) -> dict[str, tuple[Tensor, Tensor]]:
        """For each objective, in the order of the logits: the tokens to give, and their examples."""
        return {"text": (batch.masked_ids, (batch.masked_tokens[:, None] >= batch.first_tokens).sum(1) - 1)}

    @torch.no_grad()
    def start_from_frequencies(self, counts: Tensor) -> None:
        """For a new head, which would otherwise spend its first thousands of steps on learning them."""
        smoothed = counts + 0.05 * counts.sum() / len(counts)
        self.bias.copy_((smoothed / smoothed.sum()).log())

    def wanted(self, batch: Batch[Tensor]) -> Tensor:
        return torch.cat([ids for ids, _ in self.targets(batch).values()])

    def token_losses(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        return cross_entropy(outputs["vocabulary"], self.wanted(batch), reduction="none")

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        return self.token_losses(outputs, batch).sum()

    def loss_terms(self, batch: Batch) -> int:
        return sum(len(ids) for ids, _ in self.targets(batch).values())
