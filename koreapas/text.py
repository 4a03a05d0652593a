"""The two normal forms of text that the whole library shares."""

import re
import unicodedata

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
# It is found in any text that `tidy` would change, and in a few that it would not.
UNTIDY = "[^ -~가-힣]|^ | $|  "


def compose(text: str) -> str:
    """NFC, since macOS saves Hangul as separate jamo."""
    return unicodedata.normalize("NFC", text)


def tidy(text: str) -> str:
    """Composed, with no zero-width characters, and with each run of white space as one space."""
    return compose(" ".join(text.replace("\ufeff", "").replace("\u200b", "").split()))


def tidy_all(cells: list[str]) -> list[str]:
    """Most rows are tidy already, and one look at the whole row is much quicker than one at each cell."""
    joined = f"|{'|'.join(cells)}|"
    is_spaced_well = joined.isprintable() and "  " not in joined and " |" not in joined and "| " not in joined
    return cells if is_spaced_well and unicodedata.is_normalized("NFC", joined) else [tidy(cell) for cell in cells]


def printable(text: str) -> str:
    """With a space for each control character, which a terminal would obey and XML cannot hold."""
    return _CONTROL.sub(" ", text)
