"""One spelling for the characters that a value can be written with."""

import re
import unicodedata
from functools import lru_cache

_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("−–—‐‑‒―", "-") | dict.fromkeys("∼〜", "~") | dict.fromkeys("‘’′`", "'") | dict.fromkeys("“”", '"')
)
_MARKED = re.compile(f"[{''.join(map(chr, _PLAIN_MARKS))}]")


@lru_cache(maxsize=4096)  # a short column is folded by one rule after another
def fold(text: str) -> str:
    """Lower case, with full-width forms, ㎞, dashes and quotes as their ASCII kin, and single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = text.translate(_PLAIN_MARKS) if _MARKED.search(text) else text  # translating is slow
    return " ".join(text.lower().split())


def split_camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)
