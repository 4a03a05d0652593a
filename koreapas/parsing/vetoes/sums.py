"""Figures are added, divided or ranked in a way that means nothing."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from koreapas.parsing.drafts import Draft
from koreapas.parsing.parts import first_of, last_of, union
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.aggregates import Summary
from koreapas.query.expressions.arithmetic import Share
from koreapas.query.expressions.comparisons import OneOf
from koreapas.tables.stated_units import RATE
from koreapas.tables.totals.names import is_total_name
from koreapas.values.periods import Grain

_BALANCE = re.compile(r"(?:거래후|현재|차인)?(?:잔액|잔고)(?:\(.*\))?")


def _adds(draft: Draft) -> bool:
    return any(isinstance(node, Summary) and node.op == "sum" for step in draft.steps() for node in step.walk())


def _loose_figures(reading: Reading, draft: Draft) -> Iterator[int]:
    """The numbers that texts begin with may put them in order, if each has one. They are never added."""
    measure, series = draft.series.measure, draft.series
    for one in measure.fields if measure and not reading.question.sentence.text.isascii() else ():
        if one.text and (series.size > 1 or series.shape != "rows"):
            texts = one.text.column.texts
            assert texts is not None
            unread = texts[series.selection.rows & ~one.column.known].tolist()
            if series.kind in ("sum", "mean") or any(map(str.isdecimal, "".join(unread))):
                yield reading.links[one.place].pieces or 1 << 1


def _rates_added(reading: Reading, draft: Draft) -> Iterator[int]:
    """The rows 투자액 and 증감률 have no sum."""
    series = draft.series
    if series.kind in ("sum", "mean") and series.shape == "scalar":
        for one in (one for one in reading.profile.of_kind("text") if one.measures):
            places = np.unique(one.column.values[series.selection.rows & one.column.known]).astype(int).tolist()
            if len({bool(RATE.search(one.column.words[place])) for place in places}) > 1:
                yield reading.question.cued("sum", "all", "mean") or 1 << 1


def _repeats_added(reading: Reading, draft: Draft) -> Iterator[int]:
    """A join has put a district's population beside each of its schools."""
    measure, repeated = draft.series.measure, reading.profile.source.repeated
    if repeated and measure and any(one.name in repeated for one in measure.fields):
        is_weighed = measure.kind == "product"  # a price, by its quantity
        if not is_weighed and (_adds(draft) or measure.sides):
            yield union(reading.links[one.place].pieces for one in measure.fields) or 1 << 1


def _measures_added(reading: Reading, draft: Draft) -> Iterator[int]:
    """The rows 사고건수, 사망자수 and 부상자수 are three things."""
    series = draft.series
    figure = series.measure and series.measure.fields[0]
    is_any_figure = (
        figure
        and figure.kind == "number"
        and (figure.is_melted or "total" in figure.classes or not reading.links[figure.place].pieces)
    )
    is_pooled = series.kind in ("sum", "mean") or (series.kind == "share" and _adds(draft))
    if is_any_figure and (is_pooled or draft.shape.startswith("top")):
        for one in (one for one in reading.profile.of_kind("text") if one.measures):
            is_key = any(key.field is one for key in series.keys)
            chosen = series.selection if series.kind == "share" else series.origin
            is_open = not is_key and draft.output is not one and not any(atom.field is one for atom in chosen.atoms)
            if is_open and series.selection.distinct(one) > 1 and _are_unlike(one.measures.values()):
                yield reading.question.cued("sum", "all", "mean") or 1 << 1


def _are_unlike(classes: Iterable[set[str]]) -> bool:
    """접대비, 여비 and 기타 are all sums of money."""
    distinct = {*map(frozenset, classes)}
    return len(distinct) > 1 and not frozenset().union(*distinct) <= {"money", "price"}


def _prices_added(reading: Reading, draft: Draft) -> Iterator[int]:
    """What it all comes to is no sum of unit prices, where there are quantities."""
    one = draft.plain_field if draft.series.kind == "sum" else None
    if one and "단가" in one.name and any("quantity" in own.classes for own in reading.profile.measures):
        yield reading.linked.said(["금액|총액|매출"])


def _places_added(reading: Reading, draft: Draft) -> Iterator[int]:
    if (one := draft.plain_field) and draft.series.kind == "sum" and "rank" in one.classes:
        yield (reading.links[one.place].pieces or 1 << 1) * (not reading.question.cued("sum"))


def _part_for_the_whole(reading: Reading, draft: Draft) -> Iterator[int]:
    """The 전체 of 전체 중 접대비 belongs to the whole, and is not added to the part."""
    if isinstance(share := draft.series.value, Share):
        listed = (value for node in share.part.walk() if isinstance(node, OneOf) for value in node.values)
        if share.part == share.whole or any(is_total_name(value.wording()) for value in listed):
            yield reading.question.cued("share", "percent")


def _share_of_one_row(reading: Reading, draft: Draft) -> Iterator[int]:
    """Nobody asks what share of the rows the one row 서울 is."""
    series, origin = draft.series, draft.series.origin
    if series.kind == "share" and series.shape == "scalar" and not series.measure and origin.count() == 1:
        is_named = any("names rows" in atom.field.traits for atom in origin.atoms)
        yield reading.question.cued("share", "percent") * is_named
    if series.kind == "share" and not series.measure and reading.profile.measures:  # nor is a market's share of rows
        yield reading.linked.said(["(?:판매|매출|시장)점유율"])


def _greatest_outlay(reading: Reading, draft: Draft) -> Iterator[int]:
    """Where withdrawals are negative, the highest figure is the smallest of them."""
    if (one := draft.plain_field) and draft.shape.startswith("top") and "money" in one.classes and one.span[0] < 0:
        figures = one.column.values[draft.series.selection.rows & one.column.known]
        if (
            len(figures)
            and figures.max() < 0
            and any(part.identity == ("order", "desc") for part in draft.state.parts())
        ):
            yield reading.linked.said(["(?<=제일|가장)(?:크|큰|많)"])


def _balances_added(reading: Reading, draft: Draft) -> Iterator[int]:
    """A ledger's balances are one sum of money, at one time after another."""
    if (one := draft.plain_field) and _BALANCE.fullmatch(one.name.replace(" ", "")):
        is_ledger = any(own.grain >= Grain.DAY and own.distinct > 1 for own in reading.profile.of_kind("time"))
        if is_ledger and _adds(draft) and not reading.question.cued("sum"):
            yield reading.links[one.place].pieces


def _share_of_the_wrong_whole(reading: Reading, draft: Draft) -> Iterator[int]:
    """삼전동 인구 중 여자 비율 is not that town's share of all the women."""
    series = draft.series
    if series.kind == "share" and series.shape == "scalar" and series.measure and series.measure.is_plain:
        parts = union(atom.anchor for atom in series.origin.atoms if atom not in series.selection.atoms)
        named = reading.links[series.measure.fields[0].place].pieces
        for cue in reading.question.cues.get("among", ()) if parts else ():
            others = union(reading.links[one.place].pieces for one in reading.profile.measures) & ~named
            is_named_after = named >> cue.last + 1 and (
                first_of(named) > cue.last or others or reading.question.cued("all")
            )
            yield cue.pieces if last_of(parts) < cue.first and is_named_after else 0


RULES = (
    _balances_added,
    _prices_added,
    _places_added,
    _share_of_the_wrong_whole,
    _greatest_outlay,
    _part_for_the_whole,
    _share_of_one_row,
    _loose_figures,
    _rates_added,
    _repeats_added,
    _measures_added,
)
