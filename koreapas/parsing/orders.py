"""Endings that put rows in order: the top, the first or the last; all of them sorted; or the rank of one."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from koreapas.language.amounts import Amount
from koreapas.parsing.drafts import Draft, after_derive, followed, ranked_by, ready
from koreapas.parsing.parts import Part, Role, State, first_of, last_of, union, when
from koreapas.parsing.selections import Group, size_name
from koreapas.parsing.series import Series
from koreapas.query.expressions.aggregates import Count, Summary
from koreapas.query.expressions.comparisons import OneOf
from koreapas.query.expressions.references import ColumnName, Named
from koreapas.query.expressions.windows import Order, Rank, RowNumber
from koreapas.query.node import Step
from koreapas.query.steps.columns import Derive, Select, Summarize
from koreapas.query.steps.rows import Ends, Filter, Sort, Top

if TYPE_CHECKING:
    from koreapas.parsing.endings import Endings

MAX_TOP = 100

_OF_CHANGES = re.compile("증감|등락|변동|변화|전[일월년기주]비|전[일월년기주] ?대비|(?i:change|growth)")
_RANK, _SUM = "순위", "합"
_ENDS, _MOVES = ("high", "low", "early", "late"), ("rise", "fall")
_ORDERS: tuple[Order, ...] = ("desc", "asc")


class Extent(NamedTuple):
    """How many rows, from which place."""

    parts: tuple[Part, ...] = ()
    rows: int = 1
    place: int = 1


class Orders:
    def __init__(self, endings: "Endings") -> None:
        self.endings, self.reading, self.question = endings, endings.reading, endings.question
        self.extend, self.note = self.reading.extend, self.reading.note
        self.has_ordinal = any(one.is_ordinal for one in self.question.amounts)
        is_ranked = bool(self.question.cued("most", "ranking")) or self.has_ordinal
        is_compared = self.question.cued(*_ENDS) and not self.question.cued("than")
        tags = "most", "ranking", "more", "among", "opposite"
        self.top = self.reading.op("top", Role.ORDER, *tags, uncued=-2.0 if is_compared else -4.5, is_cued=is_ranked)
        self.rank = self.reading.op("rank", Role.ORDER, "rank", "among", "all", uncued=-6.0)

    def directions(self, state: State, sense: str, may_fall: bool = True) -> Iterator[tuple[Order, Part]]:
        """The way that the cue nearest after 가장 points; and the other too, unless that cue leaves no doubt."""
        question, context = self.question, self.reading.context
        cues = [(cue, tag) for tag in (*_ENDS, *_MOVES * may_fall) for cue in question.cues.get(tag, ())]
        # 하락률 names the column 등락률, and its direction as well.
        cues = [pair for pair in cues if pair[0].pieces & ~state.read or (sense, pair[1]) == ("change", "fall")] or cues
        most = first_of(question.cued("most") or question.cued("ranking", "more"))
        ends = (cue for cue, tag in cues if tag in _ENDS)
        nearest = min(ends, key=lambda cue: (cue.last < most, abs(cue.first - most)), default=None)
        tags = sorted({tag for cue, tag in cues if tag in _MOVES or (nearest and cue.pieces & nearest.pieces)})
        claims = [(union(cue.pieces for cue, tag in cues if tag in _MOVES or cue == nearest), Role.ORDER)]
        is_up = _points_up(tags, sense)
        for order in _ORDERS:
            is_expected = (order == "desc") == is_up
            if is_expected or len(tags) != 1 or sense != "number":
                is_opposed = "opposite" in question.cues and context and ("order", order) in context.identities
                features = [f"{order} {sense} {'+'.join(tags) or 'unsaid'}", f"{order} expected {is_up}"]
                prior, identity = -3.0 * (not is_expected) - 0.5 * (not tags), ("order", order)
                features += when(is_opposed, "opposed")
                part = self.reading.part("order", features, claims, prior, None if tags else identity)
                yield order, part._replace(identity=identity)

    @cached_property
    def _extents(self) -> list[Extent]:
        numbers = [one for one in self.question.amounts if one.size.is_integer() and 1 <= one.size <= MAX_TOP]
        said = [extent for one in numbers if one.size > 1 for extent in self._said(one, numbers)]  # 1위 is a cue
        return [Extent(), *said, *self._carried()]

    def _said(self, amount: Amount, numbers: list[Amount]) -> Iterator[Extent]:
        """3곳 and 1~3위 are three rows; 3위 is one."""
        reading, question = self.reading, self.question
        mention, size = question.span(amount.start, amount.end), int(amount.size)
        ones = (question.span(one.start, one.end) for one in numbers if one.size == 1 and one.start < amount.start)
        start, until = next(ones, None), question.cue_after(mention.last, "until", "at_most")
        ranged = start.pieces | question.cued("between", "since") if start and mention.first - start.last <= 2 else 0
        is_span = bool(ranged or until or question.cue_before(mention.first, "ranking"))
        features = [f"unit {amount.unit or 'none'}", f"span {is_span}"]
        claims = [(mention.pieces | ranged | (until.pieces if until else 0), Role.NUMBER)]
        prior = -2.0 * (amount.is_ordinal and not is_span)
        yield Extent((reading.part("top rows", features, claims, prior, ("rows", size)),), rows=size)
        if amount.is_ordinal:
            claims = [(mention.pieces, Role.NUMBER)]
            yield Extent(
                (reading.part("top place", features, claims, 1.5 - 2.0 * is_span, ("place", size)),), place=size
            )

    def _carried(self) -> Iterator[Extent]:
        """As in the turn before; or, with 그 다음, one place further."""
        reading, identities = self.reading, self.reading.context.identities if self.reading.context else frozenset()
        before = {one[0]: one[1] for one in identities if isinstance(one, tuple) and one[0] in ("rows", "place")}
        for name, size in sorted(before.items()):
            yield Extent((reading.part(f"top {name}", ["as before"], (), 0, (name, size)),), **{name: size})
        if "top" in identities and (cue := self.question.cued("after")):
            place = before.get("place", 1) + 1
            yield Extent((reading.part("top place", ["next"], [(cue, Role.NUMBER)], 0, ("place", place)),), place=place)

    def _free(self, state: State) -> list[Extent]:
        """Those whose number is not a condition's."""
        return [
            one for one in self._extents if all(pieces & ~state.read for part in one.parts for pieces, _ in part.claims)
        ]

    @cached_property
    def _has_no_order(self) -> bool:
        """3월 매출은 얼마야? asks for a figure, and has no word that could make it the greatest."""
        question = self.question
        is_hinted = question.cued(*_ENDS, *_MOVES) or self.top.claims[0][0] or self.has_ordinal or self.reading.context
        return not (is_hinted or question.cued("which")) and not question.sentence.text.isascii()

    def topped(self, series: Series) -> Iterator[Draft]:
        is_which = _is_among_named(series)
        is_asked = self.reading.is_offered(self.top) or len(self._extents) > 1 or self.question.cued("early", "late")
        if series.size < 2 or not (is_asked or is_which) or (not is_which and self._has_no_order):
            return
        sense = series.measure.sense if series.measure and series.shape == "rows" else "number"
        features = [f"of {series.shape} {series.kind}", f"among named {is_which}", f"of {size_name(series.size)}"]
        note = self.note(*(f"top: {name}" for name in features), prior=1.0 * is_which)
        figure, derived = ranked_by(series), after_derive(series)
        is_change = series.kind in ("change", "growth") or _holds_changes(series)
        # The 준 of 가장 많이 준 is no fall, where no figure is negative.
        may_fall = series.kind not in ("number", "sum") or not series.measure or series.measure.fields[0].span[0] < 0
        for order, facing in self.directions(series.state, "change" if is_change else sense, may_fall):
            start = self.extend(series.state, self.top, facing, note)
            for extent in self._free(series.state):
                state = self.extend(start, *extent.parts)
                if self._repeats(series, state):
                    continue
                steps = followed(ready(series), Top(figure, order, extent.rows, extent.place))
                yield from self.endings.shown(derived, state, steps, "top", extent.rows)
                if extent.rows > 1:
                    yield from self.endings.summed(derived, state, steps, "top")
                    yield from self.endings.summed_otherwise(derived, state, steps)
            if "ranking" in self.question.cues:
                steps = followed(ready(series), Sort((figure,), order))
                yield from self.endings.shown(derived, start, steps, "sorted", series.size)
            if series.shape == "rows" and "by" in self.question.cues:
                yield from self._top_of_each(series, start, order)

    def _repeats(self, series: Series, state: State) -> bool:
        """It would choose, unasked, the rows that the turn before chose. Those are better named."""
        context = self.reading.context
        if not context or not context.answered or not context.shape.startswith("top") or self.top.claims[0][0]:
            return False
        is_same = all(part.identity is None or part.identity in context.identities for part in state.parts())
        return is_same and len(series.origin.atoms) == len(context.atoms)

    def _top_of_each(self, series: Series, state: State, order: Order) -> Iterator[Draft]:
        reading, columns = self.reading, self.endings.outputs.columns
        named = [(one, pieces) for one, _ in columns if (pieces := reading.links[one.place].pieces)]
        if not (
            key := next((one for one, pieces in named if self.question.cue_after(last_of(pieces), "by", reach=1)), None)
        ):
            return
        keyed = self.extend(state, reading.column(key, Role.KEY), reading.op("group", Role.OTHER, "by"))
        for one, part in [pair for pair in columns if pair[0] is not key][:2]:
            steps = followed(series.steps, Top(series.figure, order, per=(key.node,)), Select((key.node, one.node)))
            yield Draft(self.extend(keyed, part, self.note("gives: top of each")), series, steps, "top of each", one)

    def ranked(self, series: Series) -> Iterator[Draft]:
        """The row that a condition names, among those that the others leave."""
        selection = series.selection
        for group in selection.groups if self.reading.is_offered(self.rank) else ():
            atom, *others = group.atoms
            if not atom.is_naming or atom.kind in ("total", "latest") or others:
                continue
            rows = selection.without(group).count(group.field, *(series.measure.fields if series.measure else ()))
            if (series.shape == "groups" and series.keys[0].field is not group.field) or rows < 2:
                continue
            features = [f"of {atom.kind}", f"alone {series.size == 1}", f"last said {group is selection.groups[-1]}"]
            prior = 0.5 - 1.5 * (group.field.kind == "time" and len(selection.groups) > 1)
            features += when(series.value is None, "by count")
            note = self.note(*(f"rank: {name}" for name in features), prior=prior)
            for order, facing in self.directions(series.state, series.measure.sense if series.measure else "number"):
                state = self.extend(
                    series.state, self.rank, facing, note, *when(series.value is None, self.endings.count)
                )
                yield Draft(state, series, partial(_rank_steps, series, group, order), "rank")

    def by_position(self, series: Series) -> Iterator[Draft]:
        reading, times = self.reading, self.reading.profile.of_kind("time")
        is_asked = self.has_ordinal or self.question.cued("early", "late", "ranking", "most", "after", "before")
        is_dated = any(reading.links[one.place].pieces for one in times) and not self.question.sentence.text.isascii()
        if series.size < 2 or not is_asked or is_dated:
            return
        most = reading.op("end", Role.ORDER, "most", "among", uncued=0.0)
        for order, facing in self.directions(series.state, "position"):
            for extent in self._free(series.state):
                end = Ends("first" if order == "asc" else "last", extent.rows)
                steps = followed(series.steps, Top(RowNumber(), order, 1, extent.place) if extent.place > 1 else end)
                features = f"position: has times {bool(times)}", f"position: {order} of place {extent.place > 1}"
                note = self.note(*features, prior=-1.0 - 2.5 * bool(times))
                state = self.extend(series.state, facing, most, *extent.parts, note)
                yield from self.endings.shown(series, state, steps, "end", extent.rows)


