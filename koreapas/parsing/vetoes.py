"""Readings that are not trusted however well they score, since a rule can tell that the table lacks what is asked."""

import re
from collections.abc import Iterator

from koreapas.parsing.drafts import Draft
from koreapas.parsing.fields import Field
from koreapas.parsing.parts import places_of, union
from koreapas.parsing.reading import Reading
from koreapas.values.units import stated_unit

_ASKED_UNIT = re.compile(r"몇[십백천만억]*(원|달러|명|건|개(?![월년])|톤|평|살)")
_COUNTED = {"quantity", "count", "people"}
_IN_ITS_UNIT = ("number", "sum", "mean", "median", "min", "max", "change", "fall", "gap")


def vetoed_pieces(reading: Reading, draft: Draft) -> int:
    """Those that it only seems to have read."""
    return union([*_other_unit(reading, draft), *_false_columns(reading, draft), *_near_misses(reading, draft)])


def _other_unit(reading: Reading, draft: Draft) -> Iterator[int]:
    """몇 명, of a column in 원."""
    measure, question = draft.series.measure, reading.question
    gives_it = not draft.shape.endswith(("name", "part", "rank", "count", "two", "yes or no", "each"))
    if measure and measure.is_plain and gives_it and draft.series.kind in _IN_ITS_UNIT:
        for found in _ASKED_UNIT.finditer(question.sentence.text):
            if not _can_be_in(measure.fields[0], found[1]):
                yield question.span(*found.span()).pieces


def _can_be_in(one: Field, name: str) -> bool:
    own, asked = one.column.unit, stated_unit(name)
    if own.name:
        return own.mixes_with(asked) or (own.is_count and asked.is_count)
    if asked.is_money:
        return "money" in one.classes or not one.classes & _COUNTED
    return bool(one.classes & _COUNTED) or not (asked.is_count and one.classes & {"rate"})


def _false_columns(reading: Reading, draft: Draft) -> Iterator[int]:
    """매출액 is not 매출수량, and the day on which a file was made is not when a thing was built."""
    measure = draft.series.measure
    if (
        measure
        and measure.is_plain
        and (clashing := reading.links[measure.fields[0].place].clashing) & ~draft.state.read
    ):
        yield clashing
    if (one := draft.output) and "stamp" in one.traits and not (link := reading.links[one.place]).pieces:
        yield link.asked


def _near_misses(reading: Reading, draft: Draft) -> Iterator[int]:
    """What is left of a word that is taken for a name: the 9 of 제9주차장, or the 림 of 혜림학교 for 혜인학교."""
    question = reading.question
    cells = union(link.pieces for link in reading.linked.values)
    for part in draft.state.parts():
        if "value" in part.features and "value: whole" not in part.features:
            named = part.claims[0][0]
            words = union(question.word_around(place) for place in places_of(named))
            for place in places_of(words & ~draft.state.read):
                piece = question.pieces[place]
                is_name = not piece.tags or piece.text.isdecimal() or (cells & ~reading.linked.in_headers) >> place & 1
                if is_name and not (piece.text.isascii() and piece.text.isalpha()):
                    yield 1 << place
