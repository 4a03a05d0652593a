"""What is given is not the kind of thing that is asked for."""

import re
from collections.abc import Iterator

from koreapas.language.question import is_grammar
from koreapas.parsing.drafts import Draft
from koreapas.parsing.fields import SAMPLE, Field, unit_classes
from koreapas.parsing.links import ASKS_A_CODE
from koreapas.parsing.parts import first_of, last_of, places_of, union
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.aggregates import Count
from koreapas.values.units import stated_unit

_ASKED_UNIT = re.compile(
    r"몇[십백천만억]*(원|달러|명|건|개(?![월년])|톤|평|살|대(?![째꼴])|마리|권|잔|병(?![원동상실])|벌|박스|상자)"
)
_NO_COUNTER = r"몇억|몇[십백천만억]*(?:원|달러|톤|평|살|퍼센트|프로|%|킬로|미터|헥타르|제곱)"
_SOLD = "몇(?:잔|병|박스|상자|벌|켤레|인분|[개권대](?=[가나이]?(?:팔|판매|나갔|입고|출고)))"
_AS_WELL = re.compile("(?:까지|도)(?:다)?(?:포함|해서|합[쳐친치해])")
_LOOSE_PREFIXES = "총각그이저전현연년월일주몇내실본첫새당"
_MONEY = re.compile(r"총액|합계액|증[감가]액|감소액|금액|액수|얼마어치")
_BASE = re.compile(r"(?<=[가-힣]{2})수?(?:대비|1인당|[\d천만]+명당)")
_RATE_NAME = re.compile(r"당|평균|단가|[율률가료]|요금|per|rate|price")
_TIMES = {"몇시(?![간도군즌])": r"\d:\d\d|\d ?시|^\d{3,4}$", "몇월": r"월|\d[-./]\d|^\d+$|[A-Za-z]{3}"}
_RATE_WORD = re.compile("(?<=[가-힣]{2})(?<![법확])[률율]")
_OF_ROWS = re.compile("행|줄|데이터|자료|레코드|기록")
_COUNTED = {"quantity", "count", "people"}
_NOT_COUNTED = {"rate", "money", "price", "area", "length", "heat", "latitude", "longitude"}
_QUANTITIES = {"people", "money", "area", "length", "weight", "count"}
_IN_ITS_UNIT = ("number", "sum", "mean", "median", "min", "max", "change", "fall", "gap")


def _other_unit(reading: Reading, draft: Draft) -> Iterator[int]:
    """몇 명, of a column in 원."""
    measure, question = draft.series.measure, reading.question
    gives_it = not draft.shape.endswith(("name", "part", "rank", "count", "two", "yes or no", "each"))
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


def _can_be_in(one: Field, name: str) -> bool:
    own, asked = one.column.unit, stated_unit(name)
    if own.name:
        return own.mixes_with(asked) or (own.is_count and asked.is_count)
    if asked.is_money:
        return "money" in one.classes or not one.classes & _COUNTED
    return bool(one.classes & _COUNTED) or not (asked.is_count and one.classes & _NOT_COUNTED)


def _rows_for_a_figure(reading: Reading, draft: Draft) -> Iterator[int]:
    """Rows are not counted in 원 or 살, and the 30 that a city has in June are neither its 검사 건수 nor its code."""
    if draft.series.kind != "count" or draft.shape != "count":
        return
    said, origin = reading.linked.said, draft.series.origin
    yield said([_NO_COUNTER, ASKS_A_CODE.pattern])
    if any("quantity" in one.classes for one in reading.profile.measures):
        yield said([_SOLD])
    if not reading.profile.lists_people:
        yield said(["몇명"])
    if origin.count() == 1 and any("names rows" in atom.field.traits for atom in origin.atoms):
        yield said(["몇(?:대|면|석|권|층|점|번|회)"])  # that one named thing holds
    if any("value: whole names rows" in atom.part.features for atom in origin.atoms):
        yield 0 if reading.question.cued("count") or reading.context else reading.question.cued("how_much")
    only_names_rows = all(
        atom.field.kind in ("text", "time") and "sparse" not in atom.field.traits for atom in origin.atoms
    )
    has_figures = reading.profile.is_grid or (
        reading.profile.view and any(one.measures for one in reading.profile.fields)
    )
    if has_figures and only_names_rows and not _OF_ROWS.search(reading.question.sentence.text):
        yield said(["건수|몇건|몇명|몇대|몇곳"])


def _code_for_an_amount(reading: Reading, draft: Draft) -> Iterator[int]:
    """몇 헥타르, of a table of codes."""
    given = draft.output or draft.plain_field
    if given and draft.shape.startswith("all") and "코드" in given.name and not reading.links[given.place].pieces:
        yield reading.linked.said([_NO_COUNTER])


