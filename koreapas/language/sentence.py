"""Text without its spaces and marks, since Korean is spaced in many ways, but knowing where they were."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from koreapas.language.dictation import with_dates_in_digits
from koreapas.values.folding import fold

_IN_NAMES = r"(?:[^\W_]|[%+#&]|(?<=\d)[.:/~-](?=\d)|(?<=\d),(?=\d{3}))+"
_WORD, _QUESTION_WORD = re.compile(_IN_NAMES), re.compile(rf"{_IN_NAMES}|[~→]|[<>]=?|=")
_ONLY_HANGUL = re.compile("[가-힣 ]*")  # most texts, to which none of the rules below applies
_ACCENTED = {chr(code): unicodedata.normalize("NFD", chr(code))[0] for code in range(0xE0, 0x220)}
_PLAIN = str.maketrans({**_ACCENTED, "-": "~", "→": "~", ",": None})
_PADDING = re.compile(r"(?<![\d.:])0(?=\d(?:[-~]\d+)? ?[세시월일])")
_SPACED_RANGE = re.compile(r"(?<=\d) [-~] (?=\d+ ?[세시월일살])")
_AGE_RANGE = re.compile(r"(?<=\d)세 ?[-~] ?만? ?(?=\d+ ?세)")
_ENDING = re.compile(r"(?<=...)(?:ies|ied|y|ations?|ions?|ings?|ance|ers?|ors?|ed|es|e|s)$")


def _folded(text: str) -> str:
    """05-14세 and 5세 - 14세 are 5~14세."""
    text = fold(text)
    text = _SPACED_RANGE.sub("~", _AGE_RANGE.sub("~", text)) if "-" in text or "~" in text else text
    return _PADDING.sub("", text) if "0" in text else text


def words_of(text: str) -> list[str]:
    if _ONLY_HANGUL.fullmatch(text):
        return text.split()
    return [word.translate(_PLAIN) for word in _WORD.findall(_folded(text))]


def squeezed(text: str, with_signs: bool = False) -> str:
    if _ONLY_HANGUL.fullmatch(text):
        return text.replace(" ", "")
    return "".join((_QUESTION_WORD if with_signs else _WORD).findall(_folded(text))).translate(_PLAIN)


def squeezed_all(texts: Iterable[str]) -> list[str]:
    """With their signs, and without those of which nothing is left."""
    if _ONLY_HANGUL.fullmatch("".join(texts := list(texts))):
        return "\n".join(texts).replace(" ", "").split()
    return [word for text in texts if (word := squeezed(text, True))]


def stem_of(word: str) -> str:
    stem = _ENDING.sub("", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem  # winn, of winner


def is_one_run(before: str, after: str) -> bool:
    """No word ends within a number, or between Latin letters."""
    if before.isdigit() or after.isdigit():
        return before in "0123456789.:" and after in "0123456789.:"
    return before.isascii() and after.isascii() and before.isalpha() and after.isalpha()


class Sentence(NamedTuple):
    folded: str
    text: str  # squeezed
    places: list[int]  # of each of its characters in `folded`
    breaks: set[int]  # where a word starts or ends

    @classmethod
    def of(cls, question: str) -> "Sentence":
        folded, places, breaks = with_dates_in_digits(_folded(question)), list[int](), {0}
        for word in _QUESTION_WORD.finditer(folded):
            places += [place for place in range(*word.span()) if folded[place] != ","]
            breaks.add(len(places))
        return cls(folded, "".join(folded[place] for place in places).translate(_PLAIN), places, breaks)

    def can_cut(self, at: int) -> bool:
        return at in self.breaks or not is_one_run(self.text[at - 1], self.text[at])

    def span_of(self, start: int, end: int) -> tuple[int, int]:
        """From places in `folded`."""
        return sum(place < start for place in self.places), sum(place < end for place in self.places)

    def written(self, start: int, end: int) -> str:
        return self.folded[self.places[start] : self.places[end - 1] + 1]

    def marks_after(self, end: int) -> str:
        return self.folded[self.places[end - 1] + 1 : self.places[end] if end < len(self.text) else None].strip()
