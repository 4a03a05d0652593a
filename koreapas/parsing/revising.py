"""What a follow-up goes on from after the user has changed a condition, a column or a statistic of the last reading."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from koreapas.parsing.atoms import Atom
from koreapas.parsing.linked import Context
from koreapas.parsing.parts import Part
from koreapas.parsing.profile import Profile
from koreapas.query.expressions.comparisons import Between, Comparison, OneOf
from koreapas.query.expressions.references import ColumnName, Constant
from koreapas.query.expressions.texts import TextTest
from koreapas.query.node import Expression, op_of
from koreapas.query.query import Query
from koreapas.query.steps.rows import Top
from koreapas.values.periods import read_period

_TESTS = Comparison | Between | OneOf | TextTest


def revised_context(context: Context, profile: Profile, old: Query, new: Query) -> Context:
    before, after = ({node for node in query.walk() if isinstance(node, _TESTS)} for query in (old, new))
    changed = {node.of for node in before - after}
    kept = [atom for atom in context.atoms if atom.condition in after or not changed & {*atom.condition.walk()}]
    atoms = [*kept, *filter(None, (_atom(profile, condition) for condition in after - before))]
    names = profile.typed.names
    gone, come = ([*{*_choices(one, names)} - {*_choices(other, names)}] for one, other in ((old, new), (new, old)))
    swaps = dict(zip(gone, come)) if len(gone) == len(come) == 1 else {}
    identities = {
        (one[0], swaps.get(one[1], one[1])) if isinstance(one, tuple) else swaps.get(one, one)
        for one in context.identities
        if not isinstance(one, Expression)
    }
    return replace(
        context,
        identities=frozenset(identities | {atom.condition for atom in atoms}),
        atoms=atoms,
        answered=[],
        focus=np.zeros_like(context.focus),
        is_broken=context.shape.startswith(("top", "end", "having")),  # the rows that it now names are not known
    )


def _choices(query: Query, columns: Sequence[str]) -> Iterator[Hashable]:
    for node in query.walk():
        if isinstance(node, ColumnName) and node.column in columns:
            yield node.column
        elif isinstance(node, Top):
            yield from (node.order, node.count)
        elif not isinstance(node, _TESTS):
            yield op_of(node)


def _atom(profile: Profile, condition: Comparison | Between | OneOf | TextTest) -> Atom | None:
    if not (one := next((one for one in profile.fields if one.node == condition.of), None)):
        return None
    named = condition.value if isinstance(condition, Comparison) and condition.op == "=" else None
    period = read_period(named.wording()) if isinstance(named, Constant) and one.kind == "time" else None
    kind = "period" if period else "value"
    return Atom(one, condition, Part((), (), 0, 0), 0, kind, bool(named), periods=(period,) if period else ())
