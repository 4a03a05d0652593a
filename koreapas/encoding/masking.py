"""Masking by whole word in the text and by whole cell in the table (section 3.1)."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from koreapas.encoding.encoded import Encoded
from koreapas.encoding.settings import MAX_INDEX
from koreapas.encoding.vocabulary import Vocabulary
from koreapas.errors import KoreapasError
from koreapas.text import tidy

Region = Literal["all", "title", "header", "cell"]
REGIONS: tuple[Region, ...] = get_args(Region)


@dataclass(frozen=True)
class Masker:
    vocabulary: Vocabulary
    share: float = 0.15
    bert_mix: bool = False  # of the chosen tokens, 80% become [MASK], 10% a random token and 10% stay

    def __post_init__(self) -> None:
        if not 0 < self.share <= 1:
            raise KoreapasError("the share of masked tokens must be above 0 and at most 1")

    def mask(self, window: Encoded, text: str, rng: np.random.Generator, region: Region = "all") -> Encoded:
        """`window` is one window, encoded with that text and no title. The share is of the region's tokens."""
        units = self._units(window, text, region)
        names, sizes = np.unique(units[units >= 0], return_counts=True)
        room = round(self.share * sizes.sum())
        chosen = []
        for unit in rng.permutation(len(names)):
            if sizes[unit] <= room:
                chosen.append(names[unit])
                room -= sizes[unit]
        if not chosen and len(names):
            chosen = [rng.choice(names[sizes == sizes.min()])]
        masked = np.flatnonzero(np.isin(units, chosen))
        token_ids = window.token_ids.copy()
        token_ids[masked] = self._replacements(window.token_ids[masked], rng)
        return replace(window, token_ids=token_ids, masked_tokens=masked, masked_ids=window.token_ids[masked])

    def _units(self, window: Encoded, text: str, region: Region) -> np.ndarray:
        """For each token, the number of its word or cell, or -1 if it is not to be masked."""
        segment, column, row = window.channels[:, :3].T.astype(np.int64)
        in_region = {"all": segment > 0, "title": segment < 0, "header": (segment > 0) & (row == 0), "cell": row > 0}
        maskable = in_region[region] & (window.token_ids != self.vocabulary.special.empty)
        units = np.where(maskable, row * (MAX_INDEX + 1) + column, -1)
        if region in ("all", "title"):
            text = tidy(text)
            length = int(segment.argmax()) - 2  # less [CLS] and [SEP]
            ends = [end for _, end in self.vocabulary.split(text).offsets[:length]]
            spaces = np.cumsum([0] + [character == " " for character in text[: max(ends, default=0)]])
            units[1 : 1 + length] = (MAX_INDEX + 1) ** 2 + spaces[ends]
        return units

    def _replacements(self, original: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        masks = np.full_like(original, self.vocabulary.special.mask)
        if not self.bert_mix:
            return masks
        draws = rng.random(len(original))
        return np.select(
            [draws < 0.8, draws < 0.9], [masks, rng.integers(len(self.vocabulary), size=len(masks))], original
        )
