"""The second stage of the beam: from the chosen rows to their figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from koreapas.parsing.contrasts import contrasted, contrasts
from koreapas.parsing.fields import FEW_VALUES, Field
from koreapas.parsing.keys import Key, keys
from koreapas.parsing.measure import Measure
from koreapas.parsing.measures import measures, side_by_side
from koreapas.parsing.pairs import Pairs
from koreapas.parsing.parts import Role, State, places_of, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.reductions import NEARLY_UNIQUE, Reductions
from koreapas.parsing.selections import Selection, size_name
from koreapas.parsing.series import Reduction, Series
from koreapas.query.expressions.aggregates import Count, Summary
from koreapas.query.expressions.arithmetic import Share
from koreapas.query.expressions.dates import Span
from koreapas.query.expressions.references import ColumnName
from koreapas.query.expressions.windows import Previous, RunningSum
from koreapas.query.node import Expression
from koreapas.query.steps.columns import Unpivot
from koreapas.tables.views import ITEM_NAME, VALUE_NAME


class SeriesMaker:
    def __init__(self, reading: Reading, width: int) -> None:
        self.reading, self.width, self.extend, self.note = reading, width, reading.extend, reading.note
        self.measures = measures(reading, 2 + width // 2)
        self.keys = keys(reading, 1 + width // 3)
        self.contrasts = contrasts(reading)
        self.pairs = Pairs(self)
        self.by = reading.op("group", Role.OTHER, "by", uncued=-1.0)
        self.reductions = Reductions(reading, self.keys)
        self.count, self.statistics = self.reductions.count, self.reductions.statistics

    def all(self, selections: Sequence[Selection]) -> list[Series]:
        promise = self.reading.scorer.promise
        bases = [self._measured(selection, measure) for selection in selections for measure in self.measures]
        bases = self.reading.scorer.likeliest(bases, 2 * self.width - 2, lambda one: one.state)
        bases += [Series(one.state, one, one, "rows", "none", size=one.count()) for one in selections]
        found = list(bases)
        for base in bases:
            found += self._reduced(base) if base.size else self._of_no_rows(base)
        best, kept = sorted(found, key=lambda one: -promise(one.state)), dict[tuple[str, str], int]()
        chosen: list[Series] = []
        for place, one in enumerate(best):  # each form keeps its best, as its own words may be still to come
            kept[one.shape, one.kind] = before = kept.get((one.shape, one.kind), 0) + 1
            if (place < 3 * self.width and before <= self.width) or (
                before <= 1 + self.width // 4 and len(chosen) < 6 * self.width
            ):
                chosen.append(one)
        return chosen

    def _measured(self, selection: Selection, measure: Measure) -> Series:
        size, one = selection.count(*measure.fields), measure.fields[0]
        features = [
            *self.reading.reused(measure.parts[0], selection.state.read, "measure"),
            f"measure: {measure.kind} of {size_name(size)}",
        ]
        is_pinned = any(selection.pins(own) for own in measure.fields)
        features += when(is_pinned, "measure: pinned") + when(
            any(atom.field is one for atom in selection.atoms), "measure: bounded"
        )
        is_blank = size and not (one.column.known & selection.rows).any()
        features += when(is_blank, "measure: blank")
        features += when(
            not one.is_melted and any(atom.field.is_melted for atom in selection.atoms), "measure: period unused"
        )
        is_mixed = (
            one.kind == "number"
            and size > 1
            and any(
                own.measures and selection.distinct(own) > 1 and not selection.pins(own)
                for own in self.reading.profile.fields
            )
        )
        features += when(is_mixed, "measure: of several measures")
        prior = (
            -1.5 * (is_pinned and one.kind != "time") - 1.5 * is_mixed - 3.0 * ("measure: period unused" in features)
        )
        state = self.extend(selection.state, *measure.parts, self.note(*features, prior=prior))
        return Series(state, selection, selection, "rows", measure.kind, measure.node, measure, size=size)

    def _of_no_rows(self, base: Series) -> Iterator[Series]:
        if not base.measure:
            yield replace(
                base,
                state=self.extend(base.state, self.count, self.note("count: of no row")),
                shape="scalar",
                kind="count",
                value=Count("count"),
            )

    def _reduced(self, base: Series) -> Iterator[Series]:
        measure = base.measure
        reductions = list(self.reductions.of(base))
        for reduction in reductions:
            if reduction.name != "only":
                note = self.note(
                    f"{reduction.name}: of {size_name(base.size)}",
                    prior=-1.5 * (base.size == 1 and measure is not None),
                )
                yield replace(
                    base,
                    state=self.extend(base.state, *reduction.parts, note),
                    shape="scalar",
                    kind=reduction.name,
                    value=reduction.of(where=None),
                    size=1,
                )
        if measure and measure.kind not in ("number", "product", "elapsed"):
            yield from self._of_sums(base, measure)
            for reduction in (one for one in reductions if one.name == "only"):
                yield from (one for one in self.pairs.contrasted(base, reduction) if one.kind in ("gap", "exceeds"))
            reductions = [one for one in reductions if one.name in ("mean", "min", "max")]
        reductions = sorted(reductions, key=lambda one: -sum(map(self.reading.scorer.worth, one.parts)))[:3]
        for reduction in reductions:
            yield from self._grouped(base, reduction)
            if not measure or measure.kind in ("number", "product"):
                yield from self.pairs.contrasted(base, reduction)
                yield from self.pairs.shares(base, reduction)
        if measure and measure.kind == "number":
            yield from self._over_rows(base, measure)
        if not measure:
            yield from self._by_header(base)
            yield from self.reductions.of_columns(base)

    def keyed(
        self, base: Series, state: State, selection: Selection, left_out: Field | None = None
    ) -> Iterator[tuple[State, Key, int]]:
        for key in self.keys:
            if key.field is left_out or (
                base.measure and key.field in base.measure.fields and key.node is key.field.node
            ):
                continue
            size = selection.distinct(key.field)
            if size > 1:
                rows = selection.count(key.field, *(base.measure.fields if base.measure else ()))
                is_each = size == rows and key.node is key.field.node
                features = [
                    f"groups: {'one row each' if is_each else 'several rows each'}",
                    *self.reading.reused(key.parts[0], state.read, "key"),
                ]
                features += [f"groups: {min(selection.pins(key.field), 2)} named"]
                is_other = any(len(group.atoms) > 1 and group.field is not key.field for group in selection.groups)
                features += when(is_other, "groups: not those named")
                is_finer = key.node is key.field.node and self.reading.is_finer_than_asked(key.field)
                features += when(is_finer, "groups: finer than asked")
                is_nearly_each = (
                    not is_each and size > max(FEW_VALUES, NEARLY_UNIQUE * rows) and key.node is key.field.node
                )
                features += when(is_nearly_each, "groups: nearly one row each")
                is_other_level = self.reading.is_other_level(key.field) and key.node is key.field.node
                features += when(is_other_level, "groups: another level is asked")
                prior = -2.5 * is_finer - 1.5 * is_each - 1.5 * is_other + 1.5 * (selection.pins(key.field) > 1)
                prior -= 1.5 * is_nearly_each + 2.5 * is_other_level
                yield self.extend(state, *key.parts, self.by, self.note(*features, prior=prior)), key, size

    def _grouped(self, base: Series, reduction: Reduction) -> Iterator[Series]:
        if reduction.name == "only" or base.size < 2:
            return
        reading, value = self.reading, reduction.of(where=None)
        state = self.extend(base.state, *reduction.parts, self.note(f"groups: {reduction.name}"))
        found = [
            replace(base, state=own, shape="groups", kind=reduction.name, value=value, keys=(key,), size=size)
            for own, key, size in self.keyed(base, state, base.selection)
        ]
        found = [
            one
            for one in found
            if one.size < base.size or reduction.name == "sum" or one.keys[0].node is not one.keys[0].field.node
        ]
        for one in found:
            yield one
            if reduction.name in ("sum", "count") and "share" in dict(self.contrasts):
                own = self.extend(
                    one.state, dict(self.contrasts)["share"], self.note("share: of each group", prior=-0.5)
                )
                yield replace(
                    one, state=own, kind="share", after=lambda _, figure: Share(figure, Summary("sum", figure))
                )
            if one.keys[0].kind == "time":
                yield from self._trends(one)
        said = [key for key in self.keys if key.parts[0].claims[0][0] and key.parts[0].prior > -1.1]
        for one in found[:2] if "by" in reading.question.cues else ():
            for key in said:
                if (
                    key.field is not one.keys[0].field
                    and key.parts[0].claims[0][0] & ~one.state.read > one.keys[0].parts[0].claims[0][0] > 0
                ):
                    is_listed = self._is_listed(one.keys[0])
                    note = self.note(
                        "groups: two keys", f"groups: two keys, listed {is_listed}", prior=-4.0 + 3 * is_listed
                    )
                    yield replace(one, state=self.extend(one.state, *key.parts, note), keys=(*one.keys, key))

    def _is_listed(self, key: Key) -> bool:
        """As the first is in 지역별 성별, 지역과 성별, or 지역, 성별."""
        question = self.reading.question
        return any(
            question.cue_after(place, "by", "and", reach=1)
            or question.cued("by") >> place & 1
            or question.sentence.marks_after(question.pieces[place].end).strip()
            for place in places_of(key.parts[0].claims[0][0])
        )

    def _trends(self, series: Series) -> Iterator[Series]:
        """Each period against the one before it."""
        reading = self.reading
        previous = reading.op("previous", Role.COMPARISON, "last_period", "than", uncued=-1.5)
        span: Span | None = "year" if "last_year" in reading.question.cues else None
        for op, part in (pair for pair in self.contrasts if pair[0] in ("change", "growth")):

            def after(key: Expression, figure: Expression, op: str = op) -> Expression:
                return contrasted(op, Previous(figure, key, span=span), figure)

            yield replace(
                series,
                state=self.extend(series.state, part, previous, self.note(f"trend: {op}", prior=0.5)),
                kind=op,
                after=after,
            )
        if reading.is_offered(running := reading.op("running", Role.STATISTIC, "running", uncued=-8.0)):
            yield replace(
                series,
                state=self.extend(series.state, running),
                kind="running",
                after=lambda key, figure: RunningSum(figure, key),
            )

    def _over_rows(self, base: Series, measure: Measure) -> Iterator[Series]:
        if base.size > 1 and "share" in dict(self.contrasts):
            state = self.extend(base.state, dict(self.contrasts)["share"], self.note("share: of each row", prior=-1.5))
            yield replace(base, state=state, kind="share", value=Share(measure.node, Summary("sum", measure.node)))

    def _of_sums(self, base: Series, measure: Measure) -> Iterator[Series]:
        """One column's sum against another's, which is not the sum of each row's ratio."""
        if measure.sides and base.size > 1:
            for name, part in (pair for pair in self.statistics if pair[0] in ("sum", "mean")):
                first, second = (Summary(name, side) for side in measure.sides)
                value = contrasted(measure.kind, first, second, self.reading.question.rate_base)
                state = self.extend(base.state, part, self.note(f"columns: of {name}s", prior=1.0))
                yield replace(base, state=state, shape="scalar", value=value, size=1)
                for own, key, size in self.keyed(base, state, base.selection):
                    yield replace(base, state=own, shape="groups", value=value, keys=(key,), size=size)

    def _by_header(self, base: Series) -> Iterator[Series]:
        """The columns' names are the groups: 지점별, with a column for each branch."""
        reading = self.reading
        linked = [
            one
            for one in reading.profile.measures
            if reading.links[one.place].pieces
            and "whole rival" not in reading.links[one.place].features
            and "outdone" not in reading.links[one.place].features
        ]
        named = {reading.links[one.place].pieces: (one, reading.column(one, Role.OPERAND)) for one in linked[:8]}
        for fields, parts, how in side_by_side(reading, [*named.values()]):
            size, before = base.selection.count(*fields), (Unpivot(tuple(one.name for one in fields)),)
            if set(reading.profile.typed.names) & {ITEM_NAME, VALUE_NAME} or (
                fields[0].is_melted and not base.selection.groups
            ):
                continue
            key = Key(ColumnName(ITEM_NAME), (), fields[0], "header")
            for name, part in (
                pair for pair in self.statistics if pair[0] == "sum" or (pair[0] == "mean" and size > 1)
            ):
                note = self.note(f"headers: {how}", f"headers: of {size_name(size)}", prior=-1.0 + (size == 1))
                state = self.extend(base.state, *parts, *when(size > 1, part), self.by, note)
                yield replace(
                    base,
                    state=state,
                    shape="groups",
                    kind=name,
                    value=Summary(name, ColumnName(VALUE_NAME)),
                    keys=(key,),
                    before=before,
                    size=len(fields),
                )
