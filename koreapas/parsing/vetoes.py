"""Readings that are not trusted however well they score, since a rule can tell that the table lacks what is asked."""

import re
from collections.abc import Iterator

import numpy as np

from koreapas.parsing.drafts import Draft
from koreapas.parsing.fields import Field
from koreapas.parsing.links import ASKS_A_CODE
from koreapas.parsing.parts import last_of, places_of, run_of, union
from koreapas.parsing.pieces import asides
from koreapas.parsing.reading import Context, Reading
from koreapas.parsing.relatives import KINDS
from koreapas.query.expressions.aggregates import Summary
from koreapas.tables.stated_units import RATE
from koreapas.values.units import stated_unit

_ASKED_UNIT = re.compile(r"몇[십백천만억]*(원|달러|명|건|개(?![월년])|톤|평|살|대(?![째꼴])|마리|권|잔)")
_NO_COUNTER = re.compile(r"몇[십백천만억]*(?:원|달러|톤|평|살|퍼센트|프로|%|킬로|미터)")
_HAVING = re.compile(r"(?<=[가-힣])(?<![에고서어져려수])[이가을를]?(?:있는|없는|가능한|갖춘|딸린)")
_MONEY = re.compile(r"총액|합계액|금액|액수|얼마어치")
_BASE = re.compile(r"(?<=[가-힣]{2})수?(?:대비|1인당|[\d천만]+명당)")
_RATE_NAME = re.compile(r"당|평균|단가|[율률가료]|요금|per|rate|price")
_DENYING = re.compile(r"(?<![가-힣])(안|못)(?= [가-힣]{1,3} [가-힣])")
_OF_ROWS = re.compile("행|줄|데이터|자료|레코드|기록")
_POINTS_WITHIN = 2  # pieces
_FROM_BEFORE = ("pointed", "shifted", "variant", *KINDS)
_COUNTED = {"quantity", "count", "people"}
_NOT_COUNTED = {"rate", "money", "price", "area", "length", "heat", "latitude", "longitude"}
_IN_ITS_UNIT = ("number", "sum", "mean", "median", "min", "max", "change", "fall", "gap")


def vetoed_pieces(reading: Reading, draft: Draft) -> int:
    """Those that it only seems to have read."""
    pointers = points_at_nothing(reading, reading.context, draft) if reading.context else 0
    rules = (
        _other_unit,
        _false_columns,
        _near_misses,
        _unmet_conditions,
        _passed_over_column,
        _loose_figures,
        _rates_added,
        _repeats_added,
        _unread_denial,
        _half_a_name,
        _finer_than_asked,
        _loose_nothing,
        _other_kind_of_answer,
        _measures_added,
        _unread_base,
        _money_for_a_count,
        _figures_of_a_header,
        _rows_for_a_figure,
        _only_a_modifier,
        _number_of_a_row,
    )
    return (
        pointers
        | (reading.linked.expected & ~draft.state.read)
        | union(pieces for rule in rules for pieces in rule(reading, draft))
    )


def points_at_nothing(reading: Reading, context: Context, draft: Draft) -> int:
    """The 거기 or 그중 that a follow-up begins with, if the query keeps none of the rows before."""
    pieces = reading.pointing("that", "of_those") & run_of(1, _POINTS_WITHIN)
    if not pieces or not (context.atoms or context.answered) or reading.question.sentence.text.isascii():
        return 0
    before = {atom.condition for atom in (*context.atoms, *context.answered, *context.replaced)}
    is_kept = any(atom.condition in before or atom.kind in _FROM_BEFORE for atom in draft.series.origin.atoms)
    return 0 if is_kept else pieces


def _other_unit(reading: Reading, draft: Draft) -> Iterator[int]:
    """몇 명, of a column in 원."""
    measure, question = draft.series.measure, reading.question
    gives_it = not draft.shape.endswith(("name", "part", "rank", "count", "two", "yes or no", "each"))
    if draft.series.kind == "count" and draft.shape == "count":  # rows are not counted in 원 or 살
        yield from (question.span(*found.span()).pieces for found in _NO_COUNTER.finditer(question.sentence.text))
    if draft.series.kind == "count" and draft.shape == "count" and not reading.profile.lists_people:
        yield reading.linked.said(["몇명"])
    is_by_row = any(one.measures for one in reading.profile.fields)  # then a column has no one unit
    if (
        measure
        and measure.is_plain
        and gives_it
        and not (is_by_row and measure.fields[0].is_melted)
        and draft.series.kind in _IN_ITS_UNIT
    ):
        for found in _ASKED_UNIT.finditer(question.sentence.text):
            if not _can_be_in(measure.fields[0], found[1]):
                yield question.span(*found.span()).pieces


def _rows_for_a_figure(reading: Reading, draft: Draft) -> Iterator[int]:
    """The 30 rows that a city has in June are not its 검사 건수, nor is their number its code."""
    if draft.series.kind == "count" and draft.shape == "count":
        question = reading.question
        yield from (question.span(*found.span()).pieces for found in ASKS_A_CODE.finditer(question.sentence.text))
        only_names_rows = all(atom.field.kind in ("text", "time") for atom in draft.series.origin.atoms)
        if reading.profile.is_grid and only_names_rows and not _OF_ROWS.search(question.sentence.text):
            yield reading.linked.said(["건수|몇건|몇명|몇대|몇곳"])


