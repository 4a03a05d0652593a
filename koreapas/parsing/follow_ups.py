"""The conditions that a follow-up takes from the turns before it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from koreapas.language.times import moved
from koreapas.parsing.atoms import Atom, make, rows_of
from koreapas.parsing.parts import Role, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.time_atoms import calendars_of
from koreapas.parsing.values import equal_to
from koreapas.query.expressions.comparisons import Comparison
from koreapas.values.periods import Grain

MAX_VARIANTS = 200

_GRAINS = {
    "year": Grain.YEAR,
    "last_year": Grain.YEAR,
    "quarter": Grain.QUARTER,
    "month": Grain.MONTH,
    "last_month": Grain.MONTH,
    "day": Grain.DAY,
}
_UNITS = {"년": Grain.YEAR, "개월": Grain.MONTH, "달": Grain.MONTH, "주": Grain.WEEK, "일": Grain.DAY}


def carried_atoms(reading: Reading, said: Sequence[Atom]) -> Iterator[Atom]:
    if not (context := reading.context):
        return
    question = reading.question
    sources = (
        ("kept", context.atoms, ("then",), 0.3),
        ("earlier", context.replaced, ("both",), -2.0),
        ("answered", context.answered, ("that", "of_those", "both"), -1.0),
    )
    for kind, atoms, tags, prior in sources:
        cues = [tag for tag in ("that", "of_those", "both", "then") if tag in question.cues]
        for atom in atoms:
            is_replaced = any(new.field is atom.field and new.part.prior > -1.5 for new in said)
            features = [
                atom.kind,
                *(f"cue {tag}" for tag in cues),
                *when(is_replaced, "has a successor"),
                f"after {context.shape}",
            ]
            pieces = question.cued(*tags)
            part = reading.part(kind, features, [(pieces, Role.OTHER)], prior + 1.5 * bool(pieces) - is_replaced)
            yield replace(atom, part=part._replace(identity=atom.condition), anchor=0)
    for before in context.atoms:
        yield from (one for atom in said if atom.field is before.field and (one := _variant(reading, before, atom)))
    for atom in (atom for atom in (*context.answered, *context.atoms) if len(atom.periods) == 1):
        yield from _shifted(reading, atom)


def _variant(reading: Reading, before: Atom, said: Atom) -> Atom | None:
    """After 불당 제1공영주차장, 제2는? is the name with 제2 that is most like it."""
    named = getattr(before.condition, "value", None) if isinstance(before.condition, Comparison) else None
    if (
        said.kind != "value"
        or isinstance(said.condition, Comparison)
        or not named
        or (rows := rows_of(reading, said.condition)) is None
    ):
        return None
    column = said.field.column
    names = {column.shown(row) for row in np.flatnonzero(rows)[:MAX_VARIANTS].tolist()}
    nearest = get_close_matches(named.wording(), sorted(names - {named.wording()}), 1, cutoff=0.7)
    return (
        make(reading, "variant", said.field, equal_to(said.field, nearest), said.part.claims, [], 0.5, is_naming=True)
        if nearest
        else None
    )


def _shifted(reading: Reading, atom: Atom) -> Iterator[Atom]:
    """그 전 해, 다음 달, 10년 뒤."""
    question = reading.question
    calendar = next((one for one in calendars_of(reading.profile) if one.field is atom.field), None)
    amount = next((one for one in question.amounts if one.unit in _UNITS and 0 < one.size < 200), None)
    named = next((tag for tag in _GRAINS if tag in question.cues), None)
    grain = _UNITS[amount.unit] if amount else _GRAINS[named] if named else atom.periods[0].grain
    for tags, way in (
        ((("before", "last_period"), -1), (("after",), 1)) if calendar and grain <= atom.periods[0].grain else ()
    ):
        if pieces := question.cued(*tags):
            assert calendar is not None
            period = moved(atom.periods[0], way * int(amount.size if amount else 1), grain)
            pieces |= question.span(amount.start, amount.end).pieces if amount else question.cued(named or "")
            if (rows := rows_of(reading, condition := calendar.equal(period))) is not None and rows.any():
                claims = [(pieces, Role.VALUE), (question.cued("that"), Role.OTHER)]
                yield make(
                    reading,
                    "shifted",
                    atom.field,
                    condition,
                    claims,
                    [f"way {way}"],
                    0.3,
                    is_naming=True,
                    periods=(period,),
                )
