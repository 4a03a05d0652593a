"""The cells that a question names: whole, in part, by another name, or in several pieces."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from koreapas.language.hits import Hit
from koreapas.language.names import HEADER, SUBJECT, Fit, Names, Spot
from koreapas.language.question import Question, is_grammar
from koreapas.language.sentence import squeezed
from koreapas.parsing.fields import FEW_VALUES, PLACE_ENDINGS, Field
from koreapas.parsing.parts import first_of, last_of, places_of, run_of, union, when
from koreapas.parsing.profile import Profile
from koreapas.query.expressions.comparisons import Comparison, OneOf
from koreapas.query.expressions.logic import Connective
from koreapas.query.expressions.references import Constant
from koreapas.query.expressions.texts import TextTest, Word
from koreapas.query.node import Expression
from koreapas.tables.word_order import text_key
from koreapas.values.folding import fold
from koreapas.values.regions import PROVINCE_OF

MAX_LINKS = 16
MAX_COMPARED = 300  # names that share a word, among which the rest of the question may choose
MAX_LISTED = 200
MAX_ALTERNATIVES = 3

_BY = re.compile("[가-힣]{0,2}별")  # the 소득 of 소득그룹별 picks no rows
_COUNTER = re.compile("몇(명|분|사람|건|번|회|곳|개|대)")
_NO_NUMBERING = ("위", "등", "세", "살", "원", "%", "명", "곳", "개", "점")
_KINDS_OF_NAMES = ("점", "지점", "역", "팀", "과", "부", "시", "군", "구", "동", "호", "반", "청", "서", "사")


class ValueLink(NamedTuple):
    field: Field
    condition: Expression
    pieces: int
    features: list[str]
    prior: float
    names: int = 1  # that it fits


class _Mention(NamedTuple):
    pieces: int
    how: str
    slack: float
    texts: list[str]
    spots: list[Spot]


def value_links(question: Question, profile: Profile) -> tuple[list[ValueLink], int]:
    """The likeliest, and the pieces that name a whole cell and have no room among them."""
    by_column: dict[int, dict[tuple[int, bool], _Mention]] = {}
    headers = [hit.edge for hit in question.hits if _quotes_a_header(question, profile.names, hit)]
    for hit in question.hits:
        start, end = hit.edge[:2]
        if any(one.start <= start and end <= one.end and one[:2] != (start, end) for one in headers):
            continue  # the 매출 of 매출수량 names no row
        for column, spots in _by_column(hit, profile.names).items():
            pieces = question.span(hit.edge.start, hit.edge.end).pieces
            how = "written" if hit.how == "same" and hit.text in PROVINCE_OF else hit.how  # 전남 is as good as 전라남도
            new = _Mention(pieces, how, question.slack[hit.edge], [], [])
            mention = by_column.setdefault(column, {}).setdefault((pieces, hit.how == "member"), new)
            if hit.text not in mention.texts:
                mention.texts.append(hit.text)
                mention.spots.extend(spots)
    best: dict[tuple[Expression, int], ValueLink] = {}
    for column, mentions in by_column.items():
        for mention in mentions.values():
            for link in _links(question, profile.fields[column], profile.names, mention, [*mentions.values()]):
                if (key := (link.condition, link.pieces)) not in best or best[key].prior < link.prior:
                    best[key] = link
    best |= {
        (link.condition, link.pieces): link
        for link in (*_by_class(question, profile), *_by_members(question, profile))
        if (link.condition, link.pieces) not in best
    }
    kept = [
        _with_its_noun(question, profile, link)
        for link in best.values()
        if not _is_by_chance(question, profile, link, best.values())
    ]
    links = sorted(kept, key=lambda link: -link.prior - 0.5 * link.pieces.bit_count())
    links, beyond = links[:MAX_LINKS], links[MAX_LINKS:]
    linked = union(link.pieces for link in links)
    left_out = union(link.pieces for link in beyond if link.features[0] == "whole" and not link.pieces & linked)
    in_headers = union(
        question.span(*hit.edge[:2]).pieces
        for hit in question.hits
        if profile.names.names[hit.spots[0].name].place == HEADER
    )
    return [_among_rivals(link, links, in_headers) for link in links], left_out


def _is_by_chance(question: Question, profile: Profile, link: ValueLink, links: Iterable[ValueLink]) -> bool:
    """A description has most words somewhere, and a word that says what all the rows are picks none of them."""
    if _is_of_an_amount(question, link) or _is_told_otherwise(question, profile, link):
        return True
    if (
        link.features[0] in ("whole", "asked")
        or question.sentence.text.isascii()
        or question.cued("contains", "starts", "ends")
    ):
        return False
    pieces = [question.pieces[place] for place in places_of(link.pieces)]
    text = "".join(piece.text for piece in pieces)
    is_within_a_word = link.features[0].startswith("part") and pieces[0].start not in question.sentence.breaks
    if (link.features[0].startswith("holds") or is_within_a_word) and _BY.match(
        question.sentence.folded, question.sentence.places[pieces[-1].end - 1] + 1
    ):
        return True
    if any(text in word for word in profile.words_of_all_rows) and "few values" not in link.field.traits:
        return True
    if not link.field.is_sentences or "names rows" in link.field.traits:
        return False
    is_elsewhere = any(one.pieces & link.pieces and not one.field.is_sentences for one in links)
    is_in_header = any(
        hit.edge.start < pieces[-1].end
        and pieces[0].start < hit.edge.end
        and profile.names.names[hit.spots[0].name].place == HEADER
        for hit in question.hits
    )
    return (
        is_elsewhere
        or is_in_header
        or len(text) < 2
        or any(is_grammar(tag) for piece in (pieces[0], pieces[-1]) for tag in piece.tags)
    )


def _is_told_otherwise(question: Question, profile: Profile, link: ValueLink) -> bool:
    """The 부산 in a few addresses of a table about 부산, or the 6호선 in some where a column 호선 has the 6."""
    if link.features[0] in ("whole", "asked", "group"):
        return False
    text = "".join(question.words_at(link.pieces))
    if numbered := re.fullmatch(r"\d+(\D{2,})", text):
        return any(squeezed(one.name) == numbered[1] for one in profile.of_kind("number"))
    titled = {
        question.span(*hit.edge[:2]).pieces
        for hit in question.hits
        if profile.names.names[hit.spots[0].name].column == SUBJECT
    }
    return link.pieces in titled and len(profile.regions) == 1 and text.removesuffix("시") in profile.regions


def _is_of_an_amount(question: Question, link: ValueLink) -> bool:
    """The 1~3 of 1~3위 and the 14 of 14세 are no row's number."""
    if any(map(str.isalpha, "".join(question.words_at(link.pieces)))) or question.sentence.text.isascii():
        return False
    others = (one for one in question.amounts if one.unit in _NO_NUMBERING and one.unit not in link.field.name)
    is_rank_or_age = link.field.classes & {"rank", "age"} or not link.field.distinct > FEW_VALUES
    return not is_rank_or_age and any(question.span(one.start, one.end).pieces & link.pieces for one in others)