def _can_be_in(one: Field, name: str) -> bool:
    own, asked = one.column.unit, stated_unit(name)
    if own.name:
        return own.mixes_with(asked) or (own.is_count and asked.is_count)
    if asked.is_money:
        return "money" in one.classes or not one.classes & _COUNTED
    return bool(one.classes & _COUNTED) or not (asked.is_count and one.classes & _NOT_COUNTED)


def _false_columns(reading: Reading, draft: Draft) -> Iterator[int]:
    """매출액 is not 매출수량, and the day on which a file was made is not when a thing was built."""
    measure = draft.series.measure
    if (
        measure
        and measure.is_plain
        and (clashing := reading.links[measure.fields[0].place].clashing) & ~draft.state.read
    ):
        yield clashing
    if (one := draft.output) and "stamp" in one.traits and not (link := reading.links[one.place]).pieces:
        yield link.asked


def _only_a_modifier(reading: Reading, draft: Draft) -> Iterator[int]:
    """신혼부부 맞벌이 비율 asks for the column that it ends in."""
    measure = draft.series.measure
    own = reading.links[measure.fields[0].place].pieces if measure and measure.is_plain else 0
    for one in reading.profile.measures if own and not reading.question.sentence.text.isascii() else ():
        link = reading.links[one.place]
        follows = link.main >> last_of(own) + 1 & 1 and not link.main & draft.state.read
        if follows and link.is_written and link.coverage > 0.99 and "total" not in one.classes:
            yield link.main


def _number_of_a_row(reading: Reading, draft: Draft) -> Iterator[int]:
    """A 연번 is an answer only where it is asked for."""
    one = draft.output
    if one and "index" in one.traits and "serial" in one.traits and not one.name.isascii():
        link = reading.links[one.place]
        has_names = any("names rows" in other.traits for other in reading.profile.of_kind("text"))
        yield 1 << 1 if has_names and not (link.pieces or link.asked or reading.linked.said(["번"])) else 0


def _near_misses(reading: Reading, draft: Draft) -> Iterator[int]:
    """What is left of a word that is taken for a name: the 9 of 제9주차장, or the 림 of 혜림학교 for 혜인학교."""
    question = reading.question
    cells = union(link.pieces for link in reading.linked.values)
    for part in draft.state.parts():
        if "value" in part.features and "value: whole" not in part.features:
            named = part.claims[0][0]
            words = union(question.word_around(place) for place in places_of(named))
            for place in places_of(words & ~draft.state.read):
                piece = question.pieces[place]
                is_name = not piece.tags or piece.text.isdecimal() or (cells & ~reading.linked.in_headers) >> place & 1
                if is_name and not (piece.text.isascii() and piece.text.isalpha()):
                    yield 1 << place


def _unmet_conditions(reading: Reading, draft: Draft) -> Iterator[int]:
    """충전기가 있는 곳 picks rows, whatever 충전기 is."""
    question, linked = reading.question, reading.linked
    known = draft.state.read | linked.linked_pieces | linked.titled
    for found in _HAVING.finditer(question.sentence.text):
        place = question.span(found.start() - 1, found.start()).first
        tags = question.pieces[place].tags
        if not known & question.word_around(place) and all(tag == "word" or tag.startswith("noun:") for tag in tags):
            yield 1 << place


def _passed_over_column(reading: Reading, draft: Draft) -> Iterator[int]:
    """If 금액 is asked for and is blank, 수량 is not summed in its place."""
    measure = draft.series.measure
    if (
        measure
        and not any(reading.links[one.place].pieces for one in measure.fields)
        and not measure.fields[0].is_melted
    ):
        for one, link in zip(reading.profile.fields, reading.links):
            is_unusable = not one.column.known.any() or one.column.faulty.any()
            if is_unusable and link.is_written and "full" in link.features and not link.pieces & draft.state.read:
                yield link.pieces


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
        nodes = (node for step in draft.steps() for node in step.walk())
        is_weighed = measure.kind == "product"  # a price, by its quantity
        if not is_weighed and (any(isinstance(node, Summary) and node.op == "sum" for node in nodes) or measure.sides):
            yield union(reading.links[one.place].pieces for one in measure.fields) or 1 << 1


def _figures_of_a_header(reading: Reading, draft: Draft) -> Iterator[int]:
    """The 14세 of the column 5~14세 인구 is no bound."""
    question = reading.question
    for atom in (atom for atom in draft.series.origin.atoms if atom.anchor and atom.field.kind == "number"):
        if not atom.anchor & ~reading.links[atom.field.place].pieces and any(
            map(str.isdecimal, "".join(question.words_at(atom.anchor)))
        ):
            yield atom.anchor


