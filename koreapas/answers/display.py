"""An answer as a person reads it: figures with their units and thousands marks, lists as tables, and its source."""

import re
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from koreapas.answers.cells import one_of_each_table
from koreapas.query.result import ResultColumn

if TYPE_CHECKING:
    from koreapas.answers.answer import Answer

NAMED_SOURCES = 3
_BARE = re.compile(r"(?P<sign>[-+△▲]?)(?P<whole>[1-9]\d{3,})(?P<rest>(?:\.\d+)?\D*)")


class Listing(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    is_figure: list[bool]


def with_thousands(text: str) -> str:
    found = _BARE.fullmatch(text)
    return f"{found['sign']}{int(found['whole']):,}{found['rest']}" if found else text


def with_unit(text: str, unit: str | None) -> str:
    """1,200원, but 1,200 천 원 and 3 km."""
    if not unit or text.endswith(unit):
        return text
    return f"{text}{unit}" if unit == "%" or (len(unit) == 1 and "가" <= unit <= "힣") else f"{text} {unit}"


def headline(answer: "Answer") -> str | None:
    """Its one value; None if it has none, or is a table."""
    if len(answer.items) > 1 or len(answer.columns) > 1 or answer.text is None:
        return None
    is_figure = answer.columns[0].is_figure if answer.columns else bool(answer.unit) or answer.operation != "NONE"
    return with_unit(with_thousands(answer.text) if is_figure else answer.text, answer.unit)


def listing(answer: "Answer") -> Listing | None:
    """Its table; None if it has a headline, or no answer."""
    if answer.text is None or headline(answer) is not None:
        return None
    if not answer.columns:
        return Listing([answer.place.column_name if answer.place else ""], [[item] for item in answer.items], [False])
    texts = [[*map(with_thousands, one.texts)] if one.is_figure else one.texts for one in answer.columns]
    rows = [[*row] for row in zip(*texts)]
    return Listing([*map(heading_of, answer.columns)], rows, [one.is_figure for one in answer.columns])


def heading_of(column: ResultColumn) -> str:
    return f"{column.name} ({column.unit})" if column.unit and column.unit not in column.name else column.name


def source_names(answer: "Answer") -> list[str]:
    """Each file and sheet that its cells are in."""
    places = dict.fromkeys((cell.file, cell.sheet) for cell in one_of_each_table(answer.cells))
    return [name for file, sheet in places if (name := " · ".join(filter(None, [PurePath(file).name, sheet])))]


def source_of(answer: "Answer") -> str:
    """In a line, in Korean."""
    names, title = source_names(answer), answer.place.title if answer.place else ""
    if len(names) > NAMED_SOURCES:
        return f"{', '.join(names[:NAMED_SOURCES])} 외 {len(names) - NAMED_SOURCES:,}개"
    return " · ".join(filter(None, [", ".join(names), title * (len(names) < 2)]))