def _with_its_noun(question: Question, profile: Profile, link: ValueLink) -> ValueLink:
    """모슬포점 is the 지점 모슬포."""
    after = question.pieces[last_of(link.pieces) + 1 :][:1]
    if link.features[0] == "whole" and after and after[0].start not in question.sentence.breaks:
        noun = after[0].text
        if noun in _KINDS_OF_NAMES and (
            noun in link.field.name or link.field.name.isascii() or "names rows" in link.field.traits
        ):
            return link._replace(pieces=link.pieces | 2 << last_of(link.pieces))
    return link


def _among_rivals(link: ValueLink, links: list[ValueLink], headers: int) -> ValueLink:
    if link.features[0].startswith(("joined", "apart")):
        # 동남구 주차장 are those in 동남구, sooner than 동남구청주차장.
        first = link.pieces & -link.pieces
        if any(
            "holds words" in one.features
            and "address" in one.field.classes
            and one.pieces & first
            and not link.pieces & ~one.pieces & ~headers
            for one in links
        ):
            link = link._replace(features=[*link.features, "a place and a kind"], prior=link.prior - 3)
    is_loose = link.features[0] != "whole" or "names rows" in link.field.traits
    if is_loose and "few values" not in link.field.traits and any(_is_its_category(one, link) for one in links):
        link = link._replace(features=[*link.features, "a category has it"], prior=link.prior - 2.0)
    in_addresses = [one.names for one in links if one.pieces == link.pieces and "address" in one.field.classes]
    is_category = "few values" in link.field.traits or link.field.classes & {*PLACE_ENDINGS}
    if link.features[0] != "whole" and not is_category and link.names < max(in_addresses, default=0):
        link = link._replace(features=[*link.features, "more addresses have it"], prior=link.prior - 2.0)
    rivals = [one for one in links if one.pieces & link.pieces == link.pieces and one.prior > link.prior + 0.1]
    standing = "outdone" if any(one.pieces != link.pieces for one in rivals) else "rival" if rivals else "best"
    return link._replace(
        features=[*link.features, standing], prior=link.prior - {"outdone": 1.5, "rival": 0.7}.get(standing, 0)
    )


