"""The two normal forms of text that the whole library shares."""

import unicodedata


def compose(text: str) -> str:
    """NFC, since macOS saves Hangul as separate jamo."""
    return unicodedata.normalize("NFC", text)


def tidy(text: str) -> str:
    """Composed, with every run of white space as one space and none at the ends."""
    return compose(" ".join(text.split()))
