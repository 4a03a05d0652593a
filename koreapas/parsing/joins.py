"""The joins that a question could need, where each of two tables has some of its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from koreapas.language.names import SUBJECT
from koreapas.language.sentence import squeezed
from koreapas.parsing.fields import Field
from koreapas.parsing.linked import Linked
from koreapas.parsing.parts import last_of, union
from koreapas.parsing.profile import Profile
from koreapas.parsing.selections import all_of
from koreapas.parsing.time_atoms import calendars_of
from koreapas.parsing.views import View
from koreapas.query.expressions.aggregates import Count, Summary
from koreapas.query.expressions.arithmetic import Arithmetic
from koreapas.query.expressions.references import ColumnName, Named
from koreapas.query.node import Expression, Step
from koreapas.query.steps.columns import Derive, Summarize
from koreapas.query.steps.rows import Filter
from koreapas.query.steps.tables import Join
from koreapas.tables.column import Column
from koreapas.tables.combining.keys import Keys, find_keys, is_unique, matched_share
from koreapas.values.periods import Grain

MIN_MATCHED = 0.25  # of the rows that look for a partner
AMOUNT = "금액"

NOT_ADDED = {"rate", "price", "score", "age", "rank", "heat", "percentages"}
_PER_ROW = re.compile(r"단가|가격|정가|[가료비]$|학점|점수|포인트|중량|무게|열량|칼로리|price|fee|cost|credit", re.I)
_PER_ITEM = re.compile(r"(?:곳|개소?|건|군데)당")
_CODE_BOOK = re.compile(r"코드(?:표|북|집|목록|마스터)|마스터|매핑표|참조표")


@dataclass(eq=False)
class Side:
    linked: Linked
    keys: Sequence[str]
    other: Linked

    def __post_init__(self) -> None:
        self.profile, self.question = self.linked.profile, self.linked.question
        self.view, self.plain = self.profile.source, self.profile.plain
        if self.profile.melted & {*self.keys}:
            self.view, self.plain = self.view._replace(steps=(*self.view.steps, *self.profile.view)), self.profile.typed
        self.is_wide = bool(self.profile.view) and self.plain is self.profile.plain
        self.columns: list[Column] = [self.plain.column(self.plain.place_of(name)) for name in self.keys]
        self.is_unique = is_unique(self.plain, self.columns)

    @cached_property
    def name(self) -> str:
        """What the question calls it, and not the other."""
        linked, question = self.linked, self.question
        timed = union(question.span(one.start, one.end).pieces for one in question.times)
        in_cells = union(one.pieces for one in linked.values if one.features[0] == "whole")
        in_headers = union(link.pieces for link in linked.columns if link.coverage > 0.3)
        taken = timed | in_headers | in_cells | linked.stated | question.cued("count", "how_much", "mean", "sum", "by")
        own = [word for word, pieces in _title_words(linked).items() if pieces & ~taken]
        own = [word for word in own if self.is_nameless or word not in _title_words(self.other)]
        book = _CODE_BOOK.search(question.sentence.text) if self.is_unique and not self.profile.measures else None
        return book[0] if book else " ".join(dict.fromkeys(own))

    @property
    def is_named(self) -> bool:
        """One of its figures is."""
        return bool((self.figures and self.name) or self._in_formulas) or any(
            self.linked.columns[one.place].pieces for one in self.figures
        )

    @property
    def is_nameless(self) -> bool:
        return any("nameless" in one.traits for one in self.profile.measures)

    @property
    def is_denied(self) -> bool:
        """코드표에 없는."""
        at = self.question.sentence.text.rfind(last := squeezed(self.name.rpartition(" ")[2])) if self.name else -1
        return at >= 0 and is_denied(self.linked, self.question.span(at, at + len(last)).pieces)

    @cached_property
    def figures(self) -> list[Field]:
        """Those that the question names, or asks for."""
        links = self.linked.columns
        named = [one for one in self.profile.measures if links[one.place].pieces or links[one.place].asked]
        named += [one for one in self._in_formulas if one not in named]
        totals = [one for one in self.profile.measures if "total" in one.classes or len(self.profile.measures) == 1]
        return named + [one for one in totals if one not in named]

    @cached_property
    def _in_formulas(self) -> list[Field]:
        formulas = self.profile.words.formulas
        words = [
            one
            for word, sides in self.linked.formula_sides.items()
            for at in sides
            for one in formulas[word][at].split()
        ]
        return [one for one in self.profile.measures if any(word in one.name for word in words)]

    @property
    def is_only_a_list(self) -> bool:
        """It is named, and none of its columns is: 반품된 주문."""
        has_cells = any(one.features[0] == "whole" for one in self.linked.values)
        own = union(link.pieces for link in self.linked.columns) & ~self.linked.titled
        return bool(self.name) and not has_cells and not self.figures and not own & ~self.other.in_headers

    @cached_property
    def values(self) -> tuple[Expression, ...]:
        """What its rows come to for each key."""
        links, found = self.linked.columns, list[Expression]()
        is_measured = self._in_formulas or any(
            links[one.place].pieces or "total" in one.classes for one in self.figures
        )
        if not is_measured or _PER_ITEM.search(self.question.sentence.text):
            found.append(Named(Count("count"), "수" if self.name else "건수"))
        for one in (one for one in self.figures if not (one.is_melted and self.is_wide)):
            if self.question.cued("mean"):
                found.append(Named(Summary("mean", one.node), f"평균 {one.name}"))
            elif not NOT_ADDED & {*one.classes, *one.traits}:
                found.append(Named(Summary("sum", one.node), one.name))
        return tuple(found) or (Named(Count("count"), "건수"),)

    @cached_property
    def narrowing(self) -> tuple[list[Step], list[str]] | None:
        """The conditions that must hold before it is summed, and their words. None if it would sum several years."""
        conditions, words = said_conditions(self.linked, self.keys)
        for calendar in calendars_of(self.profile):
            one = calendar.field
            is_open = one.distinct > 1 and one.name not in self.keys and one not in conditions
            if is_open and (one.is_melted or (one.grain == Grain.YEAR and "names rows" not in one.traits)):
                return None
        if self.is_wide and any(one.is_melted for one in conditions):
            return None
        return [Filter(all_of([*conditions.values()]))] if conditions else [], words


def _title_words(linked: Linked) -> dict[str, int]:
    """The longest runs of the question that stand in its table's names, with their pieces."""
    question = linked.question
    edges = {hit.edge[:2] for hit in question.hits if linked.profile.names.names[hit.spots[0].name].column == SUBJECT}
    longest = [one for one in sorted(edges) if not any(o != one and o[0] <= one[0] and one[1] <= o[1] for o in edges)]
    return {question.sentence.written(*one): question.span(*one).pieces for one in longest if one[1] - one[0] > 1}


