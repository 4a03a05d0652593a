"""How well the question names each column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from koreapas.language.amounts import rate_base_in
from koreapas.language.hits import Hit
from koreapas.language.names import HEADER, SUBJECT, Fit, Spot
from koreapas.language.question import Question, is_grammar
from koreapas.language.sentence import Sentence
from koreapas.parsing.fields import Field
from koreapas.parsing.parts import first_of, last_of, places_of, run_of, union, when
from koreapas.parsing.profile import Profile

COMMON_ENDING = 0.6  # of a column's words
MEASURED = {"money", "quantity", "count", "rate", "people"}  # a header has the sense of one of these, and no other
_GENERAL = ("money", "quantity", "count", "people", "score")
_GENERAL_NOUN = re.compile("[가-힣]{0,2}(?:액|점수|건수|인원|수량)|자?수")
ASKS_A_CODE = re.compile("(?:코드|번호)[은는이가]?(몇번)")
_CODE = re.compile("코드|번호|code", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(?:19|20)\d\d년?(?=[^\d년])")
_DENYING = re.compile(r"(?<![가-힣])[미무비](?=[가-힣]{2})")
_HOW = ("written", "stem", "same", "asked", "initials", "typo", "member")


@dataclass
class ColumnLink:
    pieces: int = 0  # that stand in its header
    asked: int = 0  # that ask for its class, as 비싼 does for a price
    letters: set[int] = field(default_factory=set)  # of the header, that they cover
    coverage: float = 0.0
    features: list[str] = field(default_factory=list)
    prior: float = 0.0
    is_written: bool = False  # and not only by a synonym
    clashing: int = 0  # the 액 of 매출액, on 매출수량

    @property
    def is_in_passing(self) -> bool:
        """As 한파쉼터 is in 한파쉼터주말종료시간."""
        return "no head" in self.features and self.coverage < 0.6

    @property
    def main(self) -> int:
        """The longest run of its pieces: in 기말수량이 음수인 건 몇 개, not the 몇 개."""
        runs, left = [], self.pieces
        while left:
            runs.append(left & ~(left + (left & -left)))
            left &= ~runs[-1]
        return max(runs, key=int.bit_count, default=0)

    def near(self, first: int, last: int) -> int:
        """The run of its pieces that is nearest to those places, and within them."""
        found = self.pieces & run_of(first, last)
        while found and (wider := found | (found >> 1 | found << 1) & (self.pieces | self.asked)) != found:
            found = wider
        return found


def column_links(question: Question, profile: Profile) -> list[ColumnLink]:
    found: dict[int, list[tuple[Hit, Spot]]] = {}
    quoted = [hit.edge for hit in question.hits if _quotes_a_cell(question, profile, hit)]
    for hit in question.hits:
        start, end = hit.edge[:2]
        if any(one.start <= start and end <= one.end and one[:2] != (start, end) for one in quoted):
            continue  # the 주차 of 청당주차장 names no column
        for spot in hit.spots:
            name = profile.names.names[spot.name]
            if name.place != HEADER:
                break  # the headers come first
            if name.column != SUBJECT:
                found.setdefault(name.column, []).append((hit, spot))
    found = {place: hits for place, hits in found.items() if not _is_its_level(profile.fields[place], hits)}
    links = [_link(question, profile, one, found.get(one.place, [])) for one in profile.fields]
    whole = [link.pieces for link in links if link.is_written and link.coverage > 0.99]
    for one in (one for one in profile.fields if "names rows" in one.traits):
        own = links[one.place]
        for other in (links[figure.place] for figure in profile.of_kind("number") if own.coverage > 0.99):
            if other.pieces == own.pieces and other.coverage < 0.6:  # 상권 is a row, sooner than 상권좌표수
                other.features, other.prior = [*other.features, "the rows' noun"], other.prior - 3.0
        if (
            own.pieces
            and own.coverage < 0.99
            and any(own.pieces != pieces and not own.pieces & ~pieces for pieces in whole)
        ):
            links[one.place] = _link(question, profile, one, [])  # the 주차 of 주차면수 does not name 주차장명
    linked = [(one, link) for one, link in zip(profile.fields, links) if link.pieces]
    _by_denial(question, linked)
    _with_general_nouns(question, profile, links)
    for one, link in linked:
        kin = [other for own, other in linked if own is not one and (own.kind == "number") == (one.kind == "number")]
        rivals = [other for other in kin if other.pieces & link.pieces == link.pieces]
        rivals = [other for other in rivals if other.pieces == link.pieces or not other.is_in_passing]
        if any(other.pieces != link.pieces for other in rivals):
            standing, cost = "outdone", 1.8
        elif (fullest := max((other.coverage for other in rivals), default=0)) > link.coverage + 0.05:
            standing, cost = ("whole rival", 2.2) if fullest > 0.99 else ("fuller rival", 1.0)
        elif rivals:
            standing, cost = ("tied", 0.5) if fullest > link.coverage - 0.05 else ("fullest", 0.0)
        else:
            standing, cost = "alone", 0.0
        rivals = [other for _, other in linked if other.pieces == link.pieces and other.asked & ~link.asked]
        if link.is_in_passing and sum(other.pieces == link.pieces for _, other in linked) > 2:
            link.features, link.prior = [*link.features, "common to many"], link.prior - 1.5
        if not link.is_written and any(other.is_written and other.pieces & link.pieces == link.pieces for other in kin):
            link.features, link.prior = [*link.features, "written rival"], link.prior - 1.0
        link.features += when(rivals, "rival asked")
        link.prior -= 0.7 * bool(rivals)
        link.features += [standing, *when("total" in one.classes, f"{standing} total")]
        link.prior += 0.7 * ("grand total" in one.traits)
        link.prior -= cost * (1 - 0.8 * ("total" in one.classes and standing != "outdone"))
    return links


def _is_its_level(one: Field, hits: list[tuple[Hit, Spot]]) -> bool:
    """A 1 alone does not name 연령별(1)."""
    return all(hit.text.isdecimal() and len(hit.text) == 1 and one.name.endswith(f"({hit.text})") for hit, _ in hits)


def _quotes_a_cell(question: Question, profile: Profile, hit: Hit) -> bool:
    names = profile.names.names
    is_whole = any(spot.fit == Fit.WHOLE and names[spot.name].place != HEADER for spot in hit.spots)
    is_header = any(names[spot.name].place == HEADER and names[spot.name].column != SUBJECT for spot in hit.spots[:3])
    return is_whole and not is_header and hit.how == "written" and not question.slack[hit.edge]


def _link(question: Question, profile: Profile, one: Field, hits: list[tuple[Hit, Spot]]) -> ColumnLink:
    link = ColumnLink()
    for hit, spot in hits:
        link.pieces |= question.span(hit.edge.start, hit.edge.end).pieces
        link.letters.update(range(spot.start, spot.start + len(hit.text)))
    asked = sorted(name for name in one.classes if f"ask:{name}" in question.cues)
    link.asked = (
        question.cued(*(f"ask:{name}" for name in asked)) | _unit_asked(question, one) | _code_asked(question, one)
    )
    link.features = [f"asked {name}" for name in asked]
    link.features += [f"unasked {name}" for name in sorted(one.classes - {*asked}) if not hits or name == "total"]
    if not hits and (common := _in_its_cells(question, profile, one)):
        link.pieces, link.coverage, link.prior = common, 0.5, -0.7
        link.features.append("in its cells")
        return link
    if not hits:
        link.features.append("class only" if link.asked else "unnamed")
        is_aside = {"stamp", "index", "serial"} & {*one.traits} or one.classes & {"latitude", "longitude"}
        link.prior = (-1.2 if link.asked else -2.8) - 2.5 * bool(is_aside and not (link.asked and one.kind == "number"))
        return link
    core = profile.names.core(hits[0][1].name)
    after = last_of(link.pieces) + 1
    has_head = len(core) - 1 in link.letters or bool(link.asked >> after & 1)
    link.letters |= {len(core) - 1} if has_head else set()
    year = _YEAR_FIRST.match(core)  # nobody needs to say the year of a table that has one
    start = len(shared) if core.startswith(shared := profile.names.shared_start) else 0
    counted = range(max(start, year.end() if year else 0), len(core))
    link.coverage = len(link.letters.intersection(counted)) / max(1, len(counted))
    level = (
        "full" if link.coverage > 0.99 else "most" if link.coverage >= 0.6 else "half" if link.coverage > 0.3 else "bit"
    )
    how, fit = min((_HOW.index(hit.how), spot.fit) for hit, spot in hits)
    link.is_written = how == 0
    slack = min(question.slack[hit.edge] for hit, _ in hits)
    link.features += [level, f"{level} {_HOW[how]}", f"fit {Fit(fit).name.lower()}", "head" if has_head else "no head"]
    link.features += when(slack > 0.5, "strained") + when(link.near(after - 1, after - 1) != link.pieces, "scattered")
    link.prior = link.coverage - 1 - 0.3 * (how > 0) - 0.5 * slack
    if _is_part_of_another_word(question, link) and link.coverage < 0.99:
        link.features, link.prior = [*link.features, "in another word"], link.prior - 1.0
    for place in places_of(link.pieces << 1 & ~link.pieces & ~link.asked):
        wanted = (
            {tag[4:] for tag in question.pieces[place].tags if tag[4:] in MEASURED}
            if place < len(question.pieces)
            else ()
        )
        is_glued = bool(wanted) and question.pieces[place].start not in question.sentence.breaks
        if is_glued and one.classes.intersection(wanted):  # the 액 of 사용액, on 사용금액
            link.asked |= 1 << place
        elif is_glued and one.classes & MEASURED:
            link.clashing, link.prior = 1 << place, link.prior - 1
            link.features.append("clash")
    return link


def _is_part_of_another_word(question: Question, link: ColumnLink) -> bool:
    """The 행정 of 행정실 is not that of 행정구역."""
    after = question.pieces[last_of(link.pieces) + 1 :][:1]
    is_glued = bool(after) and after[0].start not in question.sentence.breaks
    return is_glued and not link.asked >> last_of(link.pieces) + 1 & 1 and not any(map(is_grammar, after[0].tags))


def _with_general_nouns(question: Question, profile: Profile, links: list[ColumnLink]) -> None:
    """The 점수 of 머신러닝 점수 goes with a header that does not say what it measures."""
    in_full = union(link.pieces for link in links if link.coverage > 0.99)
    general = (
        question.cued(*(f"ask:{name}" for name in _GENERAL)) & ~in_full & ~question.cued("how_much", "high", "low")
    )
    for one in profile.measures:
        link = links[one.place]
        if one.classes & (MEASURED | set(_GENERAL)) or not (link.coverage >= 0.6 or "nameless" in one.traits):
            continue
        after = last_of(link.pieces) + 1
        is_next = bool(link.pieces) and not question.sentence.marks_after(question.pieces[after - 1].end)
        noun = question.word_around(after) & ~in_full if is_next and after < len(question.pieces) else 0
        noun *= bool(noun and _GENERAL_NOUN.fullmatch("".join(question.words_at(noun))))
        if general | noun:
            link.asked |= general | noun
            link.features.append(f"a general noun {'follows' if noun else 'is said'}")


def _by_denial(question: Question, linked: list[tuple[Field, ColumnLink]]) -> None:
    """집 없는 is 미소유, and 집 있는 is 소유."""
    is_denied = bool(question.cued("not", "missing") or _DENYING.search(question.sentence.folded))
    for one, link in linked:
        for other, rival in linked if (found := _DENYING.search(one.name)) else ():
            assert found is not None
            if other.name == one.name[: found.start()] + one.name[found.start() + 1 :] and rival.pieces == link.pieces:
                meant, unmeant = (link, rival) if is_denied else (rival, link)
                meant.asked |= question.cued("not", "missing", "present")
                meant.coverage, unmeant.coverage = (
                    max(link.coverage, rival.coverage),
                    min(link.coverage, rival.coverage) / 2,
                )
                meant.prior, unmeant.prior = meant.prior + 0.5, unmeant.prior - 2


def _in_its_cells(question: Question, profile: Profile, one: Field) -> int:
    """본부, of a column of 서울본부 and 부산본부 that is headed 관리기관."""
    for hit in question.hits if one.kind == "text" and one.distinct > 2 else ():
        if hit.how == "written" and len(hit.spots) >= COMMON_ENDING * one.distinct:
            endings = sum(
                profile.names.names[spot.name].column == one.place and profile.names.texts[spot.name].endswith(hit.text)
                for spot in hit.spots
            )
            if endings >= COMMON_ENDING * one.distinct:
                return question.span(hit.edge.start, hit.edge.end).pieces
    return 0


def _unit_asked(question: Question, one: Field) -> int:
    """몇 톤, of a column in 톤."""
    unit, found = one.column.units[0].name, 0
    for place, piece in enumerate(question.pieces[:-1]) if unit else ():
        if piece.text[:1] == "몇" and (word := piece.text[1:] or question.pieces[place + 1].text) in unit:
            found |= run_of(place, place + (word != piece.text[1:]))
    return found


def _code_asked(question: Question, one: Field) -> int:
    found = ASKS_A_CODE.search(question.sentence.text) if _CODE.search(one.name) else None
    return question.span(*found.span(1)).pieces if found else 0


def surroundings(question: Question, pieces: int) -> list[str]:
    """The cues just before and just after a mention, which tell its role."""
    before, after = question.pieces[first_of(pieces) - 1], question.pieces[last_of(pieces) + 1 :][:2]
    if not after:
        return ["ends", *(f"after {tag}" for tag in sorted(before.tags & _TELLING))]
    tags = after[0].tags | (after[-1].tags if after[0].tags <= {"suffix", "filler"} else set())
    return [
        *(f"before {tag}" for tag in sorted(tags & _TELLING)),
        *(f"after {tag}" for tag in sorted(before.tags & _TELLING)),
    ]


_TELLING = {
    "most", "high", "low", "by", "and", "than", "among", "which", "how_much", "mean", "sum", "count", "per", "share",
    "rank", "ranking", "not", "gap", "list", "distinct",
}  # fmt: skip


def link_rates(question: Question, profile: Profile, links: Sequence[ColumnLink]) -> None:
    """10만 명당 names a column 인구십만명당 시설 수, which needs no dividing."""
    if said := rate_base_in(question.sentence):
        for one in (one for one in profile.measures if "당" in one.name):
            own = rate_base_in(Sentence.of(one.name.replace("인구", " ").replace("_", " ")))
            if own and own.size == said.size:
                links[one.place].pieces |= question.span(said.start, said.end).pieces
                links[one.place].prior += 2.0
