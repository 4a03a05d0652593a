"""The table's tokens, with the features of each cell."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from koreapas.answers.answer import Turn
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import QuestionLayout
from koreapas.encoding.offering import offer
from koreapas.encoding.table_layout import TableLayout
from koreapas.systems.programs.layout import SnapshotSettings, with_programs
from koreapas.systems.surface.features import feature_names, surface_features


@dataclass(frozen=True)
class SurfaceSettings(SnapshotSettings):
    programs: bool = False  # offer the head the sums, counts and selections that the question could mean
    features: Sequence[str] = field(default_factory=feature_names, repr=False)  # in the order of the head's weights


class SurfaceLayout(QuestionLayout[SurfaceSettings]):
    name, settings_type = "table", SurfaceSettings

    def encode(
        self, text: str, indexed: IndexedTable, include: tuple[int, int] | None = None, previous: Turn | None = None
    ) -> Encoded:
        view = offer(self.settings, text, indexed, include, previous)
        tokens = TableLayout(self.vocabulary, self.settings).lay_out(text, view, previous, self.settings.snapshot_rows)
        encoded = replace(tokens, features=surface_features(view, self.settings.features))
        return with_programs(encoded, self, text, view, previous) if self.settings.programs else encoded
