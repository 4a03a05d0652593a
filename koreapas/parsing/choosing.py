"""The first stage of the beam: from atoms to the likeliest sets of them."""

import itertools
from collections.abc import Iterator

from koreapas.parsing.atoms import Atom
from koreapas.parsing.column_atoms import column_atoms
from koreapas.parsing.defaults import with_defaults
from koreapas.parsing.described_rows import described_rows
from koreapas.parsing.follow_ups import carried_atoms, changes_of, last_two
from koreapas.parsing.number_atoms import number_atoms
from koreapas.parsing.parts import Role, Signs, State, first_of, last_of, run_of, union
from koreapas.parsing.reading import Reading
from koreapas.parsing.selections import Group, Selection, group_of, size_name
from koreapas.parsing.time_atoms import time_atoms
from koreapas.parsing.value_atoms import nesting_atoms, range_atoms, value_atoms
from koreapas.query.node import Expression

ATOMS_PER_WIDTH = 3
MAX_JUDGED = 5  # conditions, among which those that change nothing are sought
HOPELESS = -6.0  # the worth of a condition that is not tried


def selections(reading: Reading, width: int) -> list[Selection]:
    scorer = reading.scorer
    said = [
        *value_atoms(reading),
        *range_atoms(reading),
        *nesting_atoms(reading),
        *time_atoms(reading),
        *number_atoms(reading),
        *column_atoms(reading),
    ]
    worths = {atom: scorer.worth(atom.part) for atom in (*said, *carried_atoms(reading, said))}
    atoms = sorted((atom for atom in worths if worths[atom] > HOPELESS), key=lambda atom: -worths[atom])
    atoms, beyond = atoms[: ATOMS_PER_WIDTH * width], atoms[ATOMS_PER_WIDTH * width :]
    tried = union(atom.anchor for atom in atoms)
    reading.past_budget |= union(atom.anchor for atom in beyond if worths[atom] > 0 and not atom.anchor & tried)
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
    for taken in last_two(reading, worths):
        groups |= {atom: group for atom in taken if (group := group_of(reading, atom))}
        if all(atom in groups for atom in taken):
            beam.insert(0, (scorer.extend(State(), *(atom.part for atom in taken)), 0, taken))
    for state, _, taken in beam:
        if (key := (frozenset(atom.condition for atom in taken), state.read)) not in seen:
            seen.add(key)
            found += _gathered(reading, state, sorted(taken, key=lambda atom: atom.anchor), groups)
    found = scorer.likeliest(found, width - 1, lambda one: one.state)
    found += [other for one in found[: (width + 1) // 2] for other in with_defaults(reading, one)]
    return scorer.likeliest(found, width + 1, lambda one: one.state) + _described(reading, width)


def _described(reading: Reading, width: int) -> list[Selection]:
    found: dict[frozenset[Expression], Selection] = {}
    for taken, fit in described_rows(reading):
        groups = {atom: group for atom in taken if (group := group_of(reading, atom))}
        state = reading.extend(State(), *(atom.part for atom in groups), fit)
        atoms = sorted(groups, key=lambda atom: atom.anchor)
        found.setdefault(frozenset(atom.condition for atom in atoms), next(_gathered(reading, state, atoms, groups)))
    return reading.scorer.likeliest([*found.values()], width + 4, lambda one: one.state)


def _either(one: Group, other: Group) -> Group:
    return Group((*one.atoms, *other.atoms), one.holds | other.holds, one.names | other.names)


def _are_listed(reading: Reading, one: Atom, other: Atom) -> bool:
    """네이버 차트 is one name, though 네이버 and 차트 are each a part of another."""
    are_whole = all(atom.kind != "value" or "value: whole" in atom.part.features for atom in (one, other))
    question, last = reading.question, last_of(one.anchor)
    marks = question.sentence.marks_after(question.pieces[last].end).strip()
    return are_whole or bool(
        marks or question.cued("and", "or", "than", "between", "among", "gap", "ratio", "sum", "each")
    )


def _gathered(reading: Reading, state: State, atoms: list[Atom], alone: dict[Atom, Group]) -> Iterator[Selection]:
    groups: list[Group] = []
    signs: Signs = {}
    said_once = {atom.condition: atom for atom in atoms[::-1]}
    for new in (alone[atom] for atom in atoms if not atom.is_relative and said_once[atom.condition] is atom):
        atom = new.atoms[0]
        kin = [
            at for at, one in enumerate(groups) if one.field is new.field and one.atoms[0].is_naming and atom.is_naming
        ]
        apart = next((at for at in kin if not (groups[at].holds & new.holds).any()), None)
        if apart is None:
            groups.append(new)
        else:
            is_said = all(one.anchor for one in (atom, *groups[apart].atoms))
            how = "said" if is_said else "carried, as both" if reading.pointing("both") else "carried"
            signs[f"rows: either {how}"] = {"said": 0.0, "carried": -1.0}.get(how, 2.0)
            if is_said and not _are_listed(reading, groups[apart].atoms[-1], atom):
                signs["rows: either, of parts that nothing joins"] = -2.5
            groups[apart] = _either(groups[apart], new)
    signs |= changes_of(reading, atoms)
    relative = tuple(atom for atom in atoms if atom.is_relative)
    yield _judged(Selection(reading, state, tuple(groups), relative), signs)
    for at, (one, other) in enumerate(itertools.pairwise(groups)):
        if one.pieces and (cue := reading.question.cued("or") & run_of(last_of(one.pieces), first_of(other.pieces))):
            joined = (*groups[:at], _either(one, other), *groups[at + 2 :])
            either = reading.extend(state, reading.part("or", [], [(cue, Role.BOUND)]))
            yield _judged(Selection(reading, either, joined, relative), signs)


def _judged(selection: Selection, given: Signs) -> Selection:
    count, groups = selection.count(), selection.groups
    signs = given | {f"rows: {size_name(count)}": -2.0 * (not count), f"rows: {min(len(groups), 4)} conditions": 0.0}
    judged = groups if count and len(groups) <= MAX_JUDGED else ()
    idle = [one for one in judged if (selection.without(one).rows == selection.rows).all()]
    signs |= {f"rows: idle {one.atoms[0].kind}": -0.3 for one in idle}
    if any(one.field is other.field for one in idle for other in groups if other is not one):
        signs["rows: idle beside its own column"] = -2.0  # 1월부터 3월까지 is not 1월부터 and 3월
    if selection.relative and count < 2:
        signs["rows: relative to one"] = -4.0  # nothing is above the average of one row
    if _has_only_a_total(selection):
        signs["rows: a total, for a breakdown"] = -5.0
    note = selection.reading.note(*signs, prior=sum(signs.values()))
    selection.state = selection.reading.extend(selection.state, note)
    return selection


def _has_only_a_total(selection: Selection) -> bool:
    """분류별 지출 합계 is not the row 합계, which is of no 분류."""
    reading, question = selection.reading, selection.reading.question
    if "each" not in question.cues or selection.count() != 1 or not reading.profile.typed.hidden[selection.rows].all():
        return False
    named = ((one, reading.links[one.place].pieces) for one in reading.profile.of_kind("text"))
    return any(
        not one.is_melted and pieces and question.cue_after(last_of(pieces), "each", reach=1) for one, pieces in named
    )
