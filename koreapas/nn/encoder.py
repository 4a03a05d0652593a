"""A BERT-shaped encoder over packed batches, with one embedding for each channel."""

from collections.abc import Callable, Mapping
from functools import partial

import torch
from torch import Tensor, nn

from koreapas.encoding.batch import Batch
from koreapas.nn.attention import packed_attention
from koreapas.nn.config import EncoderConfig

# Small beside pretrained word vectors, so that a new channel does not drown them at the start.
CHANNEL_INIT_STD = 0.005


def activation(name: str) -> nn.Module:
    return nn.ReLU() if name == "relu" else nn.GELU(approximate="tanh" if name == "gelu_new" else "none")


class Embeddings(nn.Module):
    def __init__(self, config: EncoderConfig, channels: Mapping[str, int]) -> None:
        super().__init__()
        size = config.embedding_size
        self.words = nn.Embedding(config.vocabulary_size, size)
        self.positions = nn.Embedding(config.max_positions, size)
        self.channels = nn.ModuleDict({name: nn.Embedding(values, size) for name, values in channels.items()})
        for weight in self.channels.parameters():
            nn.init.normal_(weight, std=CHANNEL_INIT_STD)
        self.norm = nn.LayerNorm(size, eps=config.norm_epsilon)
        self.dropout = nn.Dropout(config.dropout)
        self.projection = nn.Linear(size, config.hidden_size) if size != config.hidden_size else nn.Identity()

    def forward(self, batch: Batch[Tensor]) -> Tensor:
        summed = self.words(batch.token_ids) + self.positions(batch.positions)
        for embedding, values in zip(self.channels.values(), batch.channels.unbind(1), strict=True):
            summed += embedding(values)
        return self.projection(self.dropout(self.norm(summed)))


class Layer(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.heads = config.attention_heads
        self.qkv = nn.Linear(config.hidden_size, 3 * config.hidden_size)
        self.attention_output = nn.Linear(config.hidden_size, config.hidden_size)
        self.attention_norm = nn.LayerNorm(config.hidden_size, eps=config.norm_epsilon)
        self.expand = nn.Linear(config.hidden_size, config.intermediate_size)
        self.activation = activation(config.activation)
        self.contract = nn.Linear(config.intermediate_size, config.hidden_size)
        self.output_norm = nn.LayerNorm(config.hidden_size, eps=config.norm_epsilon)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, hidden: Tensor, attend: Callable[[Tensor], Tensor]) -> Tensor:
        qkv = self.qkv(hidden).unflatten(1, (3, self.heads, -1))
        return self.after_attention(hidden, attend(qkv).flatten(1))

    def after_attention(self, hidden: Tensor, attended: Tensor) -> Tensor:
        hidden = self.attention_norm(hidden + self.dropout(self.attention_output(attended)))
        return self.output_norm(hidden + self.dropout(self.contract(self.activation(self.expand(hidden)))))


class Encoder(nn.Module):
    def __init__(self, config: EncoderConfig, channels: Mapping[str, int]) -> None:
        super().__init__()
        self.embeddings = Embeddings(config, channels)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.layers))

    def compile_layers(self, backend: str = "inductor") -> None:
        """What follows attention sees only a count of tokens, so one compiled graph serves all layers and batches."""
        compiled = torch.compile(Layer.after_attention, dynamic=True, backend=backend)
        for layer in self.layers:
            layer.after_attention = partial(compiled, layer)  # type: ignore[assignment, arg-type]

    def forward(self, batch: Batch[Tensor]) -> Tensor:
        """(tokens, hidden size)"""
        hidden = self.embeddings(batch)
        for layer in self.layers:
            hidden = layer(hidden, partial(packed_attention, lengths=batch.lengths, offsets=batch.offsets))
        return hidden
