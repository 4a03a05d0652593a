"""Rows that a follow-up finds from the one before: like it, other than it, next to it, or above it."""

from collections.abc import Iterator

from koreapas.parsing.atoms import Atom, make, rows_of
from koreapas.parsing.linked import Context
from koreapas.parsing.parts import Role
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.aggregates import Only, Summary
from koreapas.query.expressions.comparisons import Comparison, Sign
from koreapas.query.expressions.logic import Connective, Not
from koreapas.query.expressions.windows import Previous, RowNumber
from koreapas.query.node import Expression

KINDS = ("like that", "not that", "next to that", "onward from that", "beyond that")

_WAYS: dict[Sign, tuple[str, ...]] = {">": ("high", "above", "after", "late"), "<": ("low", "below", "before", "early")}


def relative_atoms(reading: Reading, context: Context) -> Iterator[Atom]:
    named = (one for one in (*context.answered, *context.atoms, *context.replaced) if one.is_naming)
    last = next(
        (one for one in named if (rows := rows_of(reading, one.condition)) is not None and rows.sum() == 1), None
    )
    if last is None:
        return
    cued, pointer = reading.question.cued, (reading.pointing("that"), Role.OTHER)
    facts = [f"after {context.shape}", f"pointing {bool(pointer[0])}"]
    if other := cued("except"):
        yield make(reading, "not that", last.field, Not(last.condition), [(other, Role.BOUND), pointer], facts, -1.5)
    for tag, count in (("after", 1), ("before", -1)) if last.field.kind != "time" else ():
        if cue := cued(tag):
            end = Summary("max" if count > 0 else "min", RowNumber(), where=last.condition)
            claims, onward = [(cue, Role.BOUND), pointer], Comparison(">" if count > 0 else "<", RowNumber(), end)
            yield make(reading, "next to that", last.field, Previous(last.condition, count=count), claims, facts, -1.5)
            yield make(reading, "onward from that", last.field, onward, claims, facts, -2.0)
    if cued("same", "except", "than", "before", "after"):
        yield from _by_column(reading, last, facts)


def _by_column(reading: Reading, last: Atom, facts: list[str]) -> Iterator[Atom]:
    cued, pointer = reading.question.cued, (reading.pointing("that"), Role.OTHER)
    fields = [one for one in (*reading.profile.fields, *reading.profile.loose) if one.place != last.field.place]
    for one, column in reading.best_columns([one for one in fields if one.distinct > 1], Role.CONDITION, 2):
        own, features = Only(one.node, where=last.condition), [*facts, *column.features[1:]]
        options: list[tuple[str, Expression, int]] = []
        if not one.text:
            alike = Connective("and", (Comparison("=", one.node, own), Not(last.condition)))
            options.append(("like that", alike, cued("same", "except")))
        for sign, tags in _WAYS.items() if one.kind in ("number", "time") and cued("than", "before", "after") else ():
            options.append(("beyond that", Comparison(sign, one.node, own), cued(*tags) and cued("than", *tags)))
        for kind, condition, cue in (option for option in options if option[2]):
            claims = [(cue, Role.BOUND), pointer, *column.claims]
            yield make(reading, kind, one, condition, claims, features, column.prior - 0.5, is_relative=True)
