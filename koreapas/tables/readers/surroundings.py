"""The text before a document's table: its title, and the headings that it stands under."""

import re
from collections.abc import Sequence

from koreapas.tables.readers.grid import Grid
from koreapas.text import tidy

MAX_TITLE_LENGTH = 80  # characters; a longer line is prose
MAX_HEADING_LENGTH = 40
MIN_SUBJECT_LENGTH = 12
MAX_TITLE_LINES = 3

_ASIDE = ("(", "[단위", "단위", "<단위", "기준일")  # it goes with the title above it
_NOT_A_TITLE = re.compile(r"[※*]|주 ?\d*[):]|자료 ?:|출처|.*(?:다\.$|이하 ?여백)|- ?\d+ ?-$|\d+ ?/ ?\d+$")
# The marks of headings, from the outermost.
_LEVELS = [
    re.compile(mark)
    for mark in (
        r"[Ⅰ-Ⅻ]|[IVX]+\.|제 ?\d+ ?[장절]|[<\[]? ?(?:붙임|별첨|참고)|\(.*기준\)$",
        r"\d+\. ",
        r"[가-하]\. ",
        "[□■①-⑳]",
    )
]
_NOTE_MARK = re.compile(r"(?:(?:주? ?\d+\)|[*†‡]+|\[[^\]]{1,20}\]),? ?)+")
_RAISED = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")


class Surroundings:
    def __init__(self) -> None:
        self._lines: list[str] = []  # since the last table
        self._headings: dict[int, str] = {}  # by level
        self._subject = ""  # from the document's own title, without its dates and figures

    def add(self, text: str) -> None:
        for line in filter(None, map(tidy, text.splitlines())):
            self._lines = [*self._lines[-MAX_TITLE_LINES:], line]
            if not self._subject and MIN_SUBJECT_LENGTH <= len(line) <= MAX_TITLE_LENGTH:
                self._subject = " ".join(word for word in line.split() if not any(map(str.isdecimal, word))) or " "
            level = next((level for level, mark in enumerate(_LEVELS) if mark.match(line)), None)
            if level is not None and len(line) <= MAX_HEADING_LENGTH:
                self._headings = {at: one for at, one in self._headings.items() if at < level} | {level: line}

    def describe(self, grid: Grid) -> None:
        """A table of one line with no figures is a banner, and is itself the heading of what follows."""
        texts = [text for row in grid.rows for text in row if text]
        grid.heading = title_from_lines(self._lines)
        grid.context = " ".join(one for one in (self._subject, *self._headings.values()) if one not in grid.heading)
        if sum(map(any, grid.rows)) == 1 and len(texts) <= 2:
            self.add(" ".join(texts))
        else:
            self._lines = []


def title_from_lines(lines: Sequence[str]) -> str:
    """The short line above a table, with the lines of units and dates that may stand between them."""
    taken: list[str] = []
    for text in reversed(lines[-MAX_TITLE_LINES:]):
        if len(text) > MAX_TITLE_LENGTH or _NOT_A_TITLE.match(text):
            break
        taken.insert(0, text)
        if not text.startswith(_ASIDE):
            break
    return " ".join(taken)


def raised(text: str, before: str) -> str:
    """What is kept of a superscript. A note's mark goes, so that 275¹ is not 2751; a power, as in m² or 10³, stays."""
    before = before.rstrip()
    is_power = re.fullmatch(r"[-+]?\d+", text) and re.search(r"(?:m|[×x*] ?10|^10)$", before)
    if is_power:
        return text.translate(_RAISED)
    return (
        "" if before and (_NOTE_MARK.fullmatch(text.strip()) or re.fullmatch(r"[\d,)pe]{1,3}", text.strip())) else text
    )
