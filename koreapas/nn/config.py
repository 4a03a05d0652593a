"""The shape of a network, readable without torch."""

from dataclasses import dataclass

from koreapas.answers.scoring import GRANULARITIES, parse_granularities
from koreapas.errors import KoreapasError

ACTIVATIONS = ("gelu", "gelu_new", "relu")
ANSWER_HEADS = ("granularity",)
HEADS = (*ANSWER_HEADS, "mlm")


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

    def __post_init__(self) -> None:
        if self.activation not in ACTIVATIONS:
            raise KoreapasError(f"the activation {self.activation!r} is not one of {', '.join(ACTIVATIONS)}")


@dataclass(frozen=True)
class HeadConfig:
    kind: str = "granularity"
    losses: tuple[str, ...] = GRANULARITIES
    scores: tuple[str, ...] = GRANULARITIES
    decline_below: float = 0.0  # the confidence under which ask() gives no answer

    def __post_init__(self) -> None:
        if self.kind not in HEADS:
            raise KoreapasError(f"there is no head {self.kind!r}; choose from {', '.join(HEADS)}")
        object.__setattr__(self, "losses", parse_granularities(self.losses))
        object.__setattr__(self, "scores", parse_granularities(self.scores))
