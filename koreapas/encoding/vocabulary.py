"""Subword splitting, by the tokenizers library, and the tokens that have a role."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenizers import Encoding, Tokenizer


@dataclass(frozen=True)
class SpecialTokens:
    cls: int
    sep: int
    mask: int
    empty: int  # stands for a cell with no text


class Vocabulary:
    def __init__(self, tokenizer: "Tokenizer", special: SpecialTokens) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a cell that says [SEP] is text
        self.tokenizer = tokenizer
        self.special = special

    def __reduce__(self) -> tuple[type, tuple["Tokenizer", SpecialTokens]]:
        # Loader workers get a pickled copy, and the tokenizer's own pickle forgets encode_special_tokens.
        return Vocabulary, (self.tokenizer, self.special)

    def __len__(self) -> int:
        return self.tokenizer.get_vocab_size()

    def split(self, text: str) -> "Encoding":
        """The tokens of one text, with their character offsets."""
        return self.tokenizer.encode(text, add_special_tokens=False)

    def cell_ids(self, texts: Sequence[str]) -> list[list[int]]:
        """At least one token for each text."""
        distinct = list(set(texts))
        encodings = self.tokenizer.encode_batch_fast([text.strip() for text in distinct], add_special_tokens=False)
        ids = {text: encoding.ids or [self.special.empty] for text, encoding in zip(distinct, encodings)}
        return [ids[text] for text in texts]
