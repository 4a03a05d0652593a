"""The characters that a reader sees on a page, and the lines and phrases that they make."""

import re
import statistics
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from koreapas.tables.readers.lines import is_missing, is_number
from koreapas.tables.readers.surroundings import raised
from koreapas.text import tidy

# Distances are in the sizes of the characters beside them.
WORD_GAP, PHRASE_GAP, SPACED_OUT = 0.2, 0.75, 2.5
COLUMN_GAP = 1.6
SAME_LINE = 0.45
SMALL, LIFTED = 0.85, 0.12  # a superscript's size, and how far its middle is above its line's
WATERMARK_SIZE = 2.5  # times the page's usual
MAX_TILT = 0.05

UNKNOWN = "\ufffd"

_UNMAPPED = re.compile(r"\(cid:\d+\)")  # its font does not say which character it is
_SYLLABLE = re.compile(r"\(?[가-힣]\)?")
_GLUED_PERIODS = re.compile(r"\d{1,2}\.\d{1,2}[월일]|\d{4}년")


class Glyph(NamedTuple):
    """A character, or a run of them."""

    text: str
    left: float
    right: float
    top: float
    bottom: float

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_figure(self) -> bool:
        return is_number(self.text) or (is_missing(self.text) and not self.text.isalpha()) or self.text == ".."


def joined(glyphs: Sequence[Glyph], gap: str = "") -> Glyph:
    tallest = max(glyphs, key=lambda one: one.size)
    return tallest._replace(text=gap.join(one.text for one in glyphs), left=glyphs[0].left, right=glyphs[-1].right)


def seen_glyphs(characters: Sequence[dict[str, Any]]) -> list[Glyph]:
    """Without a watermark, which is tilted or very large, and with bold that was drawn twice only once."""
    level = [one for one in characters if abs(one["matrix"][1]) <= MAX_TILT * abs(one["matrix"][0]) and one["upright"]]
    glyphs = [
        Glyph(_UNMAPPED.sub(UNKNOWN, one["text"]), one["x0"], one["x1"], one["top"], one["bottom"]) for one in level
    ]
    usual = statistics.median(one.size for one in glyphs) if glyphs else 0
    kept: list[Glyph] = []
    near: dict[tuple[str, int, int], Glyph] = {}
    for one in (one for one in glyphs if 0 < one.size <= WATERMARK_SIZE * usual):
        x, y, reach = round(one.left), round(one.top), min(1.0, 0.4 * (one.right - one.left))
        twins = (near.get((one.text, x + across, y + down)) for across in (0, -1, 1) for down in (0, -1, 1))
        if not any(twin and abs(twin.left - one.left) <= reach and abs(twin.top - one.top) <= 1 for twin in twins):
            near[one.text, x, y] = one
            kept.append(one)
    return kept


def lines_of(glyphs: Iterable[Glyph]) -> list[list[Glyph]]:
    """From the top, each as its words from the left."""
    lines: list[list[Glyph]] = []
    middles: list[Glyph] = []
    for one in sorted(glyphs, key=lambda one: one.y):
        if lines and one.y - middles[-1].y <= SAME_LINE * max(one.size, middles[-1].size):
            lines[-1].append(one)
            middles[-1] = one if one.size > middles[-1].size / SMALL else middles[-1]
        else:
            lines.append([one])
            middles.append(one)
    return [words for line in lines if (words := _words(_without_marks(sorted(line, key=lambda one: one.x))))]


def _without_marks(line: list[Glyph]) -> list[Glyph]:
    kept: list[Glyph] = []
    mark: list[Glyph] = []
    for one in [*line, None]:
        last = kept[-1] if kept else None
        is_small = one and last and one.size < SMALL * last.size and one.left - (mark or kept)[-1].right < last.size / 2
        if one and last and is_small and last.y - one.y > LIFTED * last.size:
            mark.append(one)
            continue
        if mark and (text := raised(joined(mark).text, joined(kept[-6:]).text)):
            kept.append(joined(mark)._replace(text=text))
        kept += [one] if one else []
        mark = []
    return kept


def _words(line: list[Glyph]) -> list[Glyph]:
    words: list[list[Glyph]] = [[]]
    for one in line:
        word = words[-1]
        is_apart = word and one.left - word[-1].right > WORD_GAP * max(one.size, word[-1].size)
        if (
            one.text.isspace()
            or is_apart
            or (word and one.text.isdecimal() and _GLUED_PERIODS.fullmatch(joined(word).text))
        ):
            words.append([])
        if not one.text.isspace():
            words[-1].append(one)
    return [joined(word) for word in words if word]


def phrases_of(words: Sequence[Glyph]) -> list[Glyph]:
    """What could be one cell."""
    is_row_of_figures = sum(one.is_figure for one in words) > 2
    phrases: list[list[Glyph]] = []
    for word in words:
        if phrases and _goes_on(phrases[-1][-1], word, is_label=is_row_of_figures and len(phrases) == 1):
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return [joined(phrase, " ") for phrase in phrases]


def _goes_on(last: Glyph, word: Glyph, is_label: bool) -> bool:
    gap = (word.left - last.right) / max(word.size, last.size)
    if all(_SYLLABLE.fullmatch(one.text) for one in (last, word)):
        return gap < SPACED_OUT  # 합   계
    if is_label and (last.text == "-" or word.is_figure):
        return gap < SPACED_OUT and not word.is_figure  # a bullet goes with its label, and the first figure does not
    return gap < PHRASE_GAP and not all(one.is_figure or one.text[:1].isdecimal() for one in (last, word))


def runs_of(words: Sequence[Glyph]) -> list[Glyph]:
    """The parts of a line that belong to different columns of a page."""
    runs = [[words[0]]]
    for before, word in pairwise(words):
        runs += [[]] * (word.left - before.right > COLUMN_GAP * word.size)
        runs[-1].append(word)
    return [joined(run, " ") for run in runs]


def text_of(words: Iterable[Glyph]) -> str:
    return tidy(" ".join(word.text for word in words))
