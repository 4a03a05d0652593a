"""How text and table become tokens. A model keeps the settings that it was trained with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from koreapas.errors import KoreapasError

# Each channel's name and number of values. TAPAS's come first, in its order.
TAPAS_CHANNELS = {
    "segment": 3,
    "column": 256,
    "row": 256,
    "previous_answer": 2,
    "rank": 256,
    "inverse_rank": 256,
    "relation": 10,
}
MATCH_CHANNELS = {
    "token_match": 4,
    "cell_match": 7,
    "header_match": 7,
    "header_place": 5,
    "column_match": 7,
    "row_match": 7,
    "row_place": 6,
    "row_edge": 4,
}
MAX_INDEX = 255  # the largest row, column or rank that a channel can hold


@dataclass(frozen=True)
class LayoutSettings:
    """A layout adds its own, named as under `encoding` in the config."""

    max_tokens: int = 512  # of one window
    max_text_tokens: int = 128  # of the question and title together

    def __post_init__(self) -> None:
        if self.max_tokens < 32 or self.max_text_tokens < 1:
            raise KoreapasError("encoding.max_tokens must be at least 32, and max_text_tokens at least 1")

    @property
    def text_room(self) -> int:
        return min(self.max_text_tokens, self.max_tokens // 2)

    @property
    def channels(self) -> dict[str, int]:
        return {"segment": TAPAS_CHANNELS["segment"]}


@dataclass(frozen=True)
class ViewSettings(LayoutSettings):
    """Of a layout that sets a question beside a table."""

    title: bool = False
    match_channels: bool = False
    shortlist: bool = False  # of a large table, read only the rows and columns that can matter
    lexicon: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict, repr=False)

    @property
    def channels(self) -> dict[str, int]:
        return TAPAS_CHANNELS | (MATCH_CHANNELS if self.match_channels else {})


@dataclass(frozen=True)
class TableSettings(ViewSettings):
    reset_positions: bool = True  # positions restart in each cell, as in TAPAS
    tapas_text: bool = False  # find numbers, dates and empty cells as TAPAS does, in English only
    final_sep: bool = True  # TAPAS has none
