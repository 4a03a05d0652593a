"""The conditions on dates and periods that a question could mean."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from koreapas.language.question import Cue, Question
from koreapas.language.times import Time, within
from koreapas.parsing.atoms import Atom, beside, make, naming, rows_of
from koreapas.parsing.bounds import bounds_of, range_between
from koreapas.parsing.fields import Field
from koreapas.parsing.parts import Role, when
from koreapas.parsing.profile import Profile
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.comparisons import Between, Comparison, OneOf
from koreapas.query.expressions.dates import DatePart, MadeDate
from koreapas.query.expressions.logic import Connective
from koreapas.query.expressions.references import Constant
from koreapas.query.node import Expression
from koreapas.values.periods import DAY, NO_YEAR, WEEKDAYS, Grain, Period
from koreapas.values.units import CLOCK

CALENDARS = 3  # that a period is tried on

_THROUGH = re.compile(" ?(?:부터|~) ?")
_DAYS = {day: (day,) for day in WEEKDAYS} | {"주말": WEEKDAYS[5:], "평일": WEEKDAYS[:5], "주중": WEEKDAYS[:5]}


class Calendar(NamedTuple):
    """A column of dates or periods, with any beside it that hold their quarters or months, and days."""

    field: Field
    month: Field | None = None
    day: Field | None = None

    def node(self, period: Period) -> Expression:
        if self.month and period.has_year and Grain.YEAR < min(period.grain, Grain.MONTH) <= self.month.grain:
            return MadeDate(
                self.field.node,
                self.month.node,
                self.day.node if self.day and self.day.kind == "number" and period.grain >= Grain.DAY else None,
            )
        return self.month.node if self.month and not period.has_year else self.field.node

    def equal(self, period: Period) -> Expression:
        if (period.grain <= self.field.grain and (period.has_year or not self.month)) or not (self.month or self.day):
            return Comparison("=", self.field.node, constant_of(period))
        at, grain = period.moment, min(period.grain, Grain.MONTH)
        tests = [Comparison("=", self.field.node, Constant(str(at.year)))] if self.month and period.has_year else []
        month = Period.of(NO_YEAR if self.month else at.year, at.month, grain=grain)
        assert month is not None
        tests.append(Comparison("=", (self.month or self.field).node, constant_of(month)))
        if period.grain >= Grain.DAY:
            if not self.day:
                return Comparison("=", self.field.node, constant_of(period))
            tests.append(Comparison("=", self.day.node, Constant(self.day.numbered.get(at.day, at.day))))
        return Connective("and", tuple(tests)) if len(tests) > 1 else tests[0]


def constant_of(period: Period) -> Constant:
    return Constant(str(period))


def calendars_of(profile: Profile) -> list[Calendar]:
    times = profile.of_kind("time")
    day = next(
        (
            one
            for one in profile.of_kind("number", "code", "text")
            if one.name.endswith(("일", "day", "Day")) and 20 < one.distinct <= 33
        ),
        None,
    )
    month = next((one for one in times if one.column.is_yearless and one.grain < Grain.DAY), None)
    year = next((one for one in times if one.grain == Grain.YEAR), None) if month else None
    found = [Calendar(year, month, day)] if year else []
    return found + [
        Calendar(one, None, day if one.grain == Grain.MONTH else None)
        for one in times
        if not year or one not in (year, month)
    ]


def time_atoms(reading: Reading) -> Iterator[Atom]:
    question, calendars = reading.question, calendars_of(reading.profile)
    condition: Expression
    times = [_as_before(reading, time) for time in question.times]
    ranged = {
        time
        for pair in pairwise(times)
        for time in pair
        if _THROUGH.fullmatch(question.sentence.folded, *_gap(question, *pair)) and not pair[0].is_day_alone
    }
    for time in times:
        mention = question.span(time.start, time.end)
        assumption = _assumption(reading, time)
        for calendar, named, features, prior in _likeliest(reading, calendars, mention):
            if time in ranged:
                features, prior = [*features, "ends a range"], prior - 1.2
            one, claims = calendar.field, [(mention.pieces, Role.VALUE), (named, Role.CONDITION)]
            if (
                one.column.is_yearless
                and not calendar.month
                and time.period.has_year
                and str(time.period.moment.year) in reading.profile.description
            ):
                time = time._replace(period=time.period.in_year(NO_YEAR) or time.period)  # the title has the year
            if time.is_day_alone:
                equal: Expression = Comparison("=", DatePart(one.node, "day"), Constant(time.period.moment.day))
            else:
                equal = (
                    Between(one.node, constant_of(time.period), constant_of(time.last))
                    if time.last
                    else calendar.equal(time.period)
                )
            bounds = (
                []
                if time.is_day_alone
                else [one for one in bounds_of(question, mention) if one.features[0] not in ("than high", "than low")]
            )
            if (rows := rows_of(reading, equal)) is not None and rows.any():
                periods = () if time.is_day_alone or time.last else (time.period,)
                own = [
                    *features,
                    time.period.grain.name.lower(),
                    *when(time.is_relative, "relative"),
                    *when(bounds, "has a bound"),
                ]
                yield make(
                    reading,
                    "period",
                    one,
                    equal,
                    claims,
                    own,
                    prior + 0.5,
                    is_naming=True,
                    periods=periods,
                    assumption=assumption,
                )
                yield from beside(reading, one, equal, claims, prior - 0.5)
                if (end := question.sentence.text[time.end - 1]) in "말초" and (
                    period := _end_of(one, rows, end == "말")
                ):
                    yield make(
                        reading,
                        "end",
                        one,
                        calendar.equal(period),
                        claims,
                        features,
                        prior + 2,
                        is_naming=True,
                        periods=(period,),
                    )
            for bound in bounds:
                edge = time.last if time.last and bound.sign in (">", "<=") else time.period
                condition = Comparison(bound.sign, calendar.node(edge), constant_of(edge))
                yield make(
                    reading,
                    "since",
                    one,
                    condition,
                    [*claims, (bound.pieces, Role.BOUND)],
                    [*features, *bound.features],
                    prior + bound.prior,
                    assumption=assumption,
                )
            if denial := question.cue_after(mention.last, "except"):
                yield make(
                    reading,
                    "denial",
                    one,
                    Comparison("!=", one.node, constant_of(time.period)),
                    [*claims, (denial.pieces, Role.BOUND)],
                    ["period"],
                    prior,
                )
    for low, high in pairwise(times):
        ends = question.span(low.start, low.end), question.span(high.start, high.end)
        if (joining := range_between(question, *ends)) is not None and not low.is_day_alone:
            mention = Cue(ends[0].pieces | ends[1].pieces, ends[0].first, ends[1].last)
            for calendar, named, features, prior in _likeliest(reading, calendars, mention):
                finest = max(low.period, high.period, key=lambda period: period.grain)
                condition = Between(
                    calendar.node(finest), constant_of(low.period), constant_of(high.last or high.period)
                )
                claims = [(mention.pieces, Role.VALUE), (joining, Role.BOUND), (named, Role.CONDITION)]
                yield make(
                    reading,
                    "span",
                    calendar.field,
                    condition,
                    claims,
                    features,
                    prior + 1,
                    periods=(low.period, high.period),
                    assumption=_assumption(reading, low),
                )
    yield from _days_and_hours(reading, [calendar for calendar in calendars if calendar.field.grain >= Grain.DAY])


def _gap(question: Question, first: Time, second: Time) -> tuple[int, int]:
    """What was typed between them."""
    return question.sentence.places[first.end - 1] + 1, question.sentence.places[second.start]


def _end_of(one: Field, rows: np.ndarray, is_last: bool) -> Period | None:
    """2019년 말, among months, is the last that the table has of that year."""
    column, rows = one.column, np.flatnonzero(rows)
    if column.grains is None or one.grain >= Grain.DAY or len(set(column.values[rows].tolist())) < 2:
        return None
    row = rows[column.values[rows].argmax() if is_last else column.values[rows].argmin()]
    return Period(column.values[row], Grain(column.grains[row]))


def _as_before(reading: Reading, time: Time) -> Time:
    """After 2023년 5월, 6월은? is in the same year."""
    before = [atom.periods[0] for atom in reading.context.atoms if atom.periods] if reading.context else []
    return within(time, before[0]) if before and before[0].has_year and not before[0].is_term else time


def _assumption(reading: Reading, time: Time) -> str:
    if not time.is_relative:
        return ""
    source = "the table's date" if reading.profile.as_of else "today"
    return (
        f"{reading.question.sentence.written(time.start, time.end)} is taken as {time.period}, counting from {source}"
    )


def _likeliest(
    reading: Reading, calendars: list[Calendar], mention: Cue
) -> list[tuple[Calendar, int, list[str], float]]:
    found = []
    for place, calendar in enumerate(calendars):
        named, features, prior = naming(reading, calendar.field, mention, after=3)
        features = [*features, *calendar.field.traits[1:]]
        found.append(
            (
                calendar,
                named,
                features,
                max(prior, -1.2 * (len(calendars) > 1))
                - 0.2 * place
                - 0.5 * ("constant" in features)
                - 1.5 * ("stamp" in features),
            )
        )
    return sorted(found, key=lambda one: -one[3])[:CALENDARS]


def _days_and_hours(reading: Reading, calendars: list[Calendar]) -> Iterator[Atom]:
    question = reading.question
    condition: Expression
    for word, days in _DAYS.items() if calendars else ():
        if (at := question.sentence.text.find(word)) >= 0:
            mention = question.span(at, at + len(word))
            for calendar, named, features, prior in _likeliest(reading, calendars, mention):
                condition = OneOf(DatePart(calendar.field.node, "weekday"), tuple(Constant(day) for day in days))
                yield make(
                    reading,
                    "weekday",
                    calendar.field,
                    condition,
                    [(mention.pieces, Role.VALUE), (named, Role.CONDITION)],
                    features,
                    prior - 0.7,
                    is_naming=True,
                )
    timed = [calendar for calendar in calendars if calendar.field.grain == Grain.SECOND]
    for amount in (amount for amount in question.amounts if amount.unit == CLOCK.name and amount.size < DAY):
        mention = question.span(amount.start, amount.end)
        for calendar, named, features, prior in _likeliest(reading, timed, mention):
            one, claims = calendar.field, [(mention.pieces, Role.VALUE), (named, Role.CONDITION)]
            hour = Comparison("=", DatePart(one.node, "hour"), Constant(int(amount.size // 3600)))
            yield make(reading, "hour", one, hour, claims, features, prior, is_naming=True)
            for bound in bounds_of(question, mention):
                condition = Comparison(bound.sign, DatePart(one.node, "time"), Constant(amount.text))
                yield make(
                    reading,
                    "hour",
                    one,
                    condition,
                    [*claims, (bound.pieces, Role.BOUND)],
                    [*features, *bound.features],
                    prior + bound.prior,
                )
