"""The table's tokens, of a snapshot of its rows if that is set, with the programs that the question could mean."""

from dataclasses import dataclass, field

from koreapas.answers.answer import Turn
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import QuestionLayout
from koreapas.encoding.offering import offer
from koreapas.encoding.settings import TableSettings
from koreapas.encoding.table_layout import TableLayout
from koreapas.encoding.view import View
from koreapas.errors import KoreapasError
from koreapas.systems.programs.clues import Clues
from koreapas.systems.programs.features import program_extras
from koreapas.systems.programs.space import ProgramSpace
from koreapas.text import tidy


@dataclass(frozen=True)
class SnapshotSettings(TableSettings):
    snapshot_rows: int = 0  # the encoder reads only so many rows; 0 is all

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.snapshot_rows < 0:
            raise KoreapasError("encoding.snapshot_rows cannot be negative; 0 reads all rows")


@dataclass(frozen=True)
class EncodedPrograms(Encoded):
    """With the programs themselves, which are needed to label it and to execute the head's choice."""

    space: ProgramSpace = field(kw_only=True)


class ProgramLayout(QuestionLayout[SnapshotSettings]):
    name, settings_type = "table", SnapshotSettings

    def encode(
        self, text: str, indexed: IndexedTable, include: tuple[int, int] | None = None, previous: Turn | None = None
    ) -> Encoded:
        view = offer(self.settings, text, indexed, include, previous)
        tokens = TableLayout(self.vocabulary, self.settings).lay_out(text, view, previous, self.settings.snapshot_rows)
        return with_programs(tokens, self, text, view, previous)


def with_programs(encoded: Encoded, layout: QuestionLayout, text: str, view: View, previous: Turn | None) -> Encoded:
    text = tidy(text)
    space = ProgramSpace(Clues(text, view.indexed, view.columns.tolist(), view.lexicon, previous))
    token_ends = [end for _, end in layout.vocabulary.split(text).offsets[: layout.settings.text_room]]
    return EncodedPrograms(**vars(encoded.with_extras(**program_extras(space, token_ends))), space=space)
