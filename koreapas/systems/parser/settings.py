"""The parser's settings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from koreapas.errors import KoreapasError
from koreapas.language.lexicon import WordLists
from koreapas.parsing.search import Effort
from koreapas.systems.answering.settings import AnswerSettings

ANSWERING_MARGIN, TRAINING_MARGIN = 7.0, 20.0


@dataclass(frozen=True)
class ParserSettings:
    """Those under head.parser, where config.yaml describes them."""

    members: int = 1
    size: int = 96
    max_features: int = 12000
    dropout: float = 0.2
    word_dropout: float = 0.5
    feature_dropout: float = 0.25
    bias_penalty: float = 0.5
    vector_penalty: float = 30.0
    missed_weight: float = 0.3
    hidden_weight: float = 0.03
    width: int = 7
    runs: int = 20
    training_runs: int = 40
    searches: float = 1.3

    def __post_init__(self) -> None:
        counts = self.members, self.size // 2, self.max_features, self.width, self.runs, self.training_runs
        if min(counts) < 1 or self.searches <= 0:
            raise KoreapasError("the sizes and counts under head.parser must be above 0")

    @property
    def answering(self) -> Effort:
        return Effort(self.width, self.runs, ANSWERING_MARGIN)

    @property
    def training(self) -> Effort:
        return Effort(self.width, self.training_runs, TRAINING_MARGIN)


@dataclass(frozen=True)
class ParserHeadSettings(AnswerSettings):
    parser: ParserSettings = field(default_factory=ParserSettings)

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.parser, dict):
            object.__setattr__(self, "parser", ParserSettings(**self.parser))


@dataclass(frozen=True)
class Features:
    """In the order of their weights."""

    lexicon: WordLists = field(default_factory=dict, repr=False)  # beyond the library's own words
    piece_features: Sequence[str] = field(default=(), repr=False)
    query_features: Sequence[str] = field(default=(), repr=False)


@dataclass(frozen=True)
class FeatureLayout:
    """The parser has named features where the other systems have tokens."""

    name: ClassVar[str] = "table"
    settings_type: ClassVar[type] = Features

    settings: Features
