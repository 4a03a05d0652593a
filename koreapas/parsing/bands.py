"""A range, of a table with a column for each five years of age or each three hours of the day."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from koreapas.language.sentence import squeezed
from koreapas.parsing.bounds import bounds_of, range_between
from koreapas.parsing.fields import Field
from koreapas.parsing.measure import Measure
from koreapas.parsing.parts import Part, Role, union
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.aggregates import Across
from koreapas.query.expressions.arithmetic import Share
from koreapas.values.units import CLOCK

OLDEST = 200
MIN_BANDS = 3
_AGES = re.compile(
    r"(\d+)(?:세|살)?(?:~|부터|에서)(\d+)(?:세|살)|(\d+)(?:세|살)(이상|이하|미만|초과)|([1-9]0)대(이상)?"
)
_HOURS = re.compile(r"(\d\d?)(?:시|:00)?(?: ?00분|:00)? ?[-~] ?(\d\d?)(?:시(?: ?(59)분)?|:(59)|:00)")
_BARE_HOURS = re.compile(r"([0-2]\d) ?[-~] ?([0-2]\d)()()")
_MOMENT = re.compile(r"(\d\d?)(?:시 ?(?:(\d\d)분)?|:(\d\d))")

Band = tuple[int, int]  # its first and its last


def banded_columns(reading: Reading, share: Part | None) -> Iterator[Measure]:
    figures = reading.profile.measures
    ages = {one: own for one in figures if (own := _ages_in(squeezed(one.name)))}
    hours = {one: own for one in figures if (own := _hours_in(one.name))}
    for found in _AGES.finditer(reading.question.sentence.text) if len(ages) >= MIN_BANDS else ():
        if len(within := _tiling(reading, ages, _ages(found))) > 1:
            yield from _measures(reading, within, ages, reading.question.span(*found.span()).pieces, share)
    for band, pieces in _hours_said(reading) if len(hours) >= MIN_BANDS else ():
        if within := _tiling(reading, hours, band):
            yield from _measures(reading, within, hours, pieces, share)
    moments = {one: own for one in figures if (own := _moment_of(one.name))}
    for amount in reading.question.amounts if len(moments) >= MIN_BANDS else ():
        minute = int(amount.size // 60)
        if amount.unit == CLOCK.name and (within := _tiling(reading, moments, (minute, minute))):
            yield from _measures(reading, within, moments, reading.question.span(amount.start, amount.end).pieces, None)


def _tiling(reading: Reading, bands: Mapping[Field, Band], wanted: Band) -> list[Field]:
    """The fewest columns that make up just that range. Of 남자 0~4세 and 여자 0~4세, the question must choose."""
    (start, end), found = wanted, list[Field]()
    while start <= end:
        fitting = {
            one: (last, reading.links[one.place].pieces.bit_count())
            for one, (first, last) in bands.items()
            if first == start and last <= end
        }
        best = [one for one in fitting if fitting[one] == max(fitting.values())]
        if len(best) != 1:
            return []
        found, start = found + best, bands[best[0]][1] + 1
    return found


def _measures(
    reading: Reading, within: list[Field], bands: Mapping[Field, Band], pieces: int, share: Part | None
) -> Iterator[Measure]:
    shared = union(reading.links[one.place].pieces | reading.links[one.place].asked for one in within)
    identity = (bands[within[0]][0], bands[within[-1]][1]) if len(within) > 1 else (Role.MEASURE, within[0].name)
    part = reading.part("ages", [], [(pieces | shared, Role.MEASURE)], 2.0, identity)
    node = Across("sum", tuple(one.node for one in within)) if len(within) > 1 else within[0].node
    yield Measure(node, (part,), tuple(within), "number")
    if share and (every := _tiling(reading, bands, (0, max(last for _, last in bands.values())))):
        whole = Across("sum", tuple(one.node for one in every))
        totals = union(reading.links[one.place].pieces for one in reading.profile.measures if one not in bands)
        among = reading.part("siblings", ["of ages"], [(totals | reading.question.cued("all"), Role.OPERAND)])
        yield Measure(Share(node, whole), (part, share, among), tuple(within), "share", (whole, node))


def _hours_in(name: str) -> Band | None:
    found = _HOURS.search(name) or _BARE_HOURS.fullmatch(name)
    return (int(found[1]), (int(found[2]) or 24) - (not (found[3] or found[4]))) if found else None


def _moment_of(name: str) -> Band | None:
    """In minutes."""
    found = _MOMENT.fullmatch(name)
    return ((minute := 60 * int(found[1]) + int(found[2] or found[3] or 0)), minute) if found else None


def _hours_said(reading: Reading) -> Iterator[tuple[Band, int]]:
    question = reading.question
    clocks = [one for one in sorted(question.amounts) if one.unit == CLOCK.name]
    if len(clocks) == 1 and not clocks[0].size % 3600:
        mention, hour = question.span(clocks[0].start, clocks[0].end), int(clocks[0].size // 3600)
        if not bounds_of(question, mention):
            yield (hour, hour), mention.pieces
    for low, high in pairwise(clocks) if not question.cued("change") else ():
        ends = question.span(low.start, low.end), question.span(high.start, high.end)
        first, last = low.size / 3600, high.size / 3600
        if (joining := range_between(question, *ends)) is not None and first.is_integer() and last.is_integer():
            last += 12 * (last <= first)  # 낮 12시부터 3시까지
            before = question.cue_after(ends[1].last, "before", reach=1)
            yield (
                (int(first), int(last) - 1),
                ends[0].pieces | ends[1].pieces | joining | (before.pieces if before else 0),
            )


def _ages_in(name: str) -> Band | None:
    if found := _AGES.search(name.replace("+", "이상").replace("이상세", "세이상")):
        return _ages(found)
    single = re.search(r"(?<![\d~])(\d+)세$", name)
    return (int(single[1]), int(single[1])) if single else None


def _ages(found: re.Match[str]) -> Band:
    if found[1]:
        return int(found[1]), int(found[2])
    if found[5]:
        return int(found[5]), OLDEST if found[6] else int(found[5]) + 9
    age = int(found[3])
    return {"이상": (age, OLDEST), "초과": (age + 1, OLDEST), "이하": (0, age), "미만": (0, age - 1)}[found[4]]
