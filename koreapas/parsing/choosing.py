"""The first stage of the beam: from atoms to the likeliest sets of them."""

import itertools
from collections.abc import Iterator

from koreapas.parsing.atoms import Atom
from koreapas.parsing.column_atoms import column_atoms
from koreapas.parsing.defaults import with_defaults
from koreapas.parsing.follow_ups import carried_atoms
from koreapas.parsing.number_atoms import number_atoms
from koreapas.parsing.parts import Role, State, first_of, last_of, run_of, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.selections import Group, Selection, group_of, size_name
from koreapas.parsing.time_atoms import time_atoms
from koreapas.parsing.value_atoms import value_atoms

ATOMS_PER_WIDTH = 3
HOPELESS = -6.0  # the worth of a condition that is not tried


def selections(reading: Reading, width: int) -> list[Selection]:
    scorer = reading.scorer
    said = [*value_atoms(reading), *time_atoms(reading), *number_atoms(reading), *column_atoms(reading)]
    worths = {atom: scorer.worth(atom.part) for atom in (*said, *carried_atoms(reading, said))}
    atoms = sorted((atom for atom in worths if worths[atom] > HOPELESS), key=lambda atom: -worths[atom])
    del atoms[ATOMS_PER_WIDTH * width :]
    groups = {atom: group for atom in atoms if (group := group_of(reading, atom))}
    beam: list[tuple[State, int, tuple[Atom, ...]]] = [(State(), 0, ())]
    for atom in groups:
        beam += [
            (scorer.extend(state, atom.part), anchors | atom.anchor, (*taken, atom))
            for state, anchors, taken in beam
            if not anchors & atom.anchor
            and all((atom.anchor and one.anchor) or one.condition != atom.condition for one in taken)
        ]
        beam = scorer.likeliest(beam, 2 * width, lambda one: one[0])
    found, seen = list[Selection](), set()
    for state, _, taken in beam:
        if (key := (frozenset(atom.condition for atom in taken), state.read)) not in seen:
            seen.add(key)
            found += _gathered(reading, state, sorted(taken, key=lambda atom: atom.anchor), groups)
    found = scorer.likeliest(found, width - 1, lambda one: one.state)
    found += [other for one in found[: (width + 1) // 2] for other in with_defaults(reading, one)]
    return scorer.likeliest(found, width + 1, lambda one: one.state)


def _either(one: Group, other: Group) -> Group:
    return Group((*one.atoms, *other.atoms), one.holds | other.holds, one.names | other.names)


def _gathered(reading: Reading, state: State, atoms: list[Atom], alone: dict[Atom, Group]) -> Iterator[Selection]:
    groups: list[Group] = []
    features = []
    for new in (alone[atom] for atom in atoms if not atom.is_relative):
        atom = new.atoms[0]
        kin = [
            at for at, one in enumerate(groups) if one.field is new.field and one.atoms[0].is_naming and atom.is_naming
        ]
        apart = next((at for at in kin if not (groups[at].holds & new.holds).any()), None)
        if apart is None:
            groups.append(new)
        else:
            features.append(
                f"rows: either {'said' if all(one.anchor for one in (atom, *groups[apart].atoms)) else 'carried'}"
            )
            groups[apart] = _either(groups[apart], new)
    if context := reading.context:
        taken = {atom.condition for atom in atoms}
        for old in (old for old in context.atoms if old.condition not in taken):
            features.append(f"rows: {'replaced' if any(atom.field is old.field for atom in atoms) else 'dropped'}")
    relative = tuple(atom for atom in atoms if atom.is_relative)
    yield _judged(Selection(reading, state, tuple(groups), relative), features)
    for at, (one, other) in enumerate(itertools.pairwise(groups)):
        if one.pieces and (cue := reading.question.cued("or") & run_of(last_of(one.pieces), first_of(other.pieces))):
            joined = (*groups[:at], _either(one, other), *groups[at + 2 :])
            either = reading.extend(state, reading.part("or", [], [(cue, Role.BOUND)]))
            yield _judged(Selection(reading, either, joined, relative), features)


def _judged(selection: Selection, features: list[str]) -> Selection:
    count, groups = selection.count(), selection.groups
    features = [*features, f"rows: {size_name(count)}", f"rows: {min(len(groups), 4)} conditions"]
    idle = (
        [one for one in groups if count and (selection.without(one).rows == selection.rows).all()]
        if len(groups) < 6
        else []
    )
    features += [f"rows: idle {one.atoms[0].kind}" for one in idle]
    is_lone = bool(selection.relative) and count < 2  # nothing is above the average of one row
    features += when(is_lone, "rows: relative to one")
    prior = (
        -4.0 * is_lone
        - 2.0 * (not count)
        - 0.3 * len(idle)
        - 0.7 * features.count("rows: dropped")
        - features.count("rows: either carried")
    )
    selection.state = selection.reading.extend(selection.state, selection.reading.note(*features, prior=prior))
    return selection
