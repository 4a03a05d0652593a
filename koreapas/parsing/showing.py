"""What is shown of the rows or groups that a query ends with: their names, their figures, or both."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from koreapas.parsing.contrasts import NAMES
from koreapas.parsing.drafts import Draft, Steps
from koreapas.parsing.fields import Field
from koreapas.parsing.keys import Key, keys
from koreapas.parsing.parts import Part, Role, State, first_of, last_of, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.series import Series
from koreapas.query.expressions.arithmetic import Absolute
from koreapas.query.expressions.comparisons import Comparison
from koreapas.query.expressions.dates import DatePart, PartOfDate
from koreapas.query.expressions.references import ColumnName, Constant, Named
from koreapas.query.expressions.texts import Word
from koreapas.query.node import Expression
from koreapas.query.steps.columns import Select
from koreapas.values.periods import Grain
from koreapas.values.truth import YES

_DATE_PARTS: dict[PartOfDate, Grain] = {"year": Grain.YEAR, "month": Grain.MONTH, "weekday": Grain.WEEK}


class Outputs:
    """The columns, and parts of them, that a question could be asking for."""

    def __init__(self, reading: Reading, count: int) -> None:
        self.reading, self.question = reading, reading.question
        self.columns = reading.best_columns(reading.profile.fields, Role.OUTPUT, count)
        self.beside = reading.op("with", Role.OTHER, "with", "and", uncued=-0.5)

    @cached_property
    def places(self) -> list[Key]:
        """어느 구, of an address."""
        found = keys(self.reading, 3) if "which" in self.question.cues else []
        return [key for key in found if isinstance(key.node, Word)]

    @cached_property
    def date_parts(self) -> list[tuple[PartOfDate, Part]]:
        cued = [tag for tag in _DATE_PARTS if tag in self.question.cues]
        if "몇년몇월" in self.question.sentence.text.replace("년도", "년"):
            return []
        return [(tag, self.reading.op(f"{tag} alone", Role.OUTPUT, tag)) for tag in cued]

    @cached_property
    def pairs(self) -> list[tuple[tuple[Field, Part], tuple[Field, Part]]]:
        """Two that are named side by side: 이름이랑 전화번호."""

        def pieces(column: tuple[Field, Part]) -> int:
            return self.reading.links[column[0].place].pieces

        named = sorted(filter(pieces, self.columns), key=pieces)
        return [
            pair for pair in combinations(named, 2) if 0 < first_of(pieces(pair[1])) - last_of(pieces(pair[0])) <= 3
        ]


@dataclass(frozen=True)
class Showing:
    outputs: Outputs
    series: Series
    state: State
    before: Steps
    how: str  # the rows were chosen: all, top, having and so on
    size: int

    def drafts(self) -> Iterator[Draft]:
        if self.series.shape == "groups":
            yield from self._of_groups()
            return
        measure = self.series.measure
        measured = measure.fields[0] if measure and measure.is_plain else None
        if self.series.value is not None:
            yield from self._figures(measured)
        for one, part in self.outputs.columns:
            if (
                not (measured and one.place == measured.place)
                and one.name not in self.outputs.reading.profile.source.muted
            ):
                yield from self._cells(one, part)
        if self.how == "all" and self.series.value is not None:
            return
        for key in self.outputs.places:
            yield self._draft("part", list, key.parts, 0.5, None, ["output: a place in an address"], [key.node])
        for (one, first), (other, second) in self.outputs.pairs:
            if first.claims[0][0] & ~self.state.read and second.claims[0][0] & ~self.state.read:
                yield self._draft(
                    "two", list, [first, second, self.outputs.beside], -1.0, one, [], [one.node, other.node]
                )

    def _draft(
        self,
        what: str,
        columns: Callable[[], Sequence[Expression]],
        parts: Sequence[Part],
        prior: float,
        output: Field | None = None,
        facts: Sequence[str] = (),
        leading: Sequence[Expression] = (),
    ) -> Draft:
        """It shows `leading`, and then `columns`, which are dear to build."""
        reading, series, name = self.outputs.reading, self.series, f"{self.how} {what}"
        rows = f"{'one' if self.size == 1 else 'many'} {series.shape}"
        features = [f"gives: {name}", f"gives: {name} of {rows}", f"gives: {name} of {series.kind}", *facts]
        state = reading.extend(self.state, *parts, reading.note(*features, prior=prior))
        return Draft(state, series, lambda: [*self.before(), Select((*leading, *columns()))], name, output)

    @cached_property
    def _has_loose_words(self) -> bool:
        """Such a word may name a column in a way that no lexicon knows."""
        pieces = self.outputs.question.pieces
        unread = (piece for place, piece in enumerate(pieces) if place and not self.state.read >> place & 1)
        return any(all(tag == "word" or tag.startswith("noun:") for tag in piece.tags) for piece in unread)

    def _figure(self) -> list[Expression]:
        figure, kind = self.series.figure, self.series.kind
        return [Named(figure, NAMES[kind]) if kind in NAMES and not isinstance(figure, ColumnName) else figure]

    def _of_groups(self) -> Iterator[Draft]:
        series, key, reading = self.series, self.series.keys[-1], self.outputs.reading
        output = key.field if key.node is key.field.node else None
        if self.how != "all":
            pieces = reading.question.cued("which", "list", "ask:place", "ask:name", "ask:person")
            asked = reading.part("names", [key.kind], [(pieces, Role.OUTPUT)])
            yield self._draft("name", lambda: series.labels[-1:], [asked], 0.0, output)
            yield self._draft("figure", self._figure, [], -1.5)
        yield self._draft("both", lambda: [*series.labels, *self._figure()], [], -1.5 * (self.how != "all"), output)

    def _figures(self, measured: Field | None) -> Iterator[Draft]:
        if measured and self.how == "all" and (measured.text or self.series.selection.pins(measured) == 1):
            return  # the text itself is a better answer, or the question has given this one
        prior = -1.5 * (self.size > 1) - 0.7 * (self.how != "all")
        if measured and measured.text and self.series.value is measured.node:
            yield self._draft("figure", list, [], prior, measured.text, [], [measured.text.node])
        else:
            yield self._draft("figure", self._figure, [], prior, measured if self.series.kind != "number" else None)
        question = self.outputs.question
        if measured and measured.span[0] < 0 and question.sentence.text.isascii() and (fall := question.cued("fall")):
            size = self.outputs.reading.part(
                "size of a fall", [], [(fall, Role.OTHER)]
            )  # it fell by 12, where -12 stands
            yield self._draft("figure", list, [size], prior, None, [], [Absolute(measured.node)])

    def _cells(self, one: Field, part: Part) -> Iterator[Draft]:
        reading, series, how = self.outputs.reading, self.series, self.how
        selection = series.selection
        pins, values = min(selection.pins(one), 2), selection.distinct(one)
        if values < 2 and (pins == 1 or (how != "all" and series.size > 1)):
            return  # it would only repeat the question, or be the same for any row
        is_named, is_top = bool(part.claims[0][0]), how == "top"
        signs = {
            "bounded": (any(atom.field is one and not atom.is_naming for atom in selection.atoms), 0.0),
            "blank": (series.size > 0 and not values, -1.0),
            "not those named": (is_top and pins < 2 and not is_named and selection.names_several, -3.5),
            "an address for a name": (
                is_top
                and "address" in one.classes
                and "names rows" not in one.traits
                and not reading.links[one.place].is_written
                and not reading.question.cued("ask:address"),
                -2.5,
            ),
            "another level is asked": (reading.is_other_level(one), -2.5),
            "one row for a name of many": (is_top and pins == 2 and series.size > 2 * selection.pins(one), -1.0),
            "nothing asks for it": (
                is_top
                and not (is_named or pins or reading.context or "names rows" in one.traits or self._has_loose_words),
                -1.5,
            ),
            f"repeats, {'named' if is_named else 'unnamed'}": (
                is_top and one.kind != "number" and 1.5 * values < series.size,
                -1.0,
            ),
        }
        reused = reading.reused(part, self.state.read, "output")
        facts = [f"output: {pins} named in {how}", *reused, *(f"output: {name}" for name in signs if signs[name][0])]
        prior = sum(cost for holds, cost in signs.values() if holds) + 1.5 * (pins == 2 and how != "all")
        prior -= 1.5 * ("output: words taken" in reused)
        if how != "all" or (series.value is None and one.kind != "number"):
            is_test = one.kind == "flag" and reading.asks_whether  # answered with 예, where the cell says Y
            shown = Comparison("=", one.node, Constant(YES)) if is_test else one.node
            yield self._draft("name", list, [part], prior - 0.5 * (self.size > 1), one, facts, [shown])
            for tag, asked in when(one.kind == "time", *self.outputs.date_parts):
                if one.grain > _DATE_PARTS[tag]:
                    yield self._draft("part", list, [part, asked], prior - 0.5, None, facts, [DatePart(one.node, tag)])
        if series.value is not None and (self.size > 1 or how != "all") and one.kind != "number":
            parts = [part, reading.op("group", Role.OTHER, "by"), self.outputs.beside]
            prior -= 0.5 + 2.5 * reading.is_finer_than_asked(one)
            yield self._draft("both", self._figure, parts, prior, one, [f"both {fact}" for fact in facts], [one.node])
