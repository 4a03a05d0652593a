"""From all the tables that are asked to the few views that a question is parsed on."""

import datetime
import re
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from koreapas.errors import KoreapasError
from koreapas.language.words import Words
from koreapas.parsing.joins import is_denied, joins_of, keys_of
from koreapas.parsing.linked import Context, Linked
from koreapas.parsing.moving import moved_context
from koreapas.parsing.parts import places_of, union
from koreapas.parsing.profile import Profile
from koreapas.parsing.revising import revised_context
from koreapas.parsing.side_by_side import side_by_side
from koreapas.parsing.stacks import TOGETHER
from koreapas.parsing.views import View
from koreapas.query.query import Query
from koreapas.query.steps.tables import Stack
from koreapas.systems.parser.retrieval import Retrieval
from koreapas.tables.combining.families import Family
from koreapas.tables.combining.keys import Keys
from koreapas.tables.combining.shelf import Shelf
from koreapas.tables.table import Table

MAX_LINKED = 24  # among more, they are retrieved
RETRIEVED = 10
MAX_PARSED = 4
MAX_PARTNERS = 5  # tables among which a join is sought
MAX_JOINS = 3
KEPT_PROFILES = 200
NEARLY_BEST = 2  # letters of the question that a table may lack, beside the one that has most
STAYS = 3  # letters that the table of the turn before counts as having
# In a view's log-odds:
JOIN_COST, LOST_CONDITION, MOVE_COST = 2.4, 5.0, 0.9
ASKED_TOGETHER = SIDE_BY_SIDE = 5.0

_ACROSS_PERIODS = re.compile(r"\d(?:년|월|분기).+\d(?:년|월|분기)|(?:연도|년도|월|분기)별|추이|전년|전월|[해달][은는]")


class Memory(NamedTuple):
    profile: Profile
    context: Context
    query: Query

    def revised(self, query: Query) -> "Memory":
        """After the user has changed the reading."""
        if query.steps == self.query.steps:
            return self._replace(context=replace(self.context, is_broken=False))
        return Memory(self.profile, revised_context(self.context, self.profile, self.query, query), query)


class Offer(NamedTuple):
    linked: Linked
    prior: float = 0.0


