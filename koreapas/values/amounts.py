"""Amounts in digits or in words: 1,234 and 3억 5천만 and 삼만 오천 and 1.2 million."""

import re

_SMALL_SCALES = {"십": 10, "백": 100, "천": 1000}
_LARGE_SCALES = {"만": 1e4, "억": 1e8, "조": 1e12, "경": 1e16}
_SINO_DIGITS = dict(zip("영일이삼사오육칠팔구", range(10)))
_NATIVE_ONES = {
    "하나": 1, "한": 1, "첫": 1, "둘": 2, "두": 2, "셋": 3, "세": 3, "넷": 4, "네": 4,
    "다섯": 5, "여섯": 6, "일곱": 7, "여덟": 8, "아홉": 9,
}  # fmt: skip
_NATIVE_TENS = {
    "열": 10, "스물": 20, "스무": 20, "서른": 30, "마흔": 40, "쉰": 50,
    "예순": 60, "일흔": 70, "여든": 80, "아흔": 90,
}  # fmt: skip
_ENGLISH_SCALES = {"thousand": 1e3, "million": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
_ENGLISH_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_ENGLISH_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
NUMBER_WORDS = {"초대": 1} | {
    word: number for words in (_ENGLISH_CARDINALS, _ENGLISH_ORDINALS) for number, word in enumerate(words.split())
}

DIGITS = r"(?:\d{1,3}(?:[, ]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?(?:e[-+]?\d{1,2}(?!\d))?|\.\d+)"
# 경기 and 조각 are counters that only begin like a scale.
_SCALE = r"(?:[십백천만억]|조(?![각항])|경(?![기]))"
_IN_DIGITS = re.compile(rf"{DIGITS}(?: ?{_SCALE}+(?: ?{DIGITS})?)*")
_ENGLISH_SCALE = re.compile(rf" ?({'|'.join(_ENGLISH_SCALES)})\b")
_PIECE = re.compile(rf"{DIGITS}|[^ ]")

# Many names are spelled with these syllables, so a numeral in words must be the whole text but for a counter.
_COUNTER = r" ?(?:원|명|개|건|회|위|대|차|장|권|호|등|세|살|층|점|곳|마리|달러|번째|번|째)?$"
_SINO_GROUP = "".join(f"(?:[일이삼사오육칠팔구]?{scale} ?)?" for scale in "천백십") + "[일이삼사오육칠팔구]?"
_SINO = re.compile(rf"(영|(?:{_SINO_GROUP} ?[만억조] ?){{0,3}}{_SINO_GROUP}){_COUNTER}")
_NATIVE = re.compile(rf"({'|'.join(_NATIVE_TENS)})? ?({'|'.join(_NATIVE_ONES)})?{_COUNTER}")


def to_float(digits: str) -> float:
    return float(digits.replace(",", "").replace(" ", ""))


def amount_in_digits(text: str, start: int = 0) -> tuple[float, int] | None:
    """The amount that begins at `start`, and where it ends."""
    match = _IN_DIGITS.match(text, start)
    if not match:
        return None
    amount = _add_scales(match[0])
    if scale := _ENGLISH_SCALE.match(text, match.end()):
        return amount * _ENGLISH_SCALES[scale[1]], scale.end()
    return amount, match.end()


def amount_in_words(text: str) -> float | None:
    if text in NUMBER_WORDS:
        return NUMBER_WORDS[text]
    if (native := _NATIVE.match(text)) and (native[1] or native[2]):
        return _NATIVE_TENS.get(native[1], 0) + _NATIVE_ONES.get(native[2], 0)
    if (sino := _SINO.match(text)) and sino[1].strip():
        return _add_scales(sino[1])
    return None


def _add_scales(text: str) -> float:
    """Korean counts in myriads: 십, 백 and 천 build a group, and 만, 억 or 조 multiplies the whole group."""
    total = group = 0.0
    pending: float | None = None
    for piece in _PIECE.findall(text):
        if piece in _SMALL_SCALES:
            group += (1 if pending is None else pending) * _SMALL_SCALES[piece]
            pending = None
        elif piece in _LARGE_SCALES:
            total += (1 if pending is None and not group else group + (pending or 0)) * _LARGE_SCALES[piece]
            group, pending = 0.0, None
        else:
            pending = _SINO_DIGITS[piece] if piece in _SINO_DIGITS else to_float(piece)
    # Rounded, so that 1.1만 equals 11,000.
    return round(total, 4) + group + (pending or 0)
