"""The conditions that a follow-up takes from the turns before it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from koreapas.language.times import moved
from koreapas.parsing.atoms import Atom, make, rows_of
from koreapas.parsing.fields import Field
from koreapas.parsing.linked import Context
from koreapas.parsing.parts import Role, Signs, run_of, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.relatives import KINDS, relative_atoms
from koreapas.parsing.time_atoms import calendars_of
from koreapas.parsing.values import equal_to
from koreapas.query.expressions.comparisons import Comparison
from koreapas.tables.column import Column
from koreapas.values.periods import Grain, Period

MAX_VARIANTS = 200
SHORT = 3  # words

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
    sources = (
        ("kept", context.atoms, ("then",), 0.3),
        ("earlier", context.replaced, ("both",), -2.0),
        ("answered", context.answered, ("that", "of_those", "both"), -1.0 + context.shape.startswith(("top", "end"))),
    )
    for kind, atoms, tags, prior in sources:
        cues = [tag for tag in ("that", "of_those", "both", "then") if reading.pointing(tag)]
        for atom in atoms:
            is_replaced = any(new.field is atom.field and new.part.prior > -1.5 for new in said)
            features = [
                atom.kind,
                *(f"cue {tag}" for tag in cues),
                *when(is_replaced, "has a successor"),
                f"after {context.shape}",
            ]
            pieces = reading.pointing(*tags)
            part = reading.part(kind, features, [(pieces, Role.OTHER)], prior + 1.5 * bool(pieces) - is_replaced)
            yield replace(atom, part=part._replace(identity=atom.condition), anchor=0)
    for before in context.atoms:
        yield from (one for atom in said if atom.field is before.field and (one := _variant(reading, before, atom)))
    for atom in (atom for atom in (*context.answered, *context.atoms) if len(atom.periods) == 1):
        yield from _shifted(reading, atom)
    yield from _pointed(reading, context)
    yield from relative_atoms(reading, context)


def last_two(reading: Reading, offered: Iterable[Atom]) -> Iterator[tuple[Atom, ...]]:
    """For 둘: a name of the last turn and the one that it replaced, alone and with the other conditions."""
    if not (context := reading.context) or not reading.pointing("both"):
        return
    carried = {atom.condition: atom for atom in offered if not atom.anchor}
    for new in (*context.answered, *context.atoms):
        old = next((one for one in context.replaced if one.field is new.field and one.condition != new.condition), None)
        if old and new.is_naming:
            others = [
                one for one in context.atoms if all(one.field is not own.field for own in (new, *context.replaced))
            ]
            for taken in ([old, new], [old, new, *others]):
                yield tuple(carried[atom.condition] for atom in taken)


def changes_of(reading: Reading, atoms: Sequence[Atom]) -> Signs:
    """What became of each condition of the turn before that is not among those."""
    if not (context := reading.context):
        return {}
    taken, question = {atom.condition for atom in atoms}, reading.question
    is_answered = any(atom.kind in ("answer", *KINDS) for atom in atoms)
    if any(atom.anchor for atom in atoms):
        wording = "names rows"
    else:
        wording = "says all" if question.cued("all") or reading.linked.titled else "says nothing"
    length = "short" if len(question.sentence.breaks) <= SHORT + 1 else "long"
    signs: Signs = {}
    for old in (old for old in context.atoms if old.condition not in taken):
        if any(atom.field is old.field for atom in atoms):
            signs["rows: replaced"] = 0.0
        elif is_answered or old.kind in ("total", "latest"):
            signs[f"rows: let go, {'answered' if is_answered else old.kind}"] = 0.0
        else:
            signs |= {f"rows: dropped {old.field.kind}": -0.4, f"rows: dropped, {wording}, {length}": -0.3}
            signs[f"rows: dropped, {wording}"] = -1.0 * (wording == "says nothing")
    return signs


def naming_atom(reading: Reading, one: Field, column: Column) -> Atom:
    """The rows that have any of those values in that column."""
    calendar = next((own for own in calendars_of(reading.profile) if own.field is one), None)
    if calendar and column.grains is not None and len(column) == 1:
        period = Period(column.values[0], Grain(column.grains[0]))
        return Atom(one, calendar.equal(period), reading.note(), 0, "answer", is_naming=True, periods=(period,))
    condition = equal_to(one, list(dict.fromkeys(map(column.shown, range(len(column))))))
    return Atom(one, condition, reading.note(), 0, "answer", is_naming=True)


def _pointed(reading: Reading, context: Context) -> Iterator[Atom]:
    """그 구 is the district of the row that was talked about, whether or not it has been said."""
    for cue in reading.question.cues.get("that", ()) if context.focus.any() else ():
        for one in reading.profile.of_kind("text", "code", "time"):
            link = reading.links[one.place]
            named = link.near(cue.first + 1, cue.last + 1) or link.asked & run_of(cue.first + 1, cue.last + 1)
            rows = np.flatnonzero(context.focus & one.column.known) if named else ()
            if len(rows) and len(np.unique(one.column.order[rows])) == 1:
                atom = naming_atom(reading, one, one.column.take(np.array(rows[:1])))
                features = [*(name for name in link.features if "asked " not in name), one.traits[1]]
                claims = [(cue.pieces, Role.VALUE), (named, Role.CONDITION)]
                part = reading.part("pointed", features, claims, 1.5 + link.prior, atom.condition)
                yield replace(atom, part=part, kind="pointed")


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