class Desk:
    def __init__(self, tables: Mapping[int, Table], words: Words) -> None:
        self.shelf, self.words = Shelf(tables), words
        self._profiles: OrderedDict[View, Profile] = OrderedDict()
        self._keys: dict[tuple[View, View], Keys | None] = {}

    @cached_property
    def _sources(self) -> list[tuple[Family, int | None]]:
        """A whole series, or the place of one table."""
        return [
            (family, place)
            for family in self.shelf.families
            for place in ([None] if family.is_one_table else family.tables)
        ]

    @cached_property
    def _retrieval(self) -> Retrieval:
        tables = ([*one.tables.values()] if place is None else [one.tables[place]] for one, place in self._sources)
        return Retrieval(tables, self.words)

    def profile(self, view: View) -> Profile:
        if view not in self._profiles:
            self._profiles[view] = Profile(self.shelf.tables[view.table], self.words, self.shelf, view)
            if len(self._profiles) > KEPT_PROFILES:
                self._profiles.popitem(last=False)
        self._profiles.move_to_end(view)
        return self._profiles[view]

    def _stack(self, family: Family) -> View:
        place = next(iter(family.tables))
        stacked = self.shelf.stack(place)
        idle = (at for at, one in enumerate(stacked.labels, start=stacked.width) if not one.is_telling)
        muted = frozenset(stacked.names[at] for at in (*idle, *stacked.repeated_labels))
        return View(place, (Stack(),), family.labels.subject or " ", muted)

    def offers(self, question: str, memory: Memory | None, today: datetime.date) -> list[Offer]:
        def offer(view: View, prior: float = 0.0) -> Offer:
            profile = self.profile(view)
            if memory is None or profile.source == memory.profile.source:
                return Offer(
                    Linked(question, memory.profile if memory else profile, memory and memory.context, today), prior
                )
            context, lost = moved_context(memory.context, memory.profile, profile)
            return Offer(Linked(question, profile, context, today), prior - MOVE_COST - LOST_CONDITION * bool(lost))

        def letters(one: Offer) -> float:
            return one.linked.linked_letters + STAYS * bool(memory and one.linked.profile is memory.profile)

        views = dict(self._views(question))
        views |= {memory.profile.source: 0.0} if memory and memory.profile.source not in views else {}
        offers = sorted((offer(*pair) for pair in views.items()), key=lambda one: -letters(one))
        kept = [one for one in offers[:MAX_PARSED] if letters(one) >= letters(offers[0]) - NEARLY_BEST]
        kept += [one for one in offers if memory and one.linked.profile is memory.profile and one not in kept]
        joins = self._joins([one.linked for one in offers if not one.linked.profile.source.joined], offer)
        for one, join in product([*kept, *joins], joins):
            one.linked.expected |= _joined_pieces(join.linked, one.linked)
        return (
            kept
            + sorted((one for one in joins if one.linked.profile.source not in views), key=lambda one: -letters(one))[
                :MAX_JOINS
            ]
        )

    def _views(self, question: str) -> Iterator[tuple[View, float]]:
        sources = self._sources
        if len(sources) > MAX_LINKED:
            sources = [sources[at] for at in self._retrieval.likeliest(question, RETRIEVED)] or sources[:1]
        for family, place in sources:
            yield self._stack(family) if place is None else View(place), 0.0
        text = question.replace(" ", "")
        for family in dict.fromkeys(one for one, place in sources if place is not None and len(one.tables) > 1):
            if TOGETHER.search(text) and family.may_be_stacked:
                yield self._stack(family), ASKED_TOGETHER
            elif family.is_dated and _ACROSS_PERIODS.search(text) and family.may_be_stacked:
                yield self._stack(family), 0.0

    def _joins(self, tables: Sequence[Linked], offer: Callable[[View, float], Offer]) -> list[Offer]:
        """Of the two likeliest with any that has words which they lack; then of the best of those with a third."""
        found: dict[View, Offer] = {}

        def join(first: Linked, second: Linked, cost: float) -> list[Offer]:
            views: list[View] = []
            with suppress(KoreapasError):  # such as a row with two partners
                if first is second:
                    views = [*side_by_side(first)]
                elif not first.profile.source.tables & second.profile.source.tables and (
                    keys := self._keys_of(first, second)
                ):
                    views = [*joins_of(first, second, keys)]
            return [found.setdefault(view, offer(view, -cost)) for view in views if view not in found]

        for rank, first in enumerate(tables[:2]):
            join(first, first, -SIDE_BY_SIDE)
            for second in _partners(first, tables[rank + 1 :]):
                if not join(first, second, JOIN_COST) and not rank and not self._keys_of(first, second):
                    for bridge in self._bridges(first, second, tables):
                        for half in join(first, bridge, JOIN_COST)[:1]:
                            join(half.linked, second, 2 * JOIN_COST)
        whole = [one.linked for one in found.values() if not one.linked.profile.source.settled]
        for best in sorted(whole, key=lambda one: -one.linked_letters)[:1]:
            for third in (one for one in _partners(best, tables) if one.adds_to(best) > 1):
                join(best, third, 2 * JOIN_COST)
        return [*found.values()]

    def _bridges(self, first: Linked, second: Linked, tables: Sequence[Linked]) -> list[Linked]:
        """The list of staff leads from their overtime to their departments."""
        others = (one for one in tables[: 2 * MAX_PARTNERS] if one is not first and one is not second)
        return [
            one
            for one in others
            if second.adds_to(first) > 1 and self._keys_of(first, one) and self._keys_of(one, second)
        ][:1]

    def _keys_of(self, first: Linked, second: Linked) -> Keys | None:
        views = first.profile.source, second.profile.source
        if views not in self._keys:
            self._keys[views] = keys_of(first.profile, second.profile)
        return self._keys[views]


def _partners(first: Linked, others: Sequence[Linked]) -> list[Linked]:
    def is_wanted(other: Linked) -> bool:
        each_adds = other.adds_to(first) > 0.25 and (first.adds_to(other) > 0.25 or first.context)
        completes = any(
            {*sides} ^ other.formula_sides[word] == {1, 2} and sides and other.formula_sides[word]
            for word, sides in first.formula_sides.items()
        )
        return bool(each_adds) or completes or is_denied(first, first.titled) or is_denied(other, other.titled)

    return sorted(filter(is_wanted, others), key=lambda one: -one.adds_to(first))[:MAX_PARTNERS]


def _joined_pieces(join: Linked, other: Linked) -> int:
    """The other's pieces that name figures or cells which only a join of its table has."""
    source, own = join.profile.source, other.profile.source
    is_first = own.table == source.table
    theirs = {one.place for one in join.profile.fields if (one.name in source.joined) == is_first}
    named = union(
        link.pieces for at, link in enumerate(join.columns) if at in theirs and link.is_written and link.coverage >= 0.6
    )
    named |= union(one.pieces for one in join.values if one.field.place in theirs and one.features[0] == "whole")
    named |= join.titled & ~join.stated
    spans = [
        (piece.start, piece.end)
        for piece in (join.question.pieces[at] for at in places_of(named))
        if len(piece.text) > 1
    ]
    pieces = union(other.question.span(*span).pieces for span in spans) if own.table in source.tables else 0
    return pieces & ~other.titled & ~other.linked_pieces & ~other.question.cued(*other.question.cues)
