"""The last stage of the beam: from a series to what is asked of it, such as its names, its figures, or a yes or no."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from koreapas.parsing.bounds import bounds_of, constant_for
from koreapas.parsing.contrasts import asks_if_same
from koreapas.parsing.drafts import Draft, Steps, after_derive, followed, ranked_by, ready
from koreapas.parsing.orders import Orders
from koreapas.parsing.parts import Part, Role, State, run_of
from koreapas.parsing.reading import Reading
from koreapas.parsing.selections import size_name
from koreapas.parsing.series import Series
from koreapas.parsing.showing import Outputs, Showing
from koreapas.query.expressions.aggregates import Count, Statistic, Summary
from koreapas.query.expressions.comparisons import Comparison, Sign
from koreapas.query.expressions.logic import Choice
from koreapas.query.expressions.references import Constant
from koreapas.query.node import Expression, Step
from koreapas.query.steps.columns import Summarize
from koreapas.query.steps.rows import Filter, Top
from koreapas.values.truth import YES

_SUMMARIES: tuple[Statistic, ...] = ("sum", "mean")
_SIGNED: dict[Sign, tuple[str, str]] = {">": ("rise", "positive"), "<": ("fall", "negative")}


class Test(NamedTuple):
    """Of a figure that is worked out."""

    part: Part
    sign: Sign
    bound: Constant | None  # None stands for the figure's own mean

    def on(self, figure: Expression) -> Expression:
        return Comparison(self.sign, figure, self.bound or Summary("mean", figure))


class Endings:
    def __init__(self, reading: Reading, width: int) -> None:
        self.reading, self.question, self.extend, self.note = reading, reading.question, reading.extend, reading.note
        self.outputs, self.orders = Outputs(reading, 2 + width // 2), Orders(self)
        self.count = reading.op("count", Role.COUNT, "count")
        is_asked = reading.asks_whether or "whether" in self.question.cues
        self.exists = reading.op("exists", Role.OTHER, "whether", uncued=-2.0, is_cued=is_asked)

    def of(self, series: Series) -> Iterator[Draft]:
        if series.shape == "scalar":
            yield from self._scalar(series)
            return
        yield from self.shown(series, series.state, series.steps, "all", series.size)
        if series.value is None:
            yield from self.orders.by_position(series)
            yield from self._tested(series)
            yield from self.orders.ranked(series) if series.size > 1 else ()
            return
        if series.kind != "exceeds":
            yield from self.orders.topped(series)
            yield from self.orders.ranked(series)
        if series.shape == "groups" or not (series.measure and series.measure.is_plain):
            yield from self._having(series)
        if series.shape == "groups" and series.kind != "exceeds":
            yield from self.summed(series, series.state, series.steps, "groups")

    def shown(self, series: Series, state: State, before: Steps, how: str, size: int) -> Iterator[Draft]:
        return Showing(self.outputs, series, state, before, how, size).drafts()

    def _scalar(self, series: Series) -> Iterator[Draft]:
        def draft(value: Expression, shape: str, *parts: Part) -> Draft:
            return Draft(self.extend(series.state, *parts), series, followed(series.steps, Summarize((value,))), shape)

        figure = series.figure
        if isinstance(figure, Comparison) and asks_if_same(self.reading):
            figure = replace(figure, op="=")
        yield draft(figure, series.kind, self.note(f"gives: {series.kind}"))
        if series.kind != "exceeds":
            for test in self._tests:
                if test.bound and test.bound.constant and test.part.claims[0][0] & ~series.state.read:
                    note = self.note("gives: a test of a figure")
                    yield draft(test.on(figure), "yes or no", test.part, self.exists, note)
        elif self._either:
            first, second, pieces = self._either
            for then, otherwise in ((first, second), (second, first)):
                part = self.reading.part("either", [f"{then} if it exceeds"], [(pieces, Role.OUTPUT)], 2.0)
                yield draft(Choice(figure, Constant(then), Constant(otherwise)), "either", part)

    @cached_property
    def _either(self) -> tuple[str, str, int] | None:
        """More or less, before or after: the two words, and their pieces."""
        pieces, ends = self.question.pieces, self.question.cued("high", "low", "before", "after", "early", "late")
        for cue in self.question.cues.get("or", ()):
            before, after = cue.first - 1, cue.last + 1
            if ends >> before & 1 and ends >> after & 1:
                return pieces[before].word, pieces[after].word, run_of(before, after)
        return None

    def summed(self, series: Series, state: State, before: Steps, how: str) -> Iterator[Draft]:
        for name in _SUMMARIES:
            if self.question.cued(name) and series.kind not in ("time", "code"):
                features = f"gives: {name} of {how}", f"gives: {name} of {series.kind}"
                note = self.note(*features, prior=-1.0 - 2 * (series.kind == name))
                summed = self.extend(state, self.reading.op(name, Role.STATISTIC, name), note)
                steps = followed(before, Summarize((Summary(name, series.figure),)))
                yield Draft(summed, series, steps, f"{name} of {how}")

    def summed_otherwise(self, series: Series, state: State, before: Steps) -> Iterator[Draft]:
        """The mean stock of the five dearest."""
        reading = self.reading
        others = [one for one in reading.profile.measures if reading.links[one.place].pieces & ~state.read]
        for (one, part), name in product(reading.best_columns(others, Role.OUTPUT, 2), _SUMMARIES):
            if self.question.cued(name) and series.shape == "rows":
                note = self.note(f"gives: {name} of another of top", prior=-0.5)
                summed = self.extend(state, part, reading.op(name, Role.STATISTIC, name), note)
                yield Draft(summed, series, followed(before, Summarize((Summary(name, one.node),))), f"{name} of top")

    @cached_property
    def _tests(self) -> list[Test]:
        reading, question, found = self.reading, self.question, list[Test]()
        mentions = [(question.span(one.start, one.end), constant_for(one, None)) for one in question.amounts]
        for mention, constant in [*mentions, *((cue, None) for cue in question.cues.get("mean", ()))]:
            for bound in bounds_of(question, mention):
                claims = [(mention.pieces, Role.VALUE), (bound.pieces, Role.BOUND)]
                part = reading.part("having", [*bound.features, f"number {bool(constant)}"], claims, bound.prior)
                found.append(Test(part, bound.sign, constant))
        for sign, tags in _SIGNED.items():
            if pieces := question.cued(*tags):
                part = reading.part("having", [f"sign {sign}"], [(pieces, Role.BOUND)], -0.5)
                found.append(Test(part, sign, Constant(0)))
        return found

    def _usable_tests(self, series: Series) -> list[Test]:
        if series.kind == "exceeds":
            return [Test(self.note("having: it holds"), "=", Constant(YES))]

        def is_usable(test: Test) -> bool:
            is_of_sign = test.bound == Constant(0)
            return series.kind in ("change", "growth") if is_of_sign else not test.part.claims[0][0] & series.state.read

        return [*filter(is_usable, self._tests)]

    def _having(self, series: Series) -> Iterator[Draft]:
        """The rows or groups whose figure passes a test."""
        for test in self._usable_tests(series) if series.size > 1 else ():
            passing: Step = Filter(test.on(ranked_by(series)))
            steps, kept = followed(ready(series), passing), after_derive(series)
            state = self.extend(series.state, test.part, self.note(f"having: of {series.shape} {series.kind}"))
            yield from self.shown(kept, state, steps, "having", 2)
            counted = self.extend(state, self.count, self.note("gives: count of having", prior=-0.3))
            yield Draft(counted, series, followed(steps, Summarize((Count("count"),))), "count")
            if series.shape == "groups" and series.keys[0].kind == "time" and self.question.cued("early", "late"):
                for order, facing in self.orders.directions(series.state, "time"):
                    first = followed(steps, Top(series.labels[0], order))
                    yield from self.shown(kept, self.extend(state, facing), first, "first having", 1)

    def _tested(self, series: Series) -> Iterator[Draft]:
        """Whether the last condition holds of the rows that the others name."""
        selection = series.selection
        if not selection.groups or selection.relative or self.question.cued("which", "how_much", "count"):
            return
        group = max(selection.groups, key=lambda one: one.pieces)
        if count := (rest := selection.without(group)).count():
            features = [group.atoms[0].kind, f"of {size_name(count)}", f"holds {bool(series.size)}"]
            note = self.note(*(f"whether: {name}" for name in features), prior=2.0 * (not series.size))
            test = Summarize((Comparison(">", Count("count", where=group.condition), Constant(0)),))
            yield Draft(self.extend(series.state, self.exists, note), series, followed(rest.steps, test), "yes or no")
