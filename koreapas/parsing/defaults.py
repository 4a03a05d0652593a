"""What a question leaves unsaid: the latest period, and the total of whatever it does not break down."""

from collections.abc import Iterator, Sequence

import numpy as np

from koreapas.parsing.atoms import Atom, make
from koreapas.parsing.fields import Field
from koreapas.parsing.parts import Role, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.selections import Selection, group_of, size_name
from koreapas.parsing.time_atoms import calendars_of
from koreapas.parsing.values import equal_to
from koreapas.values.periods import Grain, Period

MAX_LISTED_ROWS = 60
_WHOLE_YEAR = r"(?<!\d)연간|한해|일년(?:간|동안|치)|(?<!\d)1년(?:간|동안|치)|전체기간"


def with_defaults(reading: Reading, selection: Selection) -> Iterator[Selection]:
    used = {atom.field for atom in selection.atoms}
    free = [one for one in reading.profile.fields if one.totals and one not in used][:3]
    totals = [[_total(reading, one, name) for name in one.totals] for one in free]
    chosen = [
        [own[0] for own in totals],
        *([own[0] for own in totals if own is not left] for left in totals if len(totals) > 1),
    ]
    chosen += [[own[1]] for own in totals if len(own) > 1]
    options = [selection]
    for atoms in filter(None, chosen):
        if (option := _adding(selection, atoms)).count():
            options.append(option)
            yield option
    for one in (one for one in reading.profile.fields if one.measures and one not in used):
        if first := _first_measure(reading, one):
            yield from (_adding(option, [first]) for option in options[:2])
    if not selection.atoms and (every := _every_row(reading)):
        yield _adding(selection, every)
    for option in options[:3]:
        if latest := _latest(reading, option):
            yield _adding(option, [latest])


def _adding(selection: Selection, atoms: Sequence[Atom]) -> Selection:
    reading = selection.reading
    groups = tuple(group for atom in atoms if (group := group_of(reading, atom)))
    found = Selection(
        reading,
        reading.extend(selection.state, *(atom.part for atom in atoms)),
        selection.groups + groups,
        selection.relative,
    )
    found.state = reading.extend(found.state, reading.note(f"rows: defaults leave {size_name(found.count())}"))
    return found


def _total(reading: Reading, one: Field, name: str) -> Atom:
    is_named = bool(reading.links[one.place].pieces)
    claims = [(0, Role.VALUE), (reading.question.cued("all", "sum"), Role.OTHER)]
    features = [f"column named {is_named}", *when(name == one.totals[0], "first"), *one.traits[1:2]]
    return make(reading, "total", one, equal_to(one, [name]), claims, features, -0.3 - is_named, is_naming=True)


def _first_measure(reading: Reading, one: Field) -> Atom | None:
    """사고가 가장 많은 구 is by the row 발생건수, which stands before 사망자 and 부상자."""
    name, classes = next(iter(one.measures.items()))
    if classes != {"count"} or any(own == classes for other, own in one.measures.items() if other != name):
        return None
    assumption = f"of the figures in {one.name}, the first is taken: {name}"
    return make(reading, "first measure", one, equal_to(one, [name]), [], [], -1.0, assumption=assumption)


def _every_row(reading: Reading) -> list[Atom]:
    """With its totals and parts, as a plain list of a column may be meant."""
    profile = reading.profile
    hidden = int(np.bitwise_or.reduce(profile.typed.hidden, initial=0))
    naming = [one for one in profile.fields if one.column.reveals > 0 and one.column.reveals & hidden]
    names = [one.column.as_text().words for one in naming]
    if len(naming) != 1 or not 0 < len(names[0]) <= MAX_LISTED_ROWS or not reading.question.sentence.text.isascii():
        return []
    return [make(reading, "every row", naming[0], equal_to(naming[0], names[0]), [], [], -1.5)]


def _latest(reading: Reading, selection: Selection) -> Atom | None:
    """In a table of figures by period; not in a list whose rows merely have dates."""
    calendar = next(
        (one for one in calendars_of(reading.profile) if one.field.is_melted or one.field.grain < Grain.DAY), None
    )
    if not calendar or calendar.month or selection.distinct(one := calendar.field) < 2:
        return None
    rows = selection.rows & one.column.known
    filled = np.any([measure.column.known for measure in reading.profile.measures] or [rows], axis=0)
    if not (rows & filled).any() or one.column.grains is None:
        return None
    whole = (selection.holds & one.column.known & filled).nonzero()[0]  # a year's own figure rather than December's
    row = int(whole[np.lexsort([one.column.values[whole], -one.column.ends[whole]])[0]])
    period = Period(one.column.values[row], Grain(one.column.grains[row]))
    if any(atom.field is one and atom.kind == "span" for atom in selection.atoms):
        return None
    if (
        period.grain > Grain.YEAR
        and reading.linked.said([_WHOLE_YEAR]) & ~reading.linked.in_headers
        and not reading.question.cued("late")
    ):
        return None
    is_narrowed = any(atom.field is one for atom in selection.atoms)
    features = [
        f"narrowed {is_narrowed}",
        *one.traits[1:],
        *when(any("level" in m.classes for m in reading.profile.measures), "levels"),
    ]
    claims = [(0, Role.VALUE), (reading.question.cued("late"), Role.OTHER)]
    assumption = f"of the periods in {one.name}, the latest is taken: {one.column.shown(row)}"
    return make(
        reading,
        "latest",
        one,
        calendar.equal(period),
        claims,
        features,
        -1.0 - is_narrowed,
        is_naming=True,
        periods=(period,),
        assumption=assumption,
    )
