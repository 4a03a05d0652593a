"""The table's tokens, with the features of each cell."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from koreapas.answers.answer import Turn
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import QuestionLayout
from koreapas.encoding.offering import offer
from koreapas.encoding.settings import TableSettings
from koreapas.encoding.table_layout import TableLayout
from koreapas.encoding.view import View
from koreapas.errors import KoreapasError
from koreapas.systems.surface.features import feature_names, surface_features


@dataclass(frozen=True)
class SnapshotSettings(TableSettings):
    snapshot_rows: int = 0  # the encoder reads only so many rows; 0 is all

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.snapshot_rows < 0:
            raise KoreapasError("encoding.snapshot_rows cannot be negative; 0 reads all rows")


@dataclass(frozen=True)
class SurfaceSettings(SnapshotSettings):
    features: Sequence[str] = field(default_factory=feature_names, repr=False)  # in the order of the head's weights


class SurfaceLayout(QuestionLayout[SurfaceSettings]):
    name, settings_type = "table", SurfaceSettings

    def encode(
        self, text: str, indexed: IndexedTable, include: tuple[int, int] | None = None, previous: Turn | None = None
    ) -> Encoded:
        return self.encode_view(text, offer(self.settings, text, indexed, include, previous), previous)

    def encode_view(self, text: str, view: View, previous: Turn | None) -> Encoded:
        tokens = TableLayout(self.vocabulary, self.settings).lay_out(text, view, previous, self.settings.snapshot_rows)
        return replace(tokens, features=surface_features(view, self.settings.features))
