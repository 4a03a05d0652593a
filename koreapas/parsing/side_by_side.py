"""Two tables of a stack, side by side: who was second in week 5, and where that one stood in week 4."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from koreapas.parsing.fields import Field
from koreapas.parsing.joins import NOT_ADDED, is_denied
from koreapas.parsing.linked import Linked
from koreapas.parsing.selections import all_of
from koreapas.parsing.time_atoms import calendars_of
from koreapas.parsing.views import View
from koreapas.query.expressions.aggregates import Count, Summary
from koreapas.query.expressions.references import Named
from koreapas.query.node import Expression
from koreapas.query.steps.columns import Summarize
from koreapas.query.steps.rows import Filter
from koreapas.query.steps.tables import Join

_IN_BOTH = re.compile(r"에도|에서도|둘다|계속|연속")

Said = tuple[Expression, int]  # a condition, and its pieces


def side_by_side(linked: Linked) -> Iterator[View]:
    profile, question = linked.profile, linked.question
    labels = {one: _named_values(linked, one) for one in profile.fields if one.name in profile.labels}
    pair = next((one for one, named in labels.items() if len(named) == 2 and _are_two(linked, named)), None)
    if profile.view or profile.source.joined or pair is None:
        return
    sides = sorted(labels[pair], key=lambda said: (is_denied(linked, said[1]), said[1]))
    is_set_apart = is_denied(linked, sides[1][1]) or _IN_BOTH.search(question.sentence.text)
    has_ranks = any("rank" in one.classes for one in profile.of_kind("number")) and not question.cued("mean", "gap")
    texts = [one for one in profile.of_kind("text", "code") if one not in labels]
    if not texts or not (is_set_apart or has_ranks):
        return
    shared: list[Said] = []
    for said in (said for one, named in labels.items() if one is not pair for said in named):
        shared += [said] if profile.has_rows(all_of([one for one, _ in (*shared, said)])) else []
    filters = [all_of([*(one for one, _ in shared), condition]) for condition, _ in sides]
    if all(_is_of_one_table(linked, one) for one in filters):
        key = max(texts, key=lambda one: (bool(linked.columns[one.place].pieces), "names rows" in one.traits))
        names = tuple(" ".join(question.words_at(pieces)) for _, pieces in sides)
        settled = [
            word for one in labels if one is not pair for _, own in labels[one] for word in question.words_at(own)
        ]
        yield _view(linked, key, filters, names, settled, is_flagged=is_denied(linked, sides[1][1]) or not has_ranks)


def _named_values(linked: Linked, label: Field) -> list[Said]:
    profile, question = linked.profile, linked.question
    found = {one.pieces: one.condition for one in linked.values if one.field is label and one.features[-1] == "best"}
    calendar = next((one for one in calendars_of(profile) if one.field is label or not label.distinct), None)
    for time in question.times if calendar and label.kind == "time" else ():
        assert calendar is not None
        found[question.span(time.start, time.end).pieces] = calendar.equal(time.period)
    return [(condition, pieces) for pieces, condition in sorted(found.items()) if profile.has_rows(condition)]


def _are_two(linked: Linked, named: Sequence[Said]) -> bool:
    """And not the two words of one name, or the ends of a range."""
    first, second = (pieces for _, pieces in named)
    return linked.question.distance(first.bit_length() - 1, (second & -second).bit_length() - 1) > 2


def _is_of_one_table(linked: Linked, condition: Expression) -> bool:
    stacked, rows = linked.profile.stacked, linked.profile.rows_of(condition)
    return stacked is not None and rows is not None and len(np.unique(stacked.member[rows])) == 1


def _view(
    linked: Linked,
    key: Field,
    filters: Sequence[Expression],
    names: tuple[str, ...],
    settled: Sequence[str],
    is_flagged: bool,
) -> View:
    profile, source = linked.profile, linked.profile.source
    figures = [one for one in profile.of_kind("number") if "index" not in one.traits]
    values: tuple[Expression, ...] = tuple(
        Named(Summary("mean" if NOT_ADDED & one.classes else "sum", one.node), one.name) for one in figures
    ) or (Named(Count("count"), "건수"),)
    other = (*source.steps, Filter(filters[1]))
    join = Join(source.table, other, on=(key.name,), values=values, found=names[1] * is_flagged, prefixes=names)
    steps = (*source.steps, Filter(filters[0]), Summarize(values, (key.node,)), join)
    added = profile.executor.scope_after(steps).table.names[1 + len(values) :]
    return View(source.table, steps, f"{profile.subject} {names[0]}", joined=frozenset(added), settled=tuple(settled))