def _is_its_category(one: ValueLink, link: ValueLink) -> bool:
    """소공원 is a kind and 해운대 a district, sooner than parts of some parks' names."""
    is_nearly_whole = one.features[0] == "whole" or (one.features[0] == "part" and "covers 3/4" in one.features)
    is_category = "few values" in one.field.traits or "district" in one.field.classes
    return one.field is not link.field and one.pieces == link.pieces and is_nearly_whole and is_category


def _by_class(question: Question, profile: Profile) -> Iterator[ValueLink]:
    """몇 건 asks for the row 발생건수, as it would for such a column."""
    for one in profile.fields:
        asked = {name: question.cued(*(f"ask:{own}" for own in classes)) for name, classes in one.measures.items()}
        fitting = [name for name in asked if asked[name]]
        if (counter := _COUNTER.search(question.sentence.text)) and fitting:
            are_people = counter[1] in ("명", "분", "사람")
            fitting = [name for name in fitting if ("people" in one.measures[name]) == are_people] or fitting
        for place, name in enumerate(fitting[:MAX_ALTERNATIVES]):
            features = ["asked", f"asked among {min(len(fitting), 3)}", f"asked place {place}"]
            yield ValueLink(
                one, equal_to(one, [name]), asked[name], features, -1.0 - 0.5 * (len(fitting) > 1) - 0.5 * place
            )


def _by_members(question: Question, profile: Profile) -> Iterator[ValueLink]:
    """In a survey by 성별, 연령별 and 지역별, 어느 구 is among the rows of the last."""
    for one, name, level in profile.breakdowns:
        if pieces := question.cued(f"ask:{level}", *when(level == "age", "band")):
            yield ValueLink(one, equal_to(one, [name]), pieces, ["asked", "asked by its members"], 1.0)


def _quotes_a_header(question: Question, names: Names, hit: Hit) -> bool:
    is_header = any(
        spot.fit == Fit.WHOLE and names.names[spot.name].place == HEADER and spot.name for spot in hit.spots[:5]
    )
    return is_header and hit.how == "written" and not question.slack[hit.edge]


def _by_column(hit: Hit, names: Names) -> dict[int, list[Spot]]:
    found: dict[int, list[Spot]] = {}
    for spot in hit.spots:
        if (name := names.names[spot.name]).place != HEADER:
            found.setdefault(name.column, []).append(spot)
    return found


def equal_to(one: Field, words: Sequence[str]) -> Expression:
    values = tuple(Constant(word) for word in words)
    return Comparison("=", one.node, values[0]) if len(values) == 1 else OneOf(one.node, values)