def _unread_base(reading: Reading, draft: Draft) -> Iterator[int]:
    """인구 대비 asks for a ratio, whether or not the table has a population."""
    question, linked = reading.question, reading.linked
    per = question.cued("per") & question.cued("ratio")  # 한 곳당
    is_rate = draft.series.kind in ("ratio", "mean") or (
        draft.series.measure and _RATE_NAME.search(draft.series.measure.fields[0].name)
    )
    yield 0 if is_rate else per & ~draft.state.read & ~linked.titled & ~linked.linked_pieces
    is_plain = draft.series.kind in ("number", "sum") and bool(draft.series.measure and draft.series.measure.is_plain)
    for cue in question.cues.get("per", ()) if is_plain and not is_rate else ():
        follows_a_figure = any(reading.links[one.place].pieces >> cue.first - 1 & 1 for one in reading.profile.measures)
        yield cue.pieces & ~draft.state.read & ~linked.in_headers if follows_a_figure else 0
    for found in _BASE.finditer(question.sentence.text):
        place = question.span(found.start() - 1, found.start()).first
        tags, is_known = question.pieces[place].tags, (draft.state.read | linked.stated) >> place & 1
        if not is_known and all(tag == "word" or tag.startswith(("noun:", "ask:")) for tag in tags):
            yield 1 << place


def _money_for_a_count(reading: Reading, draft: Draft) -> Iterator[int]:
    measure = draft.series.measure
    one = measure.fields[0] if measure and measure.is_plain else None
    is_count = one and one.classes & _COUNTED and "money" not in one.classes and not reading.links[one.place].pieces
    for found in _MONEY.finditer(reading.question.sentence.text) if is_count or draft.series.kind == "count" else ():
        pieces = reading.question.span(*found.span()).pieces
        yield pieces if not pieces & (reading.linked.in_headers | reading.linked.titled) else 0


def _other_kind_of_answer(reading: Reading, draft: Draft) -> Iterator[int]:
    """몇 is not answered by yes or no, nor 더 커? by a figure, nor 몇 시 by a rating."""
    question, is_truth = reading.question, draft.shape in ("yes or no", "exceeds")
    if is_truth and "number" in reading.wanted and not question.sentence.text.isascii():
        yield question.cued("how_much") or reading.linked.said(["몇"])
    if reading.asks_whether and draft.shape in ("change", "fall", "gap", "growth", "ratio"):
        yield question.cued("than")
    measure = draft.series.measure
    if (
        measure
        and draft.shape == "all figure"
        and measure.kind == "number"
        and "clock" not in measure.fields[0].classes
    ):
        yield reading.linked.said(["몇시(?![간도군즌])"]) * (not reading.links[measure.fields[0].place].pieces)


def _measures_added(reading: Reading, draft: Draft) -> Iterator[int]:
    """The rows 사고건수, 사망자수 and 부상자수 are three things."""
    series = draft.series
    figure = series.measure and series.measure.fields[0]
    is_any_figure = figure and (figure.is_melted or "total" in figure.classes or not reading.links[figure.place].pieces)
    if is_any_figure and (series.kind in ("sum", "mean", "share") or draft.shape.startswith("top")):
        for one in (one for one in reading.profile.of_kind("text") if one.measures):
            is_key = any(key.field is one for key in series.keys)
            is_open = (
                not is_key and draft.output is not one and not any(atom.field is one for atom in series.origin.atoms)
            )
            if is_open and series.selection.distinct(one) > 1 and len({*map(frozenset, one.measures.values())}) > 1:
                yield reading.question.cued("sum", "all", "mean") or 1 << 1


def _loose_nothing(reading: Reading, draft: Draft) -> Iterator[int]:
    """A count of 0 is believed only if its names were matched whole."""
    if draft.shape == "count" and not draft.series.origin.count():
        for atom in draft.series.origin.atoms:
            is_part = atom.kind == "value" and "value: whole" not in atom.part.features
            yield atom.anchor * (is_part and "names rows" in atom.field.traits)


def _half_a_name(reading: Reading, draft: Draft) -> Iterator[int]:
    """약수지구대 is not every 지구대."""
    named = union(atom.anchor for atom in draft.series.origin.atoms if atom.kind == "value")
    for link in (
        one for one in reading.linked.values if one.features[0] == "whole" and not one.pieces & draft.state.read
    ):
        after = last_of(link.pieces) + 1
        if named >> after & 1 and reading.question.pieces[after].start not in reading.question.sentence.breaks:
            yield link.pieces & ~reading.linked.titled


def _finer_than_asked(reading: Reading, draft: Draft) -> Iterator[int]:
    """연도별 is not a row for each month."""
    if draft.shape == "all both" and draft.output and reading.is_finer_than_asked(draft.output):
        yield reading.question.cued("each")


def _unread_denial(reading: Reading, draft: Draft) -> Iterator[int]:
    """Without its 안, 회비 안 낸 회원 are just the others."""
    question, known = reading.question, draft.state.read | reading.linked.titled
    for found in _DENYING.finditer(question.sentence.folded):
        pieces = question.span(*question.sentence.span_of(*found.span(1))).pieces
        yield 0 if pieces & known or any(pieces & own for own in asides(reading.linked).values()) else pieces