def _false_columns(reading: Reading, draft: Draft) -> Iterator[int]:
    """매출액 is not 매출수량, and the day on which a file was made is not when a thing was built."""
    if (given := draft.plain_field) and (clashing := reading.links[given.place].clashing) & ~draft.state.read:
        yield clashing
    if (one := draft.output) and "stamp" in one.traits and not (link := reading.links[one.place]).pieces:
        yield link.asked


def _other_quantity(reading: Reading, draft: Draft) -> Iterator[int]:
    """인구, of figures that no word names and that are in 개소."""
    one, question, linked = draft.plain_field, reading.question, reading.linked
    if not one or reading.links[one.place].pieces or not (own := unit_classes(one.column.unit) & _QUANTITIES):
        return
    nouns = [at for at, piece in enumerate(question.pieces) if at and not all(map(is_grammar, piece.tags or ["word"]))]
    if nouns and not (linked.linked_pieces | linked.titled) >> nouns[-1] & 1:
        asked = reading.profile.words.classes.get(question.pieces[nouns[-1]].word, set()) & _QUANTITIES
        yield 1 << nouns[-1] if asked and not asked & own and "count" not in asked else 0


def _only_a_modifier(reading: Reading, draft: Draft) -> Iterator[int]:
    """신혼부부 맞벌이 비율 asks for the column that it ends in."""
    given = draft.plain_field
    own = reading.links[given.place].pieces if given else 0
    for one in reading.profile.measures if own and not reading.question.sentence.text.isascii() else ():
        link = reading.links[one.place]
        follows = link.main >> last_of(own) + 1 & 1 and not link.main & draft.state.read
        if follows and link.is_written and link.coverage > 0.99 and "total" not in one.classes:
            yield link.main


def _looser_namesake(reading: Reading, draft: Draft) -> Iterator[int]:
    """문화시설 만족도 is the column 문화시설, though 문화환경 만족도 has two of its words."""
    given = draft.plain_field
    own = reading.links[given.place] if given and not reading.question.sentence.text.isascii() else None
    for link in (reading.links[one.place] for one in reading.profile.measures) if own and own.coverage < 0.8 else ():
        if own and link.is_written and link.coverage > 0.99 and link.main & own.main:
            yield link.main & ~draft.state.read & ~reading.linked.titled


def _only_what_is_included(reading: Reading, draft: Draft) -> Iterator[int]:
    """재료비까지 해서 asks for more than the 재료비."""
    given, question = draft.plain_field, reading.question
    if given and (named := reading.links[given.place].pieces) and "포함" not in given.name:
        ends = (question.pieces[place].end for place in places_of(named))
        is_included = any(_AS_WELL.match(question.sentence.text, end) for end in ends)
        yield named * is_included


def _kinds_of_an_amount(reading: Reading, draft: Draft) -> Iterator[int]:
    """수당 받은 사람 몇 명 is not how many different amounts there are."""
    if not (pieces := reading.linked.said(["몇(?:명|곳|건|군데)"])):
        return
    counted = (
        node.of
        for step in draft.steps()
        for node in step.walk()
        if isinstance(node, Count) and node.op == "count_distinct"
    )
    if any(one.node == own and "money" in one.classes for own in counted for one in reading.profile.measures):
        yield pieces


def _end_of_another_word(reading: Reading, draft: Draft) -> Iterator[int]:
    """A 수의사 is no 의사."""
    given, question = draft.plain_field, reading.question
    if given and (named := reading.links[given.place].pieces) and (first := first_of(named)) > 1:
        before, breaks = question.pieces[first - 1], question.sentence.breaks
        is_joined = before.start in breaks and before.end not in breaks and len(before.text) == 1
        if is_joined and "가" <= before.text <= "힣" and before.text not in _LOOSE_PREFIXES:
            known = draft.state.read | reading.linked.titled | reading.linked.in_asides
            yield 1 << first - 1 & ~known


def _number_of_a_row(reading: Reading, draft: Draft) -> Iterator[int]:
    """A 연번 is an answer only where it is asked for."""
    one = draft.output
    if one and "index" in one.traits and "serial" in one.traits and not one.name.isascii():
        link = reading.links[one.place]
        has_names = any("names rows" in other.traits for other in reading.profile.of_kind("text"))
        yield 1 << 1 if has_names and not (link.pieces or link.asked or reading.linked.said(["번"])) else 0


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


