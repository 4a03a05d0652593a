"""The shape of a network, readable without torch."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from koreapas.answers.scoring import GRANULARITIES, SCORE_SETS, parse_granularities
from koreapas.errors import KoreapasError

ACTIVATIONS = ("gelu", "gelu_new", "relu")
AVERAGES = ("ratio", "first_order", "second_order")
RETIRED_HEADS = ("ordered_surface",)  # stored models have them, and no new one is trained
CELL_ONLY_HEADS = ("tapas", "tapas_qa", "span", "surface", "program", *RETIRED_HEADS)
ANSWER_HEADS = ("granularity", *CELL_ONLY_HEADS)
HEADS = (*ANSWER_HEADS, "mlm", "tabert", "columns", "multihop")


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


@dataclass(frozen=True)
class TapasSettings:
    """Of the tapas_qa head. conf/config.yaml explains each."""

    operations: bool = False
    one_column: bool = True
    temperature: float = 1.0
    operation_temperature: float = 1.0
    positive_weight: float = 10.0
    operation_weight: float = 1.0
    answer_weight: float = 1.0
    huber_delta: float = 1.0
    answer_loss_cutoff: float | None = None
    cell_selection_preference: float = 0.5
    average: str = "ratio"

    def __post_init__(self) -> None:
        if self.average not in AVERAGES:
            raise KoreapasError(f"head.tapas.average must be one of {', '.join(AVERAGES)}")
        if min(self.temperature, self.operation_temperature, self.huber_delta) <= 0:
            raise KoreapasError("the temperatures and huber_delta under head.tapas must be above 0")


@dataclass(frozen=True)
class HeadConfig:
    """Sets of granularities may be given as "cell+row" or as lists."""

    kind: str = "granularity"
    losses: Sequence[str] = GRANULARITIES  # or the name of one of CELL_ONLY_HEADS
    scores: Sequence[str] = ()  # by default, those that are trained
    decline_below: float = 0.0  # the confidence under which ask() gives no answer
    calibrate: bool = False  # after training, set the calibration and decline_below from the validation split
    calibration: Sequence[float] = ()  # a slope and an intercept on the confidence's log-odds
    spans: bool = False  # a second head picks the part of the chosen cell
    tapas: TapasSettings = field(default_factory=TapasSettings)
    types: Sequence[str] = ()  # the columns head's labels
    relations: Sequence[str] = ()
    multi_label: bool = False
    pool_columns: bool = False  # add the mean of a column's tokens to its [CLS]
    comparisons: Sequence[str] = ()  # with `relations`, what the multihop head plans with
    language: str = "en"
    single_hop: bool = False  # the baseline, which reads each paragraph alone

    def __post_init__(self) -> None:
        kind = str(self.losses) if self.losses in CELL_ONLY_HEADS else self.kind
        if kind not in HEADS:
            raise KoreapasError(f"there is no head {kind!r}; choose from {', '.join(HEADS)}")
        losses = ("cell",) if kind in CELL_ONLY_HEADS else parse_granularities(self.losses)
        for name, value in {
            "kind": kind,
            "losses": losses,
            "tapas": TapasSettings(**self.tapas) if isinstance(self.tapas, dict) else self.tapas,
            "scores": parse_granularities(self.scores or losses),
        }.items():
            object.__setattr__(self, name, value)
        if self.score_set not in self.score_sets:
            raise KoreapasError(f"the {kind} head has only a cell score; leave head.scores out")

    @property
    def score_set(self) -> str:
        return "+".join(self.scores)

    @property
    def score_sets(self) -> list[str]:
        """All that the head can be scored by, the fullest last."""
        return ["cell"] if self.kind in CELL_ONLY_HEADS else SCORE_SETS
