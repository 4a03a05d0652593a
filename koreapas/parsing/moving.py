"""What a follow-up keeps when it moves to another table: 강남구 인구는?, and then CCTV는?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from koreapas.parsing.atoms import Atom
from koreapas.parsing.linked import Context
from koreapas.parsing.profile import Profile
from koreapas.parsing.time_atoms import calendars_of
from koreapas.parsing.values import equal_to
from koreapas.query.node import Expression
from koreapas.tables.combining.matching import partners_of

MAX_NAMES = 50


def moved_context(context: Context, before: Profile, profile: Profile) -> tuple[Context, int]:
    """And how many of its conditions that table cannot meet."""

    def carried(atoms: Sequence[Atom]) -> list[Atom]:
        return [own for atom in atoms if (own := _moved(atom, before, profile))]

    said = [atom for atom in context.atoms if atom.kind not in ("total", "latest")]
    each = [_moved(atom, before, profile) for atom in said]
    atoms, answered = [*filter(None, each)], carried(context.answered)
    identities = {one for one in context.identities if not isinstance(one, Expression)}
    identities |= {atom.condition for atom in atoms}
    moved = Context(
        frozenset(identities),
        atoms,
        carried(context.replaced),
        answered,
        context.shape,
        np.zeros(len(profile.typed), bool),
        context.is_broken,
    )
    lost = [atom for atom, own in zip(said, each) if not own and not (answered or atom.periods)]
    return moved, len(lost) + bool(context.answered and not answered and not atoms)


def _moved(atom: Atom, before: Profile, profile: Profile) -> Atom | None:
    namesake = next((one for one in profile.fields if (one.name, one.kind) == (atom.field.name, atom.field.kind)), None)
    if namesake and namesake.distinct and profile.has_rows(atom.condition):
        return replace(atom, field=namesake)
    if atom.is_naming and len(atom.periods) == 1:
        tests = ((one.field, one.equal(atom.periods[0])) for one in calendars_of(profile)[:1])
        return next((replace(atom, field=one, condition=test) for one, test in tests if profile.has_rows(test)), None)
    column = atom.field.column
    if not atom.is_naming or not column.words or (rows := before.rows_of(atom.condition)) is None:
        return None
    names = [column.words[int(place)] for place in np.unique(column.values[rows & column.known])[:MAX_NAMES]]
    for one in profile.of_kind("text", "code"):
        words = [word for word, place in zip(one.column.words, partners_of(one.column.words, names)) if place >= 0]
        if 0 < len(words) <= MAX_NAMES:
            return replace(atom, field=one, condition=equal_to(one, words))
    return None
