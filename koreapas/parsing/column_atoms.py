"""Conditions with no constant: a Y/N column, a blank, a sign, the average, or another column."""

from collections.abc import Iterator
from itertools import permutations, product

from koreapas.language.question import Cue
from koreapas.parsing.atoms import Atom, cue_of, make
from koreapas.parsing.bounds import bounds_of
from koreapas.parsing.fields import Field
from koreapas.parsing.links import ColumnLink
from koreapas.parsing.parts import Role, last_of, when
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.aggregates import Quantile, Statistic, Summary
from koreapas.query.expressions.comparisons import Comparison, Sign
from koreapas.query.expressions.logic import Missing, Not
from koreapas.query.expressions.references import Constant
from koreapas.query.node import Expression

_SIGNS: dict[Sign, tuple[str, str]] = {">": ("rise", "positive"), "<": ("fall", "negative")}
_MIDDLES: tuple[Statistic, ...] = ("mean", "median")


def column_atoms(reading: Reading) -> Iterator[Atom]:
    question = reading.question
    named = [
        (one, link)
        for one, link in zip(reading.profile.fields, reading.links)
        if link.pieces and "outdone" not in link.features
    ]
    for one, link in sorted(named, key=lambda pair: -pair[1].prior)[:6]:
        mention = cue_of(link.main)
        claims, features = (
            [(link.pieces & ~(link.asked & ~link.main), Role.CONDITION)],
            [name for name in link.features if "asked" not in name],
        )
        denial = question.cue_after(mention.last, "not", "missing", "except", reach=4) or question.cue_before(
            mention.first, "not", reach=1
        )
        tests: list[tuple[str, Expression, Cue | None]] = []
        if one.kind == "flag":
            no = Comparison("=", one.node, Constant("아니요")) if one.distinct > 1 else Missing(one.node)
            tests += [
                ("yes", Comparison("=", one.node, Constant("예")), question.cue_after(mention.last, "present")),
                ("no", no, denial),
            ]
        elif len(one.column) and not one.column.known.all():
            tests += [
                ("blank", Missing(one.node), denial),
                ("filled", Not(Missing(one.node)), question.cue_after(mention.last, "present", reach=3)),
            ]
        if one.kind == "number":
            tests += when(one.span[0] <= 0, ("zero", Comparison("=", one.node, Constant(0)), denial))
            tests += when(
                one.span[0] <= 0 or not one.column.known.all(),
                (
                    "some",
                    Comparison(">", one.node, Constant(0)),
                    question.cue_after(mention.last, "present", "positive", reach=3),
                ),
            )
            tests += when(
                one.span[0] < 0,
                (
                    "negative",
                    Comparison("<", one.node, Constant(0)),
                    question.cue_after(mention.last, "negative", "fall", reach=3)
                    or question.cue_before(mention.first, "negative"),
                ),
            )
        for name, condition, cue in tests:
            if cue or name == "yes":
                own = [*claims, (cue.pieces if cue else 0, Role.BOUND)]
                is_against = bool(denial) and name in ("yes", "filled", "some")
                far = [f"cue {min(cue.first - mention.last, 3)} away"] if cue else []
                yield make(
                    reading,
                    name,
                    one,
                    condition,
                    own,
                    [*features, *far, *when(is_against, "denied")],
                    link.prior - 2 * is_against - 0.6 * (one.kind != "flag"),
                    is_naming=one.kind == "flag",
                )
    yield from _by_sign(reading)
    yield from _against_all(reading)
    yield from _against_another(reading, [(one, link) for one, link in named if one.kind in ("number", "time")][:4])


def _by_sign(reading: Reading) -> Iterator[Atom]:
    """하락한 종목, where only a column of changes has both signs."""
    signed = [
        one for one in reading.profile.measures if one.span[0] < 0 < one.span[1] and not reading.links[one.place].pieces
    ]
    for one, (sign, tags) in product(signed[:2], _SIGNS.items()):
        if (pieces := reading.question.cued(*tags)) and not reading.question.cued("most", "than"):
            yield make(
                reading, "sign", one, Comparison(sign, one.node, Constant(0)), [(pieces, Role.BOUND)], [sign], -1.5
            )


def _against_another(reading: Reading, ordered: list[tuple[Field, ColumnLink]]) -> Iterator[Atom]:
    question = reading.question
    for (one, link), (other, against) in permutations(ordered, 2):
        own, theirs = link.pieces & ~against.pieces, against.pieces & ~link.pieces
        if one.kind == other.kind and own and theirs:
            same = question.cue_after(last_of(theirs), "same", reach=3) if own < theirs else None
            signs: list[tuple[Sign, int, list[str]]] = [
                (bound.sign, bound.pieces, bound.features)
                for bound in bounds_of(question, cue_of(against.near(last_of(theirs), last_of(theirs))))
                if bound.prior > -0.9
            ]
            if same:
                signs.append(("=", same.pieces, ["same"]))
            for sign, pieces, features in signs:
                claims = [(theirs, Role.VALUE), (link.pieces | against.pieces, Role.CONDITION), (pieces, Role.BOUND)]
                yield make(
                    reading,
                    "versus",
                    one,
                    Comparison(sign, one.node, other.node),
                    claims,
                    features,
                    link.prior + against.prior - 0.5,
                )


def _against_all(reading: Reading) -> Iterator[Atom]:
    question = reading.question
    cued = [
        (tag, cue, bound)
        for tag in _MIDDLES
        for cue in question.cues.get(tag, ())
        for bound in bounds_of(question, cue)
    ]
    shares = [
        (amount, cue)
        for amount in question.amounts
        if amount.unit == "%" and 0 < amount.size < 100
        for cue in [question.cue_before(question.span(amount.start, amount.end).first, "ranking")]
        if cue
    ]
    for one, column in reading.best_columns(reading.profile.measures, Role.CONDITION, 2) if cued or shares else ():
        for tag, cue, bound in cued:
            claims = [(cue.pieces, Role.VALUE), (bound.pieces, Role.BOUND), *column.claims]
            yield make(
                reading,
                "average",
                one,
                Comparison(bound.sign, one.node, Summary(tag, one.node)),
                claims,
                [*bound.features, *column.features[1:4]],
                bound.prior / 2 + column.prior,
                is_relative=True,
            )
        for amount, cue in shares:
            is_low = bool(cue.pieces & question.cued("low"))
            fraction = round(amount.size / 100 if is_low else 1 - amount.size / 100, 6)
            claims = [
                (question.span(amount.start, amount.end).pieces, Role.VALUE),
                (cue.pieces, Role.BOUND),
                *column.claims,
            ]
            yield make(
                reading,
                "tail",
                one,
                Comparison("<=" if is_low else ">=", one.node, Quantile(one.node, fraction)),
                claims,
                [],
                column.prior,
                is_relative=True,
            )
