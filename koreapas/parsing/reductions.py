"""The ways in which a question could turn many rows into one figure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from koreapas.parsing.contrasts import contrasted
from koreapas.parsing.keys import Key
from koreapas.parsing.links import ASKS_A_CODE
from koreapas.parsing.measure import Measure
from koreapas.parsing.parts import Part, Role, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.series import Reduction, Series
from koreapas.query.expressions.aggregates import Correlation, Count, Counting, Only, Quantile, Statistic, Summary
from koreapas.query.node import Expression

# Of each: its prior with no cue, and its cues.
_STATISTICS: dict[Statistic, tuple[float, list[str]]] = {
    "sum": (-1.5, ["sum", "all", "and"]),
    "mean": (-3.5, ["mean"]),
    "median": (-6.0, ["median"]),
    "stdev": (-6.0, ["stdev"]),
    "variance": (-6.0, ["variance"]),
    "max": (-6.0, ["most", "high", "late"]),
    "min": (-6.0, ["most", "low", "early"]),
}
_COUNTS: dict[Counting, tuple[str, float]] = {
    "count_distinct": ("distinct", -2.5),
    "count_missing": ("missing", -9.0),
    "count_duplicates": ("duplicate", -9.0),
}
_SELDOM_ADDED = {"rate", "level", "price", "score", "age", "percentages", "time", "index", "serial"}
_NEVER_ADDED = ("ratio", "share", "growth", "decline")
NEARLY_UNIQUE = 0.8
_OF_A_SPREAD = ("spread", "gap", "most", "high", "low", "early", "late", "quantile", "and")


class Reductions:
    def __init__(self, reading: Reading, keys: Sequence[Key]) -> None:
        self.reading, self.question, self.note, self.keys = reading, reading.question, reading.note, keys
        self.count = reading.op("count", Role.COUNT, "count", "all", "how_much", uncued=-2.0)
        ops = {
            name: reading.op(name, Role.STATISTIC, *tags, uncued=uncued) for name, (uncued, tags) in _STATISTICS.items()
        }
        self.statistics = [(name, part) for name, part in ops.items() if name == "sum" or reading.is_offered(part)]

    @cached_property
    def counting(self) -> Part:
        """The rows of a table of statistics are seldom what is counted."""
        profile = self.reading.profile
        has_names = any("unique" in one.traits for one in profile.of_kind("text", "code"))
        signs = {
            "unpivoted": bool(profile.view),
            "with totals": any(one.totals for one in profile.fields),
            "of measures": any(one.measures for one in profile.fields),
            "one figure": len(profile.measures) == 1 and not has_names,
        }
        strong = {"of a grid": profile.is_grid, "a code is asked": ASKS_A_CODE.search(self.question.sentence.text)}
        prior = -1.5 * any(signs.values()) - 2.0 * sum(map(bool, strong.values()))
        return self.note(*(f"count: {name}" for name, holds in (signs | strong).items() if holds), prior=prior)

    def of(self, base: Series) -> Iterator[Reduction]:
        if not (measure := base.measure):
            yield Reduction("count", (self.count, self.counting), partial(Count, "count"))
            return
        if measure.kind in ("number", "time"):
            yield Reduction("only", (self.note("op only"),), partial(Only, measure.node))
        if measure.kind not in ("code", "exceeds"):
            yield from self._summaries(base, measure)
        if measure.kind in ("number", "time"):
            yield from self._spreads(measure)
        if measure.kind != "time" and "quantile" in self.question.cues:
            yield from self._quantiles(measure)

    def _summaries(self, base: Series, measure: Measure) -> Iterator[Reduction]:
        classes = sorted({*measure.fields[0].classes, *measure.fields[0].traits} & _SELDOM_ADDED)
        for name, part in self.statistics:
            is_end = name in ("min", "max")
            if (is_end or measure.kind != "time") and not (name == "sum" and measure.kind in _NEVER_ADDED):
                features = [f"{name}: of {one}" for one in classes] + self.reading.reused(part, base.state.read, name)
                is_wrong_way = is_end and not self.question.cued(*_STATISTICS[name][1][1:])
                note = self.note(*features, prior=-1.0 * (name == "sum" and bool(classes)) - 4 * is_wrong_way - is_end)
                yield Reduction(name, (part, note), partial(Summary, name, measure.node))

    def _spreads(self, measure: Measure) -> Iterator[Reduction]:
        """From the least to the greatest, or between the quartiles."""
        cued, cues = self.question.cued, self.question.cues
        has_ends = (cued("most") or (cued("early") and cued("late"))) and cued("gap", "elapsed", "than")
        if has_ends or "spread" in cues:
            ends = (0.25, 0.75) if "quantile" in cues or "iqr" in self.question.sentence.text else ()
            part = self.reading.op("spread", Role.STATISTIC, *_OF_A_SPREAD, is_cued="gap" in cues or not has_ends)
            yield Reduction("spread", (part,), partial(_spread, measure.node, ends))

    def _quantiles(self, measure: Measure) -> Iterator[Reduction]:
        for amount in self.question.amounts:
            is_quartile = amount.size in (1, 2, 3) and amount.unit != "%"
            fraction = amount.size / (4 if is_quartile else 100 if amount.size >= 1 else 1)
            number = self.question.span(amount.start, amount.end).pieces
            claims = [(self.question.cued("quantile"), Role.STATISTIC), (number, Role.NUMBER)]
            if 0 < fraction < 1:
                part = self.reading.part("op quantile", [], claims)
                yield Reduction("quantile", (part,), partial(Quantile, measure.node, fraction))

    def of_columns(self, base: Series) -> Iterator[Series]:
        """Counts of a column's values, and the correlation of two."""
        reading = self.reading
        for op, (tag, uncued) in _COUNTS.items():
            part = reading.op(op, Role.COUNT, tag, uncued=uncued)
            if reading.is_offered(part) or (op == "count_distinct" and "count" in self.question.cues):
                yield from self._counts(base, op, part)
        if "correlation" in self.question.cues:
            pair = reading.best_columns(reading.profile.measures, Role.OPERAND, 2)
            if len(pair) == 2:
                (left, first), (right, second), part = *pair, reading.op("correlation", Role.STATISTIC, "correlation")
                yield self._scalar(base, "correlation", Correlation(left.node, right.node), first, second, part)

    def _counts(self, base: Series, op: Counting, part: Part) -> Iterator[Series]:
        keys = self.keys[:2]
        if op != "count_distinct":
            columns = self.reading.best_columns(self.reading.profile.fields, Role.KEY, 2)
            keys = [Key(one.node, (own,), one, "") for one, own in columns]
        for key in keys:
            is_named = bool(key.parts[0].claims[0][0] & ~base.state.read)
            is_a_list = (
                "names rows" in key.field.traits and key.field.distinct > NEARLY_UNIQUE * self.reading.profile.members
            )
            if (
                op == "count_distinct"
                and is_a_list
                and key.node is key.field.node
                and "distinct" not in self.question.cues
            ):
                continue  # two shops of one name are two
            repeats = base.selection.distinct(key.field) < base.size
            note = self.note(f"{op}: repeats {repeats}", f"{op}: named {is_named}", prior=-2.0 * (not is_named))
            yield self._scalar(base, op, Count(op, key.node), self.count, part, *key.parts, note)
        yield from when(op != "count_distinct", self._scalar(base, op, Count(op), self.count, part))

    def _scalar(self, base: Series, kind: str, value: Expression, *parts: Part) -> Series:
        state = self.reading.extend(base.state, *parts)
        return replace(base, state=state, shape="scalar", kind=kind, value=value, size=1)


def _spread(node: Expression, quantiles: Sequence[float], *, where: Expression | None) -> Expression:
    if quantiles:
        return contrasted("gap", Quantile(node, quantiles[0], where=where), Quantile(node, quantiles[1], where=where))
    return contrasted("gap", Summary("min", node, where=where), Summary("max", node, where=where))
