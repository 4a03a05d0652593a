"""The settings of TAPAS's whole head."""

from dataclasses import dataclass, field

from koreapas.errors import KoreapasError
from koreapas.systems.answering.settings import AnswerSettings

AVERAGES = ("ratio", "first_order", "second_order")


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
    gumbel_for_cells: bool = False
    gumbel_for_operations: bool = False
    normalise_answer_loss: bool = False
    selection_init_std: float = 0.002

    def __post_init__(self) -> None:
        if self.average not in AVERAGES:
            raise KoreapasError(f"head.tapas.average must be one of {', '.join(AVERAGES)}")
        if min(self.temperature, self.operation_temperature, self.huber_delta) <= 0:
            raise KoreapasError("the temperatures and huber_delta under head.tapas must be above 0")
        if self.selection_init_std < 0:
            raise KoreapasError("head.tapas.selection_init_std cannot be negative")


@dataclass(frozen=True)
class TapasHeadSettings(AnswerSettings):
    tapas: TapasSettings = field(default_factory=TapasSettings)

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.tapas, dict):
            object.__setattr__(self, "tapas", TapasSettings(**self.tapas))
