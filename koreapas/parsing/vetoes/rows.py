"""The rows are chosen by a part of what was said, or by chance."""

import re
from collections.abc import Iterator

from koreapas.parsing.contrasts import NAMES
from koreapas.parsing.drafts import Draft
from koreapas.parsing.parts import first_of, last_of, places_of, run_of, union
from koreapas.parsing.reading import Reading
from koreapas.parsing.restating import as_a_place
from koreapas.tables.totals.names import is_total_name
from koreapas.values.regions import PROVINCE_OF

_AGO = re.compile(r"(?<!\d)((?:[2-9]|[1-9]\d)(?:년|개월|달))전(?:보다|대비|에비)")
_OF_A_SIZE = re.compile(r"(?<!\d)(\d)인(?:가구|세대|가족)")
_CORRECTED = re.compile("[이가]?(?:아니|말고)")
_HAVING = re.compile(r"(?<=[가-힣])(?<![에고서어져려수])[이가을를]?(?:있는|없는|가능한|갖춘|딸린)")
_SET_ASIDE = re.compile(
    "[한된]?(?:곳|것|거|건|데|분)?(?:[은는을를]?(빼고|제외하고)|(?:까지|도)(?:다|모두|전부)?(포함))"
)
_MOVED = "오른|올랐던|내린|떨어진|늘어난|줄어든|(?:상승|하락|증가|감소)한"
_AGAINST = re.compile("(?:이?랑|[와과]|하고)비교|보다|대비|에비[해하]")
_PROVINCES = sorted({*PROVINCE_OF.values()} - {"경기"})  # which is also a game
_LEADING_SYLLABLE = re.compile("(?![그이저각또총몇])[가-힣]")
_WITHIN_A_NAME = re.compile("(?!의$|에)[가-힣]+")
_DENYING = re.compile(r"(?<![가-힣])(안|못)(?= [가-힣]{1,3} [가-힣])")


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
                if is_name and piece.text.isalnum() and not (piece.text.isascii() and piece.text.isalpha()):
                    yield 1 << place


def _other_names(reading: Reading, draft: Draft) -> Iterator[int]:
    """서대전역 is not 대전역, nor 숲속큰도서관 숲속작은도서관, though 서 and 큰 are words of their own."""
    question, read = reading.question, draft.state.read
    breaks = question.sentence.breaks
    for atom in (atom for atom in draft.series.origin.atoms if atom.kind == "value" and atom.anchor):
        first = first_of(atom.anchor)
        if question.pieces[first].start not in breaks:
            before = question.pieces[first - 1]
            is_its_start = before.start in breaks and _LEADING_SYLLABLE.fullmatch(before.text)
            yield (1 << first - 1) & ~read if is_its_start else 0
        last = first
        while question.pieces[last].end not in breaks and atom.anchor >> last + 1:
            last += 1
        if atom.anchor >> last & 1:  # both ends of the name are in one word
            within = places_of(run_of(first, last) & ~read)
            yield union(1 << place for place in within if _WITHIN_A_NAME.fullmatch(question.pieces[place].text))


def _unmet_conditions(reading: Reading, draft: Draft) -> Iterator[int]:
    """충전기가 있는 곳 picks rows, whatever 충전기 is."""
    question, linked = reading.question, reading.linked
    known = draft.state.read | linked.linked_pieces | linked.titled
    for found in _HAVING.finditer(question.sentence.text):
        place = question.span(found.start() - 1, found.start()).first
        tags = question.pieces[place].tags
        if not known & question.word_around(place) and all(tag == "word" or tag.startswith("noun:") for tag in tags):
            yield 1 << place


def _figures_of_a_header(reading: Reading, draft: Draft) -> Iterator[int]:
    """The 14세 of the column 5~14세 인구 is no bound."""
    question = reading.question
    for atom in (atom for atom in draft.series.origin.atoms if atom.anchor and atom.field.kind == "number"):
        if not atom.anchor & ~reading.links[atom.field.place].pieces and any(
            map(str.isdecimal, "".join(question.words_at(atom.anchor)))
        ):
            yield atom.anchor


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


def _unread_denial(reading: Reading, draft: Draft) -> Iterator[int]:
    """Without its 안, 회비 안 낸 회원 are just the others."""
    question, known = reading.question, draft.state.read | reading.linked.titled
    for found in _DENYING.finditer(question.sentence.folded):
        pieces = question.span(*question.sentence.span_of(*found.span(1))).pieces
        yield 0 if pieces & known or pieces & reading.linked.in_asides else pieces


def _kept_in_place_of_the_rest(reading: Reading, draft: Draft) -> Iterator[int]:
    """Neither 취소 건은 빼고 nor 폐업한 곳까지 포함해서 keeps those rows alone."""
    question = reading.question
    for atom in (atom for atom in draft.series.origin.atoms if atom.kind == "value" and atom.anchor):
        last = last_of(atom.anchor)
        if (found := _SET_ASIDE.match(question.sentence.text, question.pieces[last].end)) and draft.series.origin.pins(
            atom.field
        ) == 1:
            pieces = question.span(*found.span(found.lastindex or 0)).pieces
            yield pieces if found[2] else pieces & ~draft.state.read


