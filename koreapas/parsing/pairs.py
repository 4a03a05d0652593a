"""Figures that set some rows against others."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from koreapas.language.times import moved
from koreapas.parsing.atoms import rows_of
from koreapas.parsing.contrasts import contrasted, orientation
from koreapas.parsing.fields import Field
from koreapas.parsing.keys import Key
from koreapas.parsing.parts import Part, Role, State, last_of, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.selections import Selection, all_of, size_name
from koreapas.parsing.series import Reduction, Series
from koreapas.parsing.time_atoms import calendars_of
from koreapas.parsing.values import equal_to
from koreapas.query.expressions.arithmetic import CompoundGrowth, Share
from koreapas.query.expressions.comparisons import Comparison, OneOf
from koreapas.query.expressions.references import Constant
from koreapas.query.node import Expression
from koreapas.values.periods import Grain, Period

if TYPE_CHECKING:
    from koreapas.parsing.figures import SeriesMaker


def _loosely(selection: Selection) -> np.ndarray:
    """Its rows; or with the totals that fit it, if it has no other."""
    return selection.rows if selection.rows.any() else selection.holds


def _has_rows(selection: Selection, condition: Expression) -> bool:
    rows = rows_of(selection.reading, condition)
    return rows is not None and bool((rows & selection.holds).any())


def _is_single(base: Series, sides: Sequence[object]) -> bool:
    return base.size == len(sides) and any(len(group.atoms) == 2 for group in base.selection.groups)


def _is_marked_as_base(reading: Reading, pieces: int) -> bool:
    """Unless it is, a change runs from the earlier period to the later. One from the turn before has no words."""
    if not pieces or reading.question.sentence.text.isascii():
        return True
    end = reading.question.pieces[last_of(pieces)].end
    return bool(re.match("[가-힣]{0,4}?(?:보다|보단|대비|비해|비하)", reading.question.sentence.text[end:]))


def _period_before(one: Field, period: Period) -> Period | None:
    """The column's own, which may be five years or a weekend back."""
    column = one.column
    starts = column.values[(column.grains == period.grain) & (column.values < period.start)]
    return Period(starts.max(), period.grain) if len(starts) else None