def _links(
    question: Question, one: Field, names: Names, mention: _Mention, all_: list[_Mention]
) -> Iterator[ValueLink]:
    def link(condition: Expression, pieces: int, form: str, coverage: float, prior: float) -> ValueLink:
        letters = sum(len(piece.text) for at, piece in enumerate(question.pieces) if pieces >> at & 1)
        features = [form, f"{form} {fit.name.lower()}", f"{form} {mention.how}", f"{form} {min(letters, 5)} letters"]
        features += [f"covers {int(min(coverage, 1) * 4)}/4", *when(mention.slack > 0.5, "strained")]
        features += [f"{form} {trait}" for trait in one.traits if not trait.startswith("called")]
        prior -= 0.3 * (mention.how != "written") + 1.0 * mention.slack + 0.2 * fit + (letters < 2)
        if form != "whole" and _is_cut_short(question, pieces):
            features, prior = [*features, "cut short"], prior - 1.5
        if form != "whole" and any(
            question.span(time.start, time.end).pieces & pieces == pieces for time in question.times
        ):
            features, prior = [*features, "a period"], prior - 1.0
        if (form != "whole" or _is_a_place(question, pieces)) and _is_an_amount(question, pieces, mention):
            features, prior = [*features, "an amount"], prior - 4.0
        return ValueLink(one, condition, pieces, features, prior)

    def written(spots: Sequence[Spot]) -> list[str]:
        return list(dict.fromkeys(names.names[spot.name].written for spot in spots))

    fit, size = min(spot.fit for spot in mention.spots), len(mention.texts[0])
    fittest = [spot for spot in mention.spots if spot.fit == fit]
    count = sum({spot.name: spot.stands_for for spot in mention.spots}.values())
    if mention.how == "member":
        is_named = count <= 2 * len(mention.texts)
        yield link(
            equal_to(one, written(mention.spots)) if is_named else _holding(one, names, mention),
            mention.pieces,
            "group",
            1,
            0,
        )
        return
    if fit == Fit.WHOLE:
        exact = [spot for spot in fittest if names.texts[spot.name] == mention.texts[0]] or fittest
        typed = [spot for spot in exact if fold(names.names[spot.name].written) in question.sentence.folded]
        exact = (
            sorted(typed, key=lambda spot: len(names.names[spot.name].written))[-1:]
            if one.kind == "code" and typed
            else exact
        )
        whole = link(equal_to(one, written(exact)[:MAX_LISTED]), mention.pieces, "whole", 1, 0.5)
        ending = sum(
            spot.fit != Fit.WHOLE and names.texts[spot.name].endswith(mention.texts[0])
            for spot in mention.spots[:MAX_COMPARED]
        )
        is_a_kind = "names rows" in one.traits and ending > MAX_ALTERNATIVES and one.distinct > FEW_VALUES
        yield whole._replace(features=[*whole.features, "a kind"], prior=whole.prior - 3) if is_a_kind else whole
    if count > 1 and size > 1 and not _is_generic(one, mention, count):
        form = "holds too" if fit == Fit.WHOLE else "holds"
        coverage = size / len(names.texts[mention.spots[0].name])
        prior = 0.8 if "lists" in one.traits else -1.2 if fit == Fit.WHOLE else -0.3
        holding = _holding(one, names, mention, anywhere=bool(question.cued("contains")))
        yield link(holding, mention.pieces, form, coverage, prior)._replace(names=count)
    if count > MAX_COMPARED or (fit == Fit.WHOLE and len(all_) == 1):
        return
    reached = {spot.name: _reach(names.texts[spot.name], mention, all_) for spot in mention.spots}
    most = max(letters for _, letters in reached.values())
    leaders = sorted((name for name in reached if reached[name][1] == most), key=lambda name: len(names.texts[name]))
    pieces = reached[leaders[0]][0]
    if pieces == mention.pieces and fit == Fit.WHOLE:
        return
    form = (
        "part"
        if pieces == mention.pieces
        else "joined"
        if pieces == run_of(first_of(pieces), last_of(pieces))
        else "apart"
    )
    if 1 < len(leaders) <= MAX_LISTED and pieces != mention.pieces and len(leaders) < 0.6 * one.distinct:
        yield link(equal_to(one, [names.names[name].written for name in leaders]), pieces, f"{form} many", 0.5, -0.6)
    for place, name in enumerate(leaders if len(leaders) <= MAX_ALTERNATIVES else ()):
        coverage, tie = most / len(names.core(name)), "" if len(leaders) == 1 else " longer" if place else " shortest"
        prior = min(coverage, 1) - 0.9 - (0.7 + (fit == Fit.WORDS)) * bool(tie) - 0.5 * bool(place)
        yield link(equal_to(one, [names.names[name].written]), reached[name][0], form + tie, coverage, prior)


