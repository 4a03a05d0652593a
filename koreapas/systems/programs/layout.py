"""The table's tokens, of a snapshot of its rows if that is set, with the programs that the question could mean."""

from dataclasses import dataclass, field

from koreapas.answers.answer import Turn
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import QuestionLayout
from koreapas.encoding.offering import offer
from koreapas.encoding.table_layout import TableLayout
from koreapas.encoding.view import View
from koreapas.systems.programs.clues import Clues
from koreapas.systems.programs.features import program_extras
from koreapas.systems.programs.space import ProgramSpace
from koreapas.systems.surface.layout import SnapshotSettings, SurfaceLayout
from koreapas.text import tidy


@dataclass(frozen=True)
class EncodedPrograms(Encoded):
    """With the programs themselves, which are needed to execute the head's choice."""

    space: ProgramSpace = field(kw_only=True)


class ProgramLayout(QuestionLayout[SnapshotSettings]):
    name, settings_type = "table", SnapshotSettings

    def encode(
        self, text: str, indexed: IndexedTable, include: tuple[int, int] | None = None, previous: Turn | None = None
    ) -> Encoded:
        view = offer(self.settings, text, indexed, include, previous)
        tokens = TableLayout(self.vocabulary, self.settings).lay_out(text, view, previous, self.settings.snapshot_rows)
        return with_programs(tokens, self, text, view, previous)


class ComputingSurfaceLayout(SurfaceLayout):
    def encode_view(self, text: str, view: View, previous: Turn | None) -> Encoded:
        return with_programs(super().encode_view(text, view, previous), self, text, view, previous)


def with_programs(encoded: Encoded, layout: QuestionLayout, text: str, view: View, previous: Turn | None) -> Encoded:
    text = tidy(text)
    space = ProgramSpace(Clues(text, view.indexed, view.columns.tolist(), view.lexicon, previous))
    token_ends = [end for _, end in layout.vocabulary.split(text).offsets[: layout.settings.text_room]]
    return EncodedPrograms(**vars(encoded.with_extras(**program_extras(space, token_ends))), space=space)