class Pairs:
    """Two periods, two names, or a part and its whole."""

    def __init__(self, maker: "SeriesMaker") -> None:
        self.maker, self.reading = maker, maker.reading
        self.extend, self.note = self.reading.extend, self.reading.note
        self._orientation = cache(partial(orientation, self.reading))
        self._pairs_of = cache(lambda selection: list(self._pairs(selection)))

    def _pairs(
        self, selection: Selection
    ) -> Iterator[tuple[Selection, Field, list[tuple[Expression, int]], list[Part], list[Period]]]:
        """The other conditions, the column, each side with its pieces, further parts, and any periods."""
        reading, question = self.reading, self.reading.question
        for group in selection.groups:
            atoms, rest = group.atoms, selection.without(group)
            calendar = next((one for one in calendars_of(reading.profile) if one.field is group.field), None)
            if len(atoms) == 2:
                periods = [period for atom in atoms for period in atom.periods]
                yield (
                    rest,
                    group.field,
                    [(atom.condition, atom.anchor) for atom in atoms],
                    [],
                    periods if len(periods) == 2 else [],
                )
            elif len(atoms) == 1 and isinstance(both := atoms[0].condition, OneOf) and len(both.values) == 2:
                yield (
                    rest,
                    group.field,
                    [(Comparison("=", both.of, one), 0) for one in both.values],
                    [self.note("pair: in one word")],
                    [],
                )
            elif calendar and len(atoms) == 1 and len(periods := list(atoms[0].periods)) == 2:
                yield (
                    rest,
                    group.field,
                    [(calendar.equal(period), 0) for period in periods],
                    [self.note("pair: ends of a span")],
                    periods,
                )
            elif calendar and len(atoms) == 1 and periods:
                grain = (
                    Grain.YEAR
                    if "last_year" in question.cues
                    else Grain.MONTH
                    if "last_month" in question.cues
                    else None
                )
                years = next(
                    (
                        one
                        for one in question.amounts
                        if one.unit == "년"
                        and 0 < one.size < 100
                        and one.start not in {time.start for time in question.times}
                    ),
                    None,
                )
                earlier = moved(periods[0], -int(years.size), Grain.YEAR) if years else moved(periods[0], -1, grain)
                if not years and grain is None:
                    earlier = _period_before(group.field, periods[0]) or earlier
                parts = [reading.op("previous", Role.COMPARISON, "last_period", "than", "before", uncued=-1.5)]
                parts += when(atoms[0].kind == "shifted", self.note("pair: before the one before", prior=-5.0))
                parts += (
                    [reading.part("years back", [], [(question.span(years.start, years.end).pieces, Role.NUMBER)], 1.0)]
                    if years
                    else []
                )
                yield (
                    rest,
                    group.field,
                    [(calendar.equal(earlier), 0), (atoms[0].condition, 0)],
                    parts,
                    [earlier, periods[0]],
                )
        for calendar in calendars_of(reading.profile)[:1]:
            column = calendar.field.column
            if (
                column.grains is not None
                and not selection.pins(calendar.field)
                and not calendar.month
                and selection.distinct(calendar.field) > 1
            ):
                starts = np.where(selection.rows & column.known, column.values, np.nan)
                periods = [
                    Period(starts[row], Grain(column.grains[row]))
                    for row in (np.nanargmin(starts), np.nanargmax(starts))
                ]
                yield (
                    selection,
                    calendar.field,
                    [(calendar.equal(period), 0) for period in periods],
                    [self.note("pair: first and last", prior=-1.5)],
                    periods,
                )

    def contrasted(self, base: Series, reduction: Reduction) -> Iterator[Series]:
        reading = self.reading
        for rest, field, sides, parts, periods in self._pairs_of(base.selection) if self.maker.contrasts else ():
            masks = [rows_of(reading, condition) for condition, _ in sides]
            if any(mask is None or not mask.any() for mask in masks):
                continue
            size = max(int((mask & _loosely(rest)).sum()) for mask in masks if mask is not None)
            size = (
                min(size, base.size)
                if base.measure and not base.measure.fields[0].is_melted and not field.is_melted
                else size
            )
            start = self.extend(base.state, *reduction.parts, *parts)
            grouped = (
                [
                    one
                    for one in self.maker.keyed(base, start, rest, field)
                    if (reduction.name == "only") == (size <= one[2]) or not base.measure
                ]
                if size > 1
                else []
            )
            forms: list[tuple[State, Key | None, int]] = [*grouped[:2]]
            forms += when(
                (reduction.name == "only") == (size <= 1 or _is_single(base, sides)) or not base.measure,
                (start, None, 1),
            )
            for order in ((0, 1), (1, 0)):
                (first, own), (second, theirs) = sides[order[0]], sides[order[1]]
                timing = [] if not periods else ["earlier" if periods[order[0]] < periods[order[1]] else "later"]
                backwards = ("fall", "decline", *when(not _is_marked_as_base(reading, own), "change", "growth"))
                values = reduction.of(where=first), reduction.of(where=second)
                for op, part in self.maker.contrasts:
                    if (op == "gap" and order[0]) or (timing == ["later"] and op in backwards):
                        continue
                    facing = self._orientation(
                        op, own, theirs, *timing, *when(base.measure and base.measure.sense == "rank", "of ranks")
                    )
                    for state, key, count in forms:
                        note = self.note(
                            f"pair {op}: {'periods' if periods else 'names'}",
                            f"pair {reduction.name}",
                            f"pair {op}: keyed {bool(key)}",
                            prior=0.5,
                        )
                        yield replace(
                            base,
                            state=self.extend(state, part, facing, note),
                            selection=rest,
                            shape="groups" if key else "scalar",
                            kind=op,
                            value=contrasted(op, values[0], values[1], reading.question.rate_base),
                            keys=(key,) if key else (),
                            size=count,
                        )
                if (
                    timing == ["earlier"]
                    and "compound" in reading.question.cues
                    and (
                        reading.question.cued("growth", "rise", "fall", "percent", "share")
                        or "연평균" not in reading.question.sentence.text
                    )
                    and (years := periods[order[1]].moment.year - periods[order[0]].moment.year)
                ):
                    part = reading.op("compound", Role.COMPARISON, "compound", "growth", "rise", "percent", "fall")
                    for state, key, count in forms:
                        yield replace(
                            base,
                            state=self.extend(state, part, self.note("pair compound", prior=1.0)),
                            selection=rest,
                            shape="groups" if key else "scalar",
                            kind="growth",
                            value=CompoundGrowth(*values, Constant(years)),
                            keys=(key,) if key else (),
                            size=count,
                        )

    def shares(self, base: Series, reduction: Reduction) -> Iterator[Series]:
        """Some of the conditions give the part, and the others the whole."""
        reading, share, selection = self.reading, dict(self.maker.contrasts).get("share"), base.selection
        if not share or reduction.name not in ("sum", "count") or selection.relative:
            return
        said = [group for group in selection.groups if group.atoms[0].kind not in ("total", "latest")]
        for groups in [*([group] for group in said), *when(len(said) > 1, said)]:
            rest, condition = selection.without(*groups), all_of([group.condition for group in groups])
            features = [
                f"share: {reduction.name}",
                f"share: part {'all' if len(groups) == len(said) else 'last' if groups[0] is said[-1] else 'earlier'}",
                f"share: part is {groups[0].atoms[0].kind}",
            ]
            is_rate = bool(
                base.measure
                and {"rate", "percentages"} & {*base.measure.fields[0].classes, *base.measure.fields[0].traits}
            )
            features += [f"share: {reduction.name} of {size_name(base.size)}", *when(is_rate, "share: of rates")]
            doubt = 2.0 * is_rate + (1.5 * (base.size == 1) - self.maker.reductions.counting.prior) * (not base.measure)
            is_whole = any(
                group.pieces and reading.question.cue_after(last_of(group.pieces), "among", "than") for group in groups
            )
            state = self.extend(
                base.state,
                *reduction.parts,
                share,
                self.note(
                    *features,
                    f"share: marked whole {is_whole}",
                    prior=1.0 - doubt - 1.5 * is_whole - 2.0 * (groups[0].field.kind == "time"),
                ),
            )
            totals = groups[0].field.totals if len(groups) == 1 and base.measure else []
            whole = (
                equal_to(groups[0].field, totals[:1])
                if totals and "소계" not in totals[0] and _has_rows(rest, equal_to(groups[0].field, totals[:1]))
                else None
            )
            value = Share(reduction.of(where=condition), reduction.of(where=whole))
            yield replace(base, state=state, selection=rest, shape="scalar", kind="share", value=value, size=1)
            for own, key, size in self.maker.keyed(base, state, rest, groups[0].field):
                yield replace(
                    base, state=own, selection=rest, shape="groups", kind="share", value=value, keys=(key,), size=size
                )
