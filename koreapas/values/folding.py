"""One spelling for the characters that a value can be written with."""

import unicodedata

_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("−–—‐‑‒―", "-") | dict.fromkeys("∼〜", "~") | dict.fromkeys("‘’′`", "'") | dict.fromkeys("“”", '"')
)


def fold(text: str) -> str:
    """Lower case, with full-width forms, ㎞, dashes and quotes as their ASCII kin, and single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS)
    return " ".join(text.lower().split())
