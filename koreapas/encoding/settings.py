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
LAYOUTS = ("table", "rows", "columns", "passage")
MAX_INDEX = 255  # the largest row, column or rank that a channel can hold


@dataclass(frozen=True)
class EncodingSettings:
    max_tokens: int = 512  # of one window
    max_text_tokens: int = 128  # of the question and title together
    title: bool = False
    match_channels: bool = False
    reset_positions: bool = True  # positions restart in each cell, as in TAPAS
    shortlist: bool = False  # of a large table, read only the rows and columns that can matter
    surface_features: bool = False  # for the surface head
    snapshot_rows: int = 0  # with surface features or programs, the encoder reads only so many rows; 0 is all
    lexicon: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict, repr=False)
    programs: bool = False  # offer the head the sums, counts and selections that the question could mean
    tapas_text: bool = False  # find numbers, dates and empty cells as TAPAS does, in English only
    final_sep: bool = True  # TAPAS has none
    layout: str = "table"  # or TaBERT's rows, DODUO's columns, or the multi-hop reader's passage
    cell_tokens: int = 32  # in the rows layout, of a name or a value; in the columns layout, of a column
    single_column: bool = False  # in the columns layout, each column or pair is read alone
    character_ngrams: bool = False  # in the columns layout, the head also gets a column's character n-grams

    def __post_init__(self) -> None:
        if self.max_tokens < 32 or self.max_text_tokens < 1:
            raise KoreapasError("encoding.max_tokens must be at least 32, and max_text_tokens at least 1")
        if self.layout not in LAYOUTS or self.cell_tokens < 1:
            raise KoreapasError(f"encoding.layout must be one of {', '.join(LAYOUTS)}, and cell_tokens at least 1")
        if self.layout == "rows":
            if self.snapshot_rows < 1:
                raise KoreapasError("encoding.layout=rows needs encoding.snapshot_rows of at least 1")
        elif self.snapshot_rows < 0 or (self.snapshot_rows and not (self.surface_features or self.programs)):
            raise KoreapasError("encoding.snapshot_rows must be 0, or above it with encoding.surface_features=true")

    @property
    def channels(self) -> dict[str, int]:
        if self.layout in ("columns", "passage"):
            return {"segment": TAPAS_CHANNELS["segment"]}
        return TAPAS_CHANNELS | (MATCH_CHANNELS if self.match_channels else {})