def _points_up(tags: list[str], sense: str) -> bool:
    is_down = "low" in tags or (sense in ("time", "position", "clock") and "early" in tags)
    is_reversed = (
        sense == "rank"
        or (sense == "birth" and bool({"high", "low"} & {*tags}))
        or (sense == "change" and "fall" in tags)
    )
    return is_down == is_reversed


def _holds_changes(series: Series) -> bool:
    """The greatest fall in a column of 등락률 is its least figure."""
    one = series.measure.fields[0] if series.measure and series.measure.is_plain else None
    return bool(one and one.kind == "number" and one.span[0] < 0 and _OF_CHANGES.search(one.name))


def _is_among_named(series: Series) -> bool:
    """서울과 부산 중에."""
    selection = series.selection
    if series.shape == "groups":
        return selection.pins(series.keys[0].field) > 1
    conditions = (group.condition for group in selection.groups)
    return selection.names_several or any(isinstance(one, OneOf) and len(one.values) == 2 for one in conditions)


def _rank_steps(series: Series, group: Group, order: Order) -> list[Step]:
    """Where the name has several rows, it is their sum or their count that is ranked."""
    rest = series.selection.without(group)
    if series.value is not None and (series.size == 1 or series.shape == "groups"):
        steps, figure = series.steps(rest), series.figure
    else:
        total = Count("count") if series.value is None else Summary("sum", series.figure)
        steps, figure = [*rest.steps(), Summarize((Named(total, _SUM),), (group.field.node,))], ColumnName(_SUM)
    return [*steps, Derive((Named(Rank(figure, order), _RANK),)), Filter(group.condition), Select((ColumnName(_RANK),))]