def _unread_figure(reading: Reading, draft: Draft) -> Iterator[int]:
    """A figure that the question calls by its header is not passed over for one that it does not."""
    measure, linked = draft.series.measure, reading.linked
    is_written = any(reading.links[one.place].is_written for one in (measure.fields if measure else ()))
    if is_written or (draft.output and not draft.shape.startswith("top")):
        return
    known = draft.state.read | linked.titled | linked.in_asides
    known |= union(reading.links[one.place].pieces for one in reading.profile.of_kind("text"))  # 상권, of 상권명
    known |= union(reading.links[atom.field.place].pieces for atom in draft.series.origin.atoms)
    for one in reading.profile.measures if not reading.question.sentence.text.isascii() else ():
        link = reading.links[one.place]
        if (
            link.is_written
            and link.coverage >= 0.5
            and link.prior > -1.0
            and "total" not in one.classes
            and not link.pieces & known
        ):
            yield link.pieces * (reading.question.letters_in(link.pieces) > 1)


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
    one = draft.plain_field
    is_count = one and one.classes & _COUNTED and "money" not in one.classes and not reading.links[one.place].pieces
    is_weight = one and "weight" in one.classes and "money" not in one.classes
    is_of_rows = draft.series.kind == "count" or (draft.series.kind in ("change", "gap") and not draft.series.measure)
    for found in _MONEY.finditer(reading.question.sentence.text) if is_count or is_weight or is_of_rows else ():
        pieces = reading.question.span(*found.span()).pieces
        yield pieces if not pieces & (reading.linked.in_headers | reading.linked.titled) else 0


def _other_kind_of_answer(reading: Reading, draft: Draft) -> Iterator[int]:
    """몇 is not answered by yes or no, nor 더 커? by a figure, nor 몇 시 by a rating."""
    question, is_truth = reading.question, draft.shape in ("yes or no", "exceeds")
    if is_truth and "number" in reading.wanted and not question.sentence.text.isascii():
        yield question.cued("how_much") or reading.linked.said(["몇"])
    gives_a_truth = is_truth or (draft.series.kind == "exceeds" and draft.shape == "all figure")
    if gives_a_truth:
        yield reading.linked.said(["어느(?:쪽|것|게)|(?:뭐가|누가|어디가)(?:더|높|낮|많|적|커|크|큰|작)"])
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


def _no_time(reading: Reading, draft: Draft) -> Iterator[int]:
    """몇 시 is not answered by a phone number, nor 몇 월 by a band of ages."""
    one = draft.output
    if one and one.kind in ("text", "code") and draft.shape.endswith("name") and not reading.links[one.place].pieces:
        for asked, written in _TIMES.items():
            has_times = any(re.search(written, word) for word in one.column.words[:SAMPLE])
            yield 0 if has_times else reading.linked.said([asked])


def _no_rate(reading: Reading, draft: Draft) -> Iterator[int]:
    """불량률 is no count of things made."""
    one, linked = draft.plain_field, reading.linked
    if one and draft.series.kind in ("number", "sum") and not {"rate", "percentages"} & {*one.classes, *one.traits}:
        known = draft.state.read | linked.linked_pieces | linked.titled | linked.in_asides
        for found in _RATE_WORD.finditer(reading.question.sentence.text) if one.column.decimals == 0 else ():
            pieces = reading.question.span(*found.span()).pieces
            yield 0 if pieces & known else pieces


def _other_level(reading: Reading, draft: Draft) -> Iterator[int]:
    """어느 시도 is no district; and 대전과 광주 중에 is one of the two."""
    one, origin = draft.output, draft.series.origin
    if one and draft.shape == "top name" and "district" in one.classes:
        provinces = [own for own in reading.profile.fields if "province" in own.classes and own.distinct > 1]
        if provinces and not reading.question.cued("ask:district") & ~reading.question.cued("ask:province"):
            yield reading.linked.said(["시도(?!별)(?=[는가를이단]|$)"])
            if any(origin.pins(own) > 1 for own in provinces) and not reading.links[one.place].pieces:
                yield reading.question.cued("among", "more")


def _finer_than_asked(reading: Reading, draft: Draft) -> Iterator[int]:
    """연도별 is not a row for each month."""
    if draft.shape == "all both" and draft.output and reading.is_finer_than_asked(draft.output):
        yield reading.question.cued("each")


RULES = (
    _other_unit,
    _rows_for_a_figure,
    _code_for_an_amount,
    _false_columns,
    _other_quantity,
    _only_a_modifier,
    _looser_namesake,
    _end_of_another_word,
    _only_what_is_included,
    _kinds_of_an_amount,
    _number_of_a_row,
    _passed_over_column,
    _unread_figure,
    _unread_base,
    _money_for_a_count,
    _other_kind_of_answer,
    _no_time,
    _no_rate,
    _other_level,
    _finer_than_asked,
)
