"""The settings that heads which answer questions share."""

from collections.abc import Sequence
from dataclasses import dataclass

from koreapas.answers.scoring import parse_granularities
from koreapas.errors import KoreapasError
from koreapas.systems.system import HeadSettings


@dataclass(frozen=True)
class AnswerSettings(HeadSettings):
    scores: Sequence[str] = ()  # given as "cell+row" or as a list; by default, the fullest that is trained
    decline_below: float = 0.0  # the confidence under which ask() gives no answer
    calibrate: bool = False  # set the calibration and decline_below from the validation split
    calibration: Sequence[float] = ()  # a slope and an intercept on the confidence's log-odds

    def __post_init__(self) -> None:
        object.__setattr__(self, "scores", parse_granularities(self.scores or self.trained_scores))
        object.__setattr__(self, "calibration", tuple(self.calibration or ()))
        if self.score_set not in self.score_sets:
            raise KoreapasError("this head has only a cell score; leave head.scores out")

    @property
    def trained_scores(self) -> Sequence[str]:
        return ("cell",)

    @property
    def score_set(self) -> str:
        return "+".join(self.scores)

    @property
    def score_sets(self) -> list[str]:
        """All that the head can be scored by, the fullest last."""
        return ["cell"]

    def loss_name(self, kind: str) -> str:
        """As a report calls it."""
        return kind


@dataclass(frozen=True)
class OneCellSettings(AnswerSettings):
    spans: bool = False  # a second head picks the part of the chosen cell
