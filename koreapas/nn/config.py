"""The shape of the encoder, readable without torch."""

from dataclasses import dataclass

from koreapas.errors import KoreapasError

ACTIVATIONS = ("gelu", "gelu_new", "relu")


@dataclass(frozen=True)
class EncoderConfig:
    vocabulary_size: int
    hidden_size: int
    embedding_size: int  # below hidden_size in ELECTRA-small, which projects it up
    intermediate_size: int
    layers: int
    attention_heads: int
    max_positions: int
    activation: str = "gelu"
    norm_epsilon: float = 1e-12
    dropout: float = 0.1
    vertical_layers: int = 0  # across the rows of the rows layout

    def __post_init__(self) -> None:
        if self.activation not in ACTIVATIONS:
            raise KoreapasError(f"the activation {self.activation!r} is not one of {', '.join(ACTIVATIONS)}")
