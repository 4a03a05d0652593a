"""An atom is one condition that a question could mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from koreapas.language.question import Cue
from koreapas.parsing.bounds import bounds_of
from koreapas.parsing.fields import Field
from koreapas.parsing.parts import Claim, Part, Role, first_of, last_of, when
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.aggregates import Only, Summary
from koreapas.query.expressions.comparisons import Comparison, Sign
from koreapas.query.expressions.logic import Connective, Not
from koreapas.query.expressions.windows import Previous, RowNumber
from koreapas.query.node import Expression
from koreapas.values.periods import Period

_REVERSED: dict[Sign, Sign] = {"<": ">", ">": "<"}  # a higher rank is a lower number


@dataclass(frozen=True, eq=False)
class Atom:
    field: Field
    condition: Expression
    part: Part
    anchor: int  # the pieces that no other condition may rest on
    kind: str
    # Two that each name a thing in one column mean both things, and may be set against each other.
    is_naming: bool = False
    is_relative: bool = False  # it is measured against the rows that the others leave
    periods: tuple[Period, ...] = ()  # the one that it names, or the ends of its range
    assumption: str = ""


def make(
    reading: Reading,
    kind: str,
    one: Field,
    condition: Expression,
    claims: Sequence[Claim],
    features: Sequence[str],
    prior: float,
    **more: Any,
) -> Atom:
    """The first claim is its anchor. It also reads those words wherever the question repeats them."""
    repeats = reading.question.repeats_of(claims[0][0]) if claims else 0
    part = reading.part(kind, features, [*claims, *when(repeats, (repeats, Role.VALUE))], prior, condition)
    return Atom(one, condition, part, claims[0][0] if claims else 0, kind, **more)


def rows_of(reading: Reading, condition: Expression) -> np.ndarray | None:
    """Where it holds; None if it cannot be asked of this table."""
    if condition not in reading.truths:
        reading.truths[condition] = reading.profile.rows_of(condition)
    return reading.truths[condition]


def naming(reading: Reading, one: Field, mention: Cue, before: int = 4, after: int = 2) -> tuple[int, list[str], float]:
    """The pieces near a mention that name its column; their features, and a prior."""
    link = reading.links[one.place]
    ahead, behind = (
        link.near(mention.first - before, mention.first - 1),
        link.near(mention.last + 1, mention.last + after),
    )
    if (
        behind >> mention.last + 1 & 1
        and reading.question.pieces[mention.last].end not in reading.question.sentence.breaks
    ):
        ahead = 0  # 20홈런
    elif ahead and reading.is_glued_to_a_header(mention):
        return 0, ["column far"], -2.0
    if pieces := (ahead or behind) & ~mention.pieces:
        distance = mention.first - last_of(pieces) if ahead else first_of(pieces) - mention.last
        features = [f"column {'before' if ahead else 'after'} {min(abs(distance), 4)}"]
        return (
            pieces,
            features + [f"column {name}" for name in link.features if "asked" not in name],
            link.prior - 0.2 * abs(distance),
        )
    if link.pieces:
        return 0, ["column far"], -1.2
    return 0, ["column asked" if link.asked else "column unnamed"], -1.2 if link.asked else -2.0


def cue_of(pieces: int) -> Cue:
    return Cue(pieces, first_of(pieces), last_of(pieces))


def beside(reading: Reading, named_in: Field, named: Expression, claims: list[Claim], prior: float) -> Iterator[Atom]:
    """Rows that are found from the one that is named: next to it, like it, or above it."""
    question, mention = reading.question, cue_of(claims[0][0])
    yield from neighbours(reading, named_in, named, claims, prior)
    same = question.cue_after(mention.last, "same", reach=5) or question.cue_before(mention.first, "same", reach=6)
    if mean := question.cue_after(mention.last, "mean", reach=1):  # 전국 평균 is the row 전국
        mention, claims = (
            cue_of(mention.pieces | mean.pieces),
            [(mention.pieces | mean.pieces, Role.VALUE), *claims[1:]],
        )
    bounds = [bound for bound in bounds_of(question, mention) if bound.prior > -0.9]
    if not (same or bounds):
        return
    fields = [
        one
        for one in (*reading.profile.fields, *reading.profile.loose)
        if one.place != named_in.place and one.distinct > 1
    ]
    for one, column in reading.best_columns(fields, Role.CONDITION, 2):
        own, carried = Only(one.node, where=named), list(column.features[1:])
        if same and not one.text:
            condition = Connective("and", (Comparison("=", one.node, own), Not(named)))
            yield make(
                reading,
                "alike",
                one,
                condition,
                [*claims, (same.pieces, Role.BOUND), *column.claims],
                carried[:3],
                prior + column.prior,
                is_relative=True,
            )
        for bound in bounds if one.kind in ("number", "time") else ():
            for sign in [
                bound.sign,
                *when(
                    one.classes & {"rank", "birth"} and bound.sign in _REVERSED, _REVERSED.get(bound.sign, bound.sign)
                ),
            ]:
                features = [*bound.features, *carried[:3], *when(sign != bound.sign, "reversed")]
                yield make(
                    reading,
                    "beyond",
                    one,
                    Comparison(sign, one.node, own),
                    [*claims, (bound.pieces, Role.BOUND), *column.claims],
                    features,
                    prior + column.prior - 1,
                    is_relative=True,
                )


def neighbours(reading: Reading, one: Field, named: Expression, claims: list[Claim], prior: float) -> Iterator[Atom]:
    question, mention = reading.question, cue_of(claims[0][0])
    for tag in ("after", "before"):
        cue = question.cue_after(mention.last, tag, reach=4) or question.cue_before(mention.first, tag, reach=4)
        if not cue:
            continue
        own, features = [*claims, (cue.pieces, Role.BOUND)], [f"{tag} {max(-4, cue.first - mention.last)} away"]
        is_reversed = _runs_backwards(reading)
        for step in (1, -1) if is_reversed else (1,):
            count, way = step if tag == "after" else -step, when(is_reversed, f"backwards {step}")
            yield make(reading, "next", one, Previous(named, count=count), own, [*features, *way], prior - 0.7)
            beyond = Comparison(
                ">" if count > 0 else "<", RowNumber(), Summary("max" if count > 0 else "min", RowNumber(), where=named)
            )
            yield make(reading, "onward", one, beyond, own, [*features, *way], prior - 1.5)


def _runs_backwards(reading: Reading) -> bool:
    """The latest row comes first."""
    starts = [one.column.values[one.column.known] for one in reading.profile.of_kind("time")[:1]]
    return any(len(values) > 1 and values[0] > values[-1] for values in starts)
