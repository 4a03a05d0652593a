"""The characters and rules in a picture, through Tesseract. It needs the extra `ocr`."""

import re
from functools import cache
from typing import Any

import numpy as np

from koreapas.tables.readers.pdf.ruled import Rule, joined_rules
from koreapas.tables.readers.pdf.text import Glyph

RESOLUTION = 300  # dots an inch, at which a page is drawn
POINTS = 72 / RESOLUTION  # to a dot
TEXT_HEIGHT = 40  # dots, at which Tesseract reads best
INK = 0.7  # of the paper's lightness, below which a dot is a part of a letter or a rule
SURE = 80  # of 100: a figure that is read with less confidence is marked, and is then no number
TAIL = 0.08  # of a figure's height
LANGUAGES = "kor+eng"

REMEDY = 'install "koreapas[ocr]" and Tesseract with its Korean data'
WARNING = "this table was read from a picture by OCR, so check each figure against it"

_FIELDS = ("level", "text", "conf", "left", "top", "width", "height")
_LINE_LEVEL = 4
_GROUPED = re.compile(r"[-△▲▼]?\d{1,3}(?:[.,]\d{3})+")


@cache
def has_ocr() -> bool:
    try:
        import pytesseract

        return {*LANGUAGES.split("+")} <= {*pytesseract.get_languages()}
    except (ImportError, OSError):
        return False


def recognised(image: Any) -> tuple[list[Glyph], list[Rule], list[Rule]]:
    """Of a picture at RESOLUTION: its words, and its rules across and down, in points."""
    import pytesseract

    grey = np.array(image.convert("L"))
    paper = np.median(grey)
    ink = grey < INK * paper if paper > 127 else grey > 255 - INK * (255 - paper)
    across, down = _runs(ink, 3 * TEXT_HEIGHT), _runs(ink.T, 2 * TEXT_HEIGHT)
    for mask, runs in ((grey, across), (grey.T, down)):  # a rule would be read as a letter
        for at, start, end in runs:
            mask[max(0, at - 2) : at + 3, start:end] = paper
    found = pytesseract.image_to_data(grey, LANGUAGES, "--psm 6", output_type="dict")
    glyphs, line = [], (0.0, 0.0)
    for level, text, sureness, left, top, width, height in zip(*(found[name] for name in _FIELDS)):
        if level == _LINE_LEVEL:
            line = top * POINTS, (top + height) * POINTS
        elif text.strip():
            doubt = "?" * (sureness < SURE and any(map(str.isdecimal, text)))
            text = _with_true_mark(text, ink[top : top + height, left : left + width])
            glyphs.append(Glyph(text + doubt, left * POINTS, (left + width) * POINTS, *line))
    rules = ([Rule(*(POINTS * one for one in run)) for run in runs] for runs in (across, down))
    return glyphs, joined_rules(next(rules)), joined_rules(next(rules))


def _with_true_mark(text: str, ink: np.ndarray) -> str:
    """Tesseract is as sure of 1.340 as of 1,340. A comma reaches below the digits."""
    if not _GROUPED.fullmatch(text) or not ink.any():
        return text
    lowest = (len(ink) - ink[::-1].argmax(axis=0))[ink.any(axis=0)]
    has_tail = lowest.max() - np.percentile(lowest, 75) > TAIL * len(ink)
    return text.replace(".", ",") if has_tail else text if "." in text else f"{text}?"


def _runs(ink: np.ndarray, least: int) -> list[tuple[int, int, int]]:
    """Each long run of ink along a row: that row, and where the run starts and ends."""
    steps = np.diff(np.pad(ink, ((0, 0), (1, 1))).astype(np.int8), axis=1)
    (rows, starts), (_, ends) = np.nonzero(steps == 1), np.nonzero(steps == -1)
    is_long = ends - starts >= least
    return list(zip(rows[is_long].tolist(), starts[is_long].tolist(), ends[is_long].tolist()))
