"""The units in which a question and a cell are compared.

Korean attaches particles and spaces words freely, so Hangul is compared by pairs of syllables, across spaces.
A number or a Latin word is one term: 2013 is not half of 2014.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from koreapas.values.folding import fold

_THOUSANDS_MARK = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_WORD = r"([a-z]+|[^\W_]|[○×●◎△▲☆★])"
_UNIT = re.compile(rf"0*(\d+)|{_WORD}")
_LOCATED_UNIT = re.compile(rf"(\d+(?:,\d{{3}}(?!\d))*)|{_WORD}")
_FINAL_PARTICLE = re.compile(r"(?<=\w)[은는이가을를의](?!\w)")
_NO_TERM = "뷁"  # a syllable that no word has, which keeps the others in their places
_BREAK = re.compile(r"[()\[\],/|;]")


def units(text: str) -> list[str]:
    """Numbers, Latin words and single characters of other scripts, in order."""
    text = fold(text)
    return [number or word for number, word in _UNIT.findall(_THOUSANDS_MARK.sub("", text) if "," in text else text)]


def located_units(folded: str) -> list[tuple[str, int]]:
    """The same units, each with the character at which it starts."""
    found = _LOCATED_UNIT.finditer(folded)
    return [(one[1].replace(",", "").lstrip("0") or "0" if one[1] else one[2], one.start()) for one in found]


def _pairs(sequence: list[str]) -> list[str]:
    return [*map(" ".join, pairwise(sequence))]


@lru_cache(maxsize=65536)
def cell_terms(text: str) -> frozenset[str]:
    terms: set[str] = set()
    for part in _BREAK.split(_THOUSANDS_MARK.sub("", text) if "," in text else text):
        sequence = units(part) if part else []
        terms.update(_pairs(sequence))
        # A syllable alone means little, unless it is all that the cell says.
        terms.update(sequence if len(sequence) == 1 else filter(str.isascii, sequence))
    return frozenset(terms)


@lru_cache(maxsize=16)
def question_terms(text: str) -> Mapping[str, int]:
    """Every term that a cell could share with the question, and the last place where it stands."""
    sequence = units(text)
    # The 은 of 한국은 is not the header 은.
    alone = units(_FINAL_PARTICLE.sub(_NO_TERM, text))
    return {term: place for terms in (alone, _pairs(sequence)) for place, term in enumerate(terms) if term != _NO_TERM}


def strength(term: str) -> float:
    """How much a shared term says, before its rarity is known."""
    if len(term) > 1:
        return 2.0 if term.isascii() and " " not in term else 1.0
    return 1.0 if term.isdigit() else 0.4
