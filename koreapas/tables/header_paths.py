"""A header's levels, and the period that it names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from koreapas.tables.table import Table
from koreapas.values.periods import Grain, Period, read_period

MAX_PERIOD_WORDS = 3

_WORD = re.compile(r"[^\s_()\[\]]+")
_FORMULA_MARK = re.compile(r"\(?(?<![A-Za-z가-힣\d])[A-Fa-f]\)$")  # 2024년 예산(A) and 2025년 예산(B) are one measure
_GLUED_TOTAL = re.compile(r"(?<=[기월년])(?=[합소누]?계$)")
_TERM_AND_YEAR = re.compile(r"제 ?(\d+) ?기 ?\(?(?:(?:19|20)\d\d[^제~]*?(?:부터|~) ?)?((?:19|20)\d\d)")


class DatedName(NamedTuple):
    period: Period
    written: str  # the period, as the header has it
    rest: str


def header_path(table: Table, column: int) -> tuple[str, ...]:
    name, source = table.header[column], table.source
    return source.header_paths.get(name, (name,)) if source else (name,)


def split_period(path: Sequence[str]) -> DatedName | None:
    """("2018", "01월", "건수") and ("건수(2018년 1월)",) both name January 2018."""
    found, rest = [], []
    for level in path:
        period, written, other = _period_in(level)
        found += [(period, written)] if period else []
        other = _FORMULA_MARK.sub("", other).strip() if period or found else other
        rest += [other] if other not in ("", "연간") else []
    if len(found) == 2 and found[0][0].grain == Grain.YEAR and not found[1][0].has_year:
        within = found[1][0].in_year(found[0][0].moment.year)
        found = [(within, str(within))] if within else []
    return DatedName(*found[0], " ".join(rest)) if len(found) == 1 else None


def _period_in(text: str) -> tuple[Period | None, str, str]:
    """At its start or its end: the period, its text, and the rest."""
    text = _GLUED_TOTAL.sub(" ", text)
    if period := read_period(text):
        return period, text, ""
    words = list(_WORD.finditer(text))
    for count in range(min(MAX_PERIOD_WORDS, len(words) - 1), 0, -1):
        for start, end in ((words[0].start(), words[count - 1].end()), (words[-count].start(), words[-1].end())):
            if period := read_period(text[start:end]):
                return period, text[start:end], f"{text[:start].rstrip('([')} {text[end:].lstrip(')]')}".strip(" _")
    return None, "", text


def first_term_year(title: str) -> int | None:
    """A statement says that 제53기 ended in 2021, which dates all its terms."""
    years = {int(year) - int(term) + 1 for term, year in _TERM_AND_YEAR.findall(title)}
    return years.pop() if len(years) == 1 else None
