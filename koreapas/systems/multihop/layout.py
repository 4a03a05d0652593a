"""The multi-hop reader's token layout: [CLS] question [SEP] paragraph [SEP], in windows that overlap."""

from dataclasses import dataclass, field

import numpy as np

from koreapas.encoding.encoded import Encoded, Extra
from koreapas.encoding.layout import Layout
from koreapas.encoding.settings import LayoutSettings
from koreapas.language.lexicon import WordLists


@dataclass(frozen=True)
class PassageSettings(LayoutSettings):
    lexicon: WordLists = field(default_factory=dict, repr=False)  # the words that it asks its hops with


class PassageLayout(Layout[PassageSettings]):
    name, settings_type = "passage", PassageSettings

    def encode_passage(self, question: str, text: str = "") -> list[tuple[Encoded, np.ndarray]]:
        """Each window, and its tokens' characters. It is one cell, whose first token is [CLS] and means no answer."""
        lead, pieces = self.lead(question)[0], self.vocabulary.split(text)
        room, ids, offsets = (
            self.settings.max_tokens - len(lead) - 1,
            pieces.ids,
            np.array(pieces.offsets).reshape(-1, 2),
        )
        windows = []
        for start in range(0, max(1, len(ids) - room // 4), max(1, room * 3 // 4)):
            part = ids[start : start + room]
            tokens = np.array([*lead, *part, *[self.vocabulary.special.sep] * bool(part)], dtype=np.int32)
            in_text = np.arange(len(tokens)) >= len(lead)
            cell_of_token = np.full(len(tokens), -1, dtype=np.int32)
            cell_of_token[[0, *range(len(lead), len(lead) + len(part))]] = 0
            encoded = Encoded(
                token_ids=tokens,
                positions=np.arange(len(tokens), dtype=np.int16),
                channels=in_text[:, None].astype(np.uint8),
                lengths=np.array([len(tokens)]),
                cell_of_token=cell_of_token,
                cells=np.zeros((1, 2), dtype=np.int32),
                extras={"question_tokens": Extra(np.arange(len(lead)), into="tokens")},
            )
            windows.append((encoded, np.concatenate([[(0, 0)], offsets[start : start + room]]).astype(int)))
        return windows