def _unread_event(reading: Reading, draft: Draft) -> Iterator[int]:
    """Neither 주가가 오른 날 nor 해제된 거래 is every row."""
    question, linked = reading.question, reading.linked
    if draft.shape == "count" and draft.series.kind == "count" and draft.series.shape == "scalar":
        known = draft.state.read | linked.titled | linked.in_asides
        yield linked.said([_MOVED]) & question.cued("rise", "fall") & ~known & ~linked.linked_pieces
        dated = [one for one in reading.profile.of_kind("time") if not one.column.known.all()]
        for pieces in (reading.links[one.place].pieces for one in dated if not draft.series.origin.atoms):
            is_event = pieces and question.sentence.text.startswith(("된", "한"), question.pieces[last_of(pieces)].end)
            yield pieces * bool(is_event and not pieces & known)


def _position_for_a_size(reading: Reading, draft: Draft) -> Iterator[int]:
    """The last row is not who was late the most, nor is the commonest hour the latest."""
    question = reading.question
    if draft.shape.startswith("end") and not question.sentence.text.isascii() and not question.cued("early", "late"):
        yield reading.linked.said(["(?<=제일|가장)(?:많|적[게은])"])
    if draft.shape.startswith("top") and draft.series.kind == "count":
        yield reading.linked.said(["(?<=제일|가장)(?:늦|일찍)"])


def _unread_name(reading: Reading, draft: Draft) -> Iterator[int]:
    """A cell's whole name, as it is written, in the clause that asks and in a column that could pick rows by it."""
    linked, question = reading.linked, reading.question
    known = draft.state.read | linked.titled | linked.in_asides
    keyed = {key.field for key in draft.series.keys} | {draft.output}
    for link in (one for one in linked.values if "whole written" in one.features and not one.pieces & known):
        text = "".join(question.words_at(link.pieces))
        is_a_choice = "constant" not in link.field.traits and not question.repeats_of(link.pieces) & known
        is_a_name = len(text) > 1 and not text.isascii() and not is_total_name(text) and text not in link.field.totals
        is_a_name = is_a_name and (not link.pieces & linked.in_headers or link.field.lists_its_values)
        is_listed = link.field in keyed and text not in PROVINCE_OF  # 지구대와 파출소별
        is_dismissed = question.cue_after(last_of(link.pieces), "including", reach=5) or _CORRECTED.match(
            question.sentence.text, question.pieces[last_of(link.pieces)].end
        )
        if is_a_choice and is_a_name and not (is_listed or is_dismissed) and link.prior > 0:
            yield link.pieces


def _other_city(reading: Reading, draft: Draft) -> Iterator[int]:
    """The districts of 대전 do not add up to 서울."""
    linked = reading.linked
    if reading.profile.implied_cities:
        known = draft.state.read | linked.titled | linked.linked_pieces | linked.in_asides
        yield linked.said([as_a_place(name) for name in _PROVINCES]) & ~known


def _latest_for_another(reading: Reading, draft: Draft) -> Iterator[int]:
    """A month that the table lacks is not answered by its last."""
    linked, question = reading.linked, reading.question
    if any(atom.kind == "latest" for atom in draft.series.origin.atoms):
        known = draft.state.read | linked.titled | linked.in_headers | linked.in_asides
        for time in (time for time in question.times if time.period.has_year and not time.is_relative):
            pieces = question.span(time.start, time.end).pieces
            yield 0 if pieces & known else pieces


def _unread_kind(reading: Reading, draft: Draft) -> Iterator[int]:
    """1인 가구 are not all the households."""
    question, known = reading.question, draft.state.read | reading.linked.titled | reading.linked.in_asides
    for found in _OF_A_SIZE.finditer(question.sentence.text):
        number = question.span(*found.span(1)).pieces
        yield number & ~known


def _unread_distance(reading: Reading, draft: Draft) -> Iterator[int]:
    """2014년보다 asks for more than the later figure, and 10년 전보다 is not against any other period."""
    question = reading.question
    for time in question.times if draft.series.kind in ("number", "sum", "mean", "count") else ():
        pieces = question.span(time.start, time.end).pieces
        is_passed_over = not pieces & (draft.state.read | reading.linked.in_asides)
        yield pieces * bool(
            is_passed_over
            and _AGAINST.match(question.sentence.text, time.end)
            and not reading.linked.in_headers & pieces
        )
    for found in _AGO.finditer(question.sentence.text):
        yield (
            question.span(*found.span(1)).pieces & ~draft.state.read
            if draft.series.kind in (*NAMES, "number", "sum")
            else 0
        )


RULES = (
    _unread_distance,
    _unread_kind,
    _latest_for_another,
    _other_city,
    _kept_in_place_of_the_rest,
    _unread_event,
    _position_for_a_size,
    _unread_name,
    _near_misses,
    _other_names,
    _unmet_conditions,
    _figures_of_a_header,
    _loose_nothing,
    _half_a_name,
    _unread_denial,
)
