"""What every way of laying out tokens has: a vocabulary, its settings, and the question at the start."""

from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

import numpy as np

from koreapas.answers.answer import Turn
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.settings import LayoutSettings
from koreapas.encoding.vocabulary import Vocabulary
from koreapas.text import tidy

MAX_TITLE_TOKENS = 48

Settings = TypeVar("Settings", bound=LayoutSettings)


@dataclass(frozen=True)
class Layout(Generic[Settings]):
    name: ClassVar[str]  # as encoding.layout gives it
    settings_type: ClassVar[type[LayoutSettings]]

    vocabulary: Vocabulary
    settings: Settings

    def lead(self, text: str, title: str = "") -> tuple[np.ndarray, int]:
        """[CLS] question [SEP], then title [SEP] as far as there is room; and the question's length."""
        special, room = self.vocabulary.special, self.settings.text_room
        question = self.vocabulary.split(tidy(text)).ids[:room]
        title_room = max(0, min(MAX_TITLE_TOKENS, room - len(question) - 1))
        title_ids = self.vocabulary.split(title).ids[:title_room] if title else []
        ending = [*title_ids, special.sep] if title_ids else []
        return np.array([special.cls, *question, special.sep, *ending]), len(question)

    def stack_channels(self, by_token: dict[str, np.ndarray]) -> np.ndarray:
        """(tokens, channels), with 0 in a channel that is not given."""
        channels = np.zeros((len(by_token["segment"]), len(self.settings.channels)), dtype=np.uint8)
        for index, name in enumerate(self.settings.channels):
            channels[:, index] = by_token.get(name, 0)
        return channels


class QuestionLayout(Layout[Settings]):
    """Of a question with a table."""

    def encode(
        self, text: str, indexed: IndexedTable, include: tuple[int, int] | None = None, previous: Turn | None = None
    ) -> Encoded:
        """`include` is a cell that a shortlist must hold, as the answer's is in training."""
        raise NotImplementedError
