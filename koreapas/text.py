"""The two normal forms of text that the whole library shares."""

import unicodedata


def compose(text: str) -> str:
    """NFC, since macOS saves Hangul as separate jamo."""
    return unicodedata.normalize("NFC", text)


def tidy(text: str) -> str:
    """Composed, with no zero-width characters, and with each run of white space as one space."""
    return compose(" ".join(text.replace("\ufeff", "").replace("\u200b", "").split()))