def keys_of(first: Profile, second: Profile) -> Keys | None:
    """Periods across the top become a column, if that makes them a key."""
    muted = first.source.muted, second.source.muted
    if first.view or second.view:
        keys = find_keys(first.typed, second.typed, *muted)
        are_across = keys and all(not one.view or one.melted & {*own} for one, own in zip((first, second), keys))
        if are_across:
            return keys
    return find_keys(first.plain, second.plain, *muted)


def is_denied(linked: Linked, pieces: int) -> bool:
    return bool(pieces and linked.question.cue_after(last_of(pieces), "not", "missing", reach=4))


def said_conditions(linked: Linked, but: Sequence[str]) -> tuple[dict[Field, Expression], list[str]]:
    """Those that leave no doubt: the one whole name, or the one period, that is said of a column."""
    question, found, words = linked.question, dict[Field, Expression](), list[str]()
    whole = [one for one in linked.values if one.features[0] == "whole" and one.features[-1] == "best"]
    for link in whole:
        is_alone = sum(other.field is link.field for other in whole) == 1
        if is_alone and link.field.name not in but and not is_denied(linked, link.pieces):
            found[link.field] = link.condition
            words += question.words_at(link.pieces)
    for calendar in calendars_of(linked.profile)[:1] if len(question.times) == 1 else ():
        time = question.times[0]
        last = question.span(time.start, time.end).last
        is_bound = question.cue_after(last, "since", "until", "before", "after", "than", reach=1)
        if calendar.field.name not in but and not is_bound and not time.last:
            condition = calendar.equal(time.period)
            if linked.profile.has_rows(condition):
                found[calendar.field] = condition
                words.append(question.sentence.written(time.start, time.end))
    return found, words


