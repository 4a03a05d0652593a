"""Periods or places across the top of a table are values, so the parser sees them as a column."""

import re

from koreapas.language.sentence import squeezed
from koreapas.language.words import Words
from koreapas.query.steps.columns import Unpivot
from koreapas.tables.column import Kind
from koreapas.tables.header_paths import split_period
from koreapas.tables.stated_units import UNMEASURED
from koreapas.tables.totals.names import is_total_name
from koreapas.tables.typed import TypedTable
from koreapas.values.regions import PROVINCE_OF, is_region

MIN_PLACES, PLACES_SHARE = 4, 0.8  # of the columns of figures
PLACE_NAME, COUNTRY_NAME = "지역", "국가"

_ONLY_ENDS_LIKE_ONE = re.compile(r"(?:[인가기도창입출]구|[활이운아노출변행]동|[직질환]군|[전표공고]시)$")


def turned(table: TypedTable, words: Words) -> Unpivot | None:
    if len({one.period for column in table.columns if (one := split_period(column.path))}) > 1:
        return Unpivot()
    figures = [one.name for one in table.columns if one.kind == Kind.NUMBER and not UNMEASURED.search(one.name)]
    members = [name for name in figures if not is_total_name(name) and name != "전국"]
    countries = {name for group in words.rivals.get("미국", ()) for name in group}
    counts = {
        PLACE_NAME: sum(map(_is_a_place, members)),
        COUNTRY_NAME: sum(squeezed(name) in countries for name in members),
    }
    fitting = (name for name, count in counts.items() if count >= max(MIN_PLACES, PLACES_SHARE * len(members)))
    name = next(fitting, None)
    return Unpivot(tuple(figures), name) if name and name not in table.names else None


def _is_a_place(header: str) -> bool:
    """강남구, or 경기 수원."""
    first, *rest = header.split() or [""]
    if rest:
        return first in PROVINCE_OF and len(rest) == 1 and (is_region(rest[0]) or len(rest[0]) == 2)
    return is_region(first) and not _ONLY_ENDS_LIKE_ONE.search(first)