def _is_an_amount(question: Question, pieces: int, mention: _Mention) -> bool:
    """The 1~3 of 1~3위 is no lot number in an address."""
    with_units = union(question.span(one.start, one.end).pieces for one in question.amounts if one.unit)
    return bool(pieces & with_units) and pieces == mention.pieces and not any(map(str.isalpha, mention.texts[0]))


def _is_a_place(question: Question, pieces: int) -> bool:
    ordinals = (one for one in question.amounts if one.unit in ("위", "등"))
    return any(question.span(one.start, one.end).pieces & pieces for one in ordinals)


def _is_generic(one: Field, mention: _Mention, count: int) -> bool:
    """도서관 in a list of them says what the rows are, though a few are called otherwise."""
    is_in_header = mention.texts[0] in squeezed(one.name)
    return (
        one.distinct > 4
        and count >= (0.4 if is_in_header else 0.97 if "address" in one.classes else 0.8) * one.distinct
    )


def _is_cut_short(question: Question, pieces: int) -> bool:
    """The word that was typed has letters which neither the name nor a particle explains: 화성가든 for 화진가든."""
    first, last, breaks = first_of(pieces), last_of(pieces), question.sentence.breaks
    beside = when(question.pieces[first].start not in breaks, question.pieces[first - 1])
    beside += question.pieces[last + 1 : last + 2] * (question.pieces[last].end not in breaks)
    beside += [
        question.pieces[place]
        for place in range(first, last)
        if not pieces >> place & 1 and question.pieces[place].start not in breaks
    ]
    return any(not piece.tags for piece in beside)


def _reach(text: str, anchor: _Mention, mentions: list[_Mention]) -> tuple[int, int]:
    """The pieces of all the mentions that a name holds, and how many of its letters they cover."""
    pieces, letters = 0, set[int]()
    for mention in (anchor, *(one for one in mentions if one.slack < 1)):
        for part in mention.texts if mention.how != "member" else ():
            if (at := text.find(part)) >= 0 and not letters.issuperset(range(at, at + len(part))):
                pieces |= mention.pieces
                letters.update(range(at, at + len(part)))
    return pieces, len(letters)


def _holding(one: Field, names: Names, mention: _Mention, anywhere: bool = False) -> Expression:
    """동구 is a word of some addresses, and then not the end of 성동구 in others."""
    words = [spot for spot in mention.spots if spot.fit <= Fit.WORDS]
    is_in_address = "address" in one.classes or ("place" in one.classes and not anywhere)
    spots = words if words and is_in_address and any(spot.fit >= Fit.END for spot in mention.spots) else mention.spots
    cells, text = [names.names[spot.name].written for spot in spots], mention.texts[0]
    if (
        spots is words
        and len(places := {cell.split().index(text) if text in cell.split() else -1 for cell in cells}) == 1
    ) and (place := places.pop()) >= 0:
        return Comparison("=", Word(one.node, place + 1), Constant(text))
    is_spelled_so = all(any(text in text_key(cell) for text in mention.texts) for cell in cells[:20])
    if (spots is words or not is_spelled_so) and len(cells) <= MAX_LISTED:
        return equal_to(one, list(dict.fromkeys(cells)))
    tests = tuple(TextTest("contains", one.node, text) for text in mention.texts)
    return tests[0] if len(tests) == 1 else Connective("or", tests)