def joins_of(first: Linked, second: Linked, keys: Keys) -> Iterator[View]:
    """A row takes its one partner's columns; or the rows of one table are summed for each key of the other."""
    sides = Side(first, keys.own, second), Side(second, keys.other, first)
    fitting = [(many, one) for many, one in (sides, sides[::-1]) if _finds_partners(many, one)]
    lookups = [(many, one) for many, one in fitting if one.is_unique and not one.view.joined]
    lookups = [pair for pair in lookups if pair[1].is_denied or pair[1].is_only_a_list] or lookups
    for many, one in lookups[:1]:
        if not many.is_denied or many.is_unique:
            yield _looked_up(many, one)
    if len(lookups) < 2:
        gathering = [(many, one) for many, one in fitting if many.is_denied] or lookups or fitting
        for many, one in gathering[:1]:
            if (
                not many.view.joined
                and many.narrowing
                and (one.is_unique or one.narrowing)
                and (one.is_named or many.is_denied)
            ):
                yield _gathered(one, many)


def _finds_partners(many: Side, one: Side) -> bool:
    return matched_share(many.columns, one.columns) >= min(MIN_MATCHED, len(one.plain) / len(many.plain) / 2)


def _join(own: Side, other: Side, steps: Sequence[Step] = (), values: tuple[Expression, ...] = ()) -> Join:
    return Join(
        other.view.table,
        (*other.view.steps, *steps),
        on=tuple(own.keys),
        to=tuple(other.keys) if other.keys != own.keys else (),
        values=values,
        found=other.name if other.is_denied or other.is_only_a_list else "",
        prefixes=(own.name, other.name) if own.name or other.name else (),
    )


def _view(own: Side, other: Side, steps: Sequence[Step], settled: Sequence[str] = ()) -> View:
    names = own.profile.executor.scope_after([*own.view.steps, *steps]).table.names
    before = own.profile.executor.scope_after([*own.view.steps, *steps[:-1]]).table.names
    added = frozenset(names[len(before) :])
    twins = {name for name in added if name.removesuffix(" (2)") in other.view.muted}
    return own.view._replace(
        steps=(*own.view.steps, *steps),
        subject=f"{own.profile.subject} {other.profile.subject}",
        muted=own.view.muted | twins,
        joined=added,
        settled=(*own.view.settled, *settled),
    )


def _looked_up(many: Side, one: Side) -> View:
    view = _view(many, one, [_join(many, one)])
    is_one_to_one = many.is_unique and _finds_partners(one, many)
    if is_one_to_one:
        return view
    is_per_row = not any(column.kind.is_time for column in one.columns)
    repeated = {name for name in view.joined if not (is_per_row and _PER_ROW.search(name.partition("(")[0].strip()))}
    return _with_amount(view._replace(repeated=view.repeated | repeated), many, one)


def _with_amount(view: View, many: Side, one: Side) -> View:
    """Orders have their quantities, and the list of products has their prices."""
    quantities = [own for own in many.profile.measures if own.classes & {"quantity", "count"}]
    prices = [own for own in one.profile.measures if "price" in own.classes]
    prices = [own for own in prices if not re.search("원가|매입|구매|입고|cost", own.name)] or prices
    if len(quantities) != 1 or len(prices) != 1 or any("money" in own.classes for own in many.profile.measures):
        return view
    factors = (f"{side.name} {own.name}".strip() for side, own in ((many, quantities[0]), (one, prices[0])))
    amount = Derive((Named(Arithmetic("*", *map(ColumnName, factors)), AMOUNT),))
    price = f"{one.name} {prices[0].name}".strip()
    return view._replace(steps=(*view.steps, amount), joined=view.joined | {AMOUNT}, repeated=view.repeated | {price})


def _gathered(one: Side, many: Side) -> View:
    assert many.narrowing is not None
    filters, settled = many.narrowing
    steps: list[Step] = []
    if not one.is_unique and one.narrowing:
        steps = [*one.narrowing[0], Summarize(one.values, tuple(map(ColumnName, one.keys)))]
        settled = [*settled, *one.narrowing[1]]
    return _view(one, many, [*steps, _join(one, many, filters, many.values)], settled)
