"""English words as Hangul spells them: cloud and 클라우드 have the same consonants, and PC is read 피씨."""

import re
import unicodedata
from functools import lru_cache

MIN_SOUNDS = 3

_LETTERS = (
    """에이 비 씨 디 이 에프 지 에이치 아이 제이 케이 엘 엠 엔 오 피 큐 알 에스 티 유 브이 더블유 엑스 와이 제트"""
)
_LETTER_NAMES = dict(zip("abcdefghijklmnopqrstuvwxyz", _LETTERS.split()))
_OF_JAMO = {
    "KIYEOK": "k", "KHIEUKH": "k", "TIKEUT": "t", "THIEUTH": "t", "PIEUP": "p", "PHIEUPH": "p", "SIOS": "s",
    "CIEUC": "j", "CHIEUCH": "j", "MIEUM": "m", "NIEUN": "n", "RIEUL": "l", "HIEUH": "h",
}  # fmt: skip
_SPELLINGS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        ("[ts]ion", "sn"), ("ture", "j"), ("t?ch", "j"), ("sh|th|c(?=[eiy])", "s"), ("ph|[bfv]", "p"), ("x", "ks"),
        ("ght?", "t"), ("ng(?![aeiou])|n(?=[kc])", "n"), ("g(?=e$|y)|z", "j"), ("[cgq]", "k"), ("d", "t"),
        ("r(?![aeiouy])|re$|wh", ""), ("r", "l"),
    )
]  # fmt: skip


@lru_cache(maxsize=16384)
def sounds_of(word: str) -> str:
    """Its consonants, without the differences that Hangul does not keep."""
    if word.isascii():
        for spelling, sound in _SPELLINGS:
            word = spelling.sub(sound, word)
        sounds = re.sub("[^ktpsjmnlh]", "", word)
    else:
        sounds = "".join(map(_sound_of_jamo, unicodedata.normalize("NFD", word)))
    return re.sub(r"(.)\1+", r"\1", sounds)


def _sound_of_jamo(jamo: str) -> str:
    *_, place, name = f"_ _ {unicodedata.name(jamo, '')}".split()
    if place == "JONGSEONG" and name in ("IEUNG", "SIOS"):
        return "n" if name == "IEUNG" else "t"
    return _OF_JAMO.get(name.removeprefix("SSANG"), "")


def spelled_out(letters: str) -> set[str]:
    name = "".join(_LETTER_NAMES.get(letter, letter) for letter in letters)
    return {name, name.replace("씨", "시")}
