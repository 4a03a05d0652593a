"""A question cut into pieces, with all that each may be: a cue, a number, a period, or a name in the table."""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from koreapas.language.amounts import Amount, Format, amounts_in, formats_in, rate_base_in
from koreapas.language.hits import (
    Hit,
    clipped_hits,
    guessed_hits,
    initial_hits,
    lexicon_hits,
    sound_hits,
    stem_hits,
    written_hits,
)
from koreapas.language.lattice import Edge, Lattice
from koreapas.language.names import HEADER, Fit, Names
from koreapas.language.sentence import Sentence
from koreapas.language.times import Time, times_in
from koreapas.language.words import Words

# How much dearer than the best a reading may be, and still be offered to the parser.
MAX_SLACK = 1.7
MAX_CUE_SLACK = 2.0
MAX_WORD_SLACK = 1.05  # for a synonym, a short part of a cell, or a unit
MAX_SHORT_SLACK = 0.45  # for one syllable, which is a word by chance in many others
LONGEST_COUNTED = 6  # letters of a piece, so that a date or an English word is no weightier than a name
_SUFFIX_COST, _WORD_COST, _SHORT_COST, _FIGURE_COST = 0.6, 1.0, 1.25, 0.6
_PREFIX_BONUS = 0.5  # 총인구 is not 총인 and 구
# What a word can mean as an ending: the 해 of 정리해 is no year.
_ENDING_TAGS = {
    "suffix",
    "and",
    "or",
    "than",
    "by",
    "since",
    "until",
    "among",
    "between",
    "per",
    "list",
    "ranking",
    "with",
}
_ENDING_TAGS |= {"present", "whether", "starts", "filler", "each"}
_BOUND_TAGS = {"at_least", "at_most", "above", "below", "since", "until"}
_NOT_EVEN_ONE = re.compile(r"(?:하나|[한1][가-힣]{1,2})도(?:없|안|못)")
_EVEN_ONE = re.compile(r"(?:하나|[한1][가-힣]{1,2}?)이?라도")
_NEXT_STEP = re.compile(
    r"(?:(?<=[한센런낸본은린른눈뺀친긴] )|(?<=[.,] 그 )|(?<=\. 그))(?:다음|뒤|후)(?=에?,? )(?! [해달날년])"
)
_FIRST_STEP = re.compile(r"(?:^|[.,] )(먼저) .*(?:[오요라]\. |다음|뒤|후)")
_NOUN_BY_CHANCE = re.compile("[수합값차][의가]")  # far more often a cue and its particle
_CASE_PARTICLES = "은는이을를의에"
_VERB_TAGS = {"high", "low", "rise", "fall", "early", "late"}
_VERB_ENDINGS = set("은는던게아어았었고을나니습운워웠")


class Cue(NamedTuple):
    pieces: int  # a bit for each
    first: int
    last: int


@dataclass
class Piece:
    start: int
    end: int
    text: str
    tags: set[str]  # of the words that it is, or is a part of
    word: str = ""  # the one that the best reading has there
    number: int = 0  # of that word


class Question:
    """Piece 0 is empty, and stands for the whole."""

    def __init__(self, text: str, names: Names, words: Words, today: datetime.date) -> None:
        self.sentence = sentence = Sentence.of(text)
        known = list(_known_words(sentence, words))
        hits = list(written_hits(sentence, names, words))
        for edge, _ in known:
            hits += lexicon_hits(edge, sentence.text[edge.start : edge.end], names, words)
        amounts, times = amounts_in(sentence), times_in(sentence, words, today)
        self.formats = list(formats_in(sentence))
        rate = rate_base_in(sentence)
        self.rate_base = rate.size if rate else 1.0
        amounts = [one for one in amounts if not rate or not rate.start <= one.start < rate.end]
        known += [(Edge(rate.start, rate.end, _SUFFIX_COST), {"per", "ratio"})] if rate else []
        for found in _EVEN_ONE.finditer(sentence.text):
            amounts = [one for one in amounts if one.start != found.start()]
            known.append((Edge(*found.span(), _SUFFIX_COST), {"present"}))
        figures = [Edge(*span, _FIGURE_COST) for span in _spans(amounts, times, self.formats)]
        edges = [*(edge for edge, _ in known), *(hit.edge for hit in hits), *figures]
        lattice = Lattice(sentence, edges, {edge.start for edge, tags in known if "suffix" in tags})

        def is_kept(start: int, end: int, cost: float, most: float) -> bool:
            is_asked = sentence.text[start] == "몇" or sentence.text[:start].endswith(("무슨", "어느", "어떤"))
            stands_alone = is_asked or (start in sentence.breaks and end in sentence.breaks)
            is_short = end - start == 1 and not sentence.text[start].isascii() and not stands_alone
            return lattice.slack(Edge(start, end, cost)) <= (MAX_SHORT_SLACK if is_short else most)

        best = list(pairwise(lattice.best_cuts()))
        self.hits = [
            hit
            for hit in hits
            if is_kept(*hit.edge, _slack_for(hit, names)) and _says_something(hit, sentence, words, names)
        ]
        self.hits += [hit for span in best for hit in stem_hits(*span, sentence, names, words)]
        self.hits += _guesses(sentence, best, {edge[:2] for edge in edges if edge.cost < 2}, self.hits, names)
        linked = {at for hit in self.hits for at in range(hit.edge.start, hit.edge.end)}
        open_spans = [span for span in best if span[0] not in linked and not _is_plain(sentence, span, words)]
        self.hits += [*sound_hits(sentence, open_spans, names), *initial_hits(sentence, open_spans, names)]
        self.hits += clipped_hits(sentence, open_spans, names)
        self.slack = {hit.edge: 0.0 if hit.how == "stem" else max(0.0, lattice.slack(hit.edge)) for hit in self.hits}
        self.amounts = []
        for one in (one for one in amounts if not _NOT_EVEN_ONE.match(sentence.text, one.start)):
            is_bare = sentence.written(one.start, one.end)[-1].isascii()
            if is_kept(one.start, one.end, _FIGURE_COST, MAX_SLACK if is_bare else MAX_WORD_SLACK):
                self.amounts.append(one)
            elif not is_bare and one.unit and sentence.text[one.start].isdecimal():
                digits = sentence.text[one.start : one.end].removesuffix(one.unit)
                if digits[-1].isdecimal():  # the 도 of 20도루 is no unit
                    self.amounts.append(one._replace(end=one.start + len(digits), unit=""))
                elif ":" not in one.text:  # nor is there a time of day in 6/12 시초가
                    self.amounts.append(one)
        self.times = [one for one in times if is_kept(one.start, one.end, _FIGURE_COST, MAX_CUE_SLACK)]
        steps = _step_words(sentence)
        cued = [
            (edge, tags)
            for edge, tags in known
            if _is_cue(tags)
            and edge.start not in steps
            and (is_kept(*edge, MAX_CUE_SLACK) or _is_verb(sentence, edge, tags))
        ]

        spans = best + _spans(
            [hit.edge for hit in self.hits], [edge for edge, _ in cued], self.amounts, self.times, self.formats
        )
        self._cuts = sorted({at for span in spans for at in span})
        self.pieces = [Piece(0, 0, "", set())]
        self.pieces += [Piece(start, end, sentence.text[start:end], set()) for start, end in pairwise(self._cuts)]
        self._tag(best, known)
        self.cues: dict[str, list[Cue]] = {}
        for edge, tags in cued:
            if not any(_hides(other, edge, more) for other, more in cued):
                for tag in filter(_is_cue_tag, tags):
                    self.cues.setdefault(tag, []).append(self.span(edge.start, edge.end))

    def _tag(self, best: list[tuple[int, int]], known: list[tuple[Edge, set[str]]]) -> None:
        tags = {edge[:2]: tags for edge, tags in known}
        for number, (start, end) in enumerate(best, start=1):
            span = self.span(start, end)
            for piece in self.pieces[span.first : span.last + 1]:
                piece.word, piece.number = self.sentence.text[start:end], number
                piece.tags = tags.get((start, end), set()) | tags.get((piece.start, piece.end), set())

    def span(self, start: int, end: int) -> Cue:
        """The pieces that those characters touch."""
        first, last = bisect_right(self._cuts, start), bisect_left(self._cuts, end)
        return Cue((1 << last + 1) - (1 << first), first, last)

    def cued(self, *tags: str) -> int:
        pieces = 0
        for tag in tags:
            for cue in self.cues.get(tag, ()):
                pieces |= cue.pieces
        return pieces

    def distance(self, first: int, second: int) -> int:
        """From one piece to another, in the words of the best reading, of which a piece may be only a part."""
        return self.pieces[second].number - self.pieces[first].number

    def cue_after(self, last: int, *tags: str, reach: int = 2) -> Cue | None:
        """The nearest that begins within so many pieces after that one."""
        near = [
            cue
            for tag in tags
            for cue in self.cues.get(tag, ())
            if last < cue.first and self.distance(last, cue.first) <= reach
        ]
        return min(near, key=lambda cue: (cue.first, -cue.last), default=None)

    def cue_before(self, first: int, *tags: str, reach: int = 2) -> Cue | None:
        near = [
            cue
            for tag in tags
            for cue in self.cues.get(tag, ())
            if cue.last < first and self.distance(cue.last, first) <= reach
        ]
        return min(near, key=lambda cue: (-cue.last, cue.first), default=None)

    def repeats_of(self, pieces: int) -> int:
        """Other runs of pieces with the same text, unless that is too short to be the same thing."""
        own = [piece for place, piece in enumerate(self.pieces) if pieces >> place & 1]
        text, found = "".join(piece.text for piece in own), 0
        if len(text) >= (4 if text.isdecimal() else 2) and self.sentence.text.count(text) > 1:
            for repeat in re.finditer(re.escape(text), self.sentence.text):
                if repeat.start() in self.sentence.breaks and repeat.end() in self._cuts:
                    found |= self.span(*repeat.span()).pieces
        return found & ~pieces

    def letters_in(self, pieces: int) -> int:
        return sum(
            min(len(piece.text), LONGEST_COUNTED) for place, piece in enumerate(self.pieces) if pieces >> place & 1
        )

    def word_around(self, place: int) -> int:
        """The pieces of the typed word that holds that one, up to its particles."""
        first = last = place
        while self.pieces[first].start not in self.sentence.breaks:
            first -= 1
        while self.pieces[last].end not in self.sentence.breaks and "suffix" not in self.pieces[last + 1].tags:
            last += 1
        return (1 << last + 1) - (1 << first)

    def words_at(self, pieces: int) -> list[str]:
        """As they were typed. Pieces that touch within a word make one."""
        spans: list[list[int]] = []
        for piece in (piece for place, piece in enumerate(self.pieces) if place and pieces >> place & 1):
            if spans and spans[-1][1] == piece.start and piece.start not in self.sentence.breaks:
                spans[-1][1] = piece.end
            else:
                spans.append([piece.start, piece.end])
        return [self.sentence.written(start, end) for start, end in spans]


def _spans(*groups: Sequence[Edge | Amount | Time | Format]) -> list[tuple[int, int]]:
    return [(one.start, one.end) for group in groups for one in group]


def _step_words(sentence: Sentence) -> set[int]:
    """Where 먼저 and 다음 stand, if they only order the steps of an exercise: 먼저 세어 본 다음."""
    found = [one.span() for one in _NEXT_STEP.finditer(sentence.folded)]
    if first := _FIRST_STEP.search(sentence.folded):
        found.append(first.span(1))
    return {at for span in found for at in range(*sentence.span_of(*span))}


def _slack_for(hit: Hit, names: Names) -> float:
    """The 차장 of 주차장 is a rank by chance."""
    is_solid = hit.how == "written" and (
        len(hit.text) > 2
        or any(spot.fit <= Fit.WORDS or names.names[spot.name].place == HEADER for spot in hit.spots[:20])
    )
    return MAX_SLACK if is_solid else MAX_WORD_SLACK


def is_grammar(tag: str) -> bool:
    """A particle, a filler or a cue, and no noun."""
    return tag != "word" and not tag.startswith("noun:")


def _is_plain(sentence: Sentence, span: tuple[int, int], words: Words) -> bool:
    return any(map(is_grammar, words.tags.get(sentence.text[span[0] : span[1]], ())))


def _is_cue_tag(tag: str) -> bool:
    return tag not in ("suffix", "filler", "word") and not tag.startswith("noun:")


def _is_cue(tags: set[str]) -> bool:
    return any(map(_is_cue_tag, tags))


def _is_verb(sentence: Sentence, edge: Edge, tags: set[str]) -> bool:
    """The 높 of 높은 is a cue even where a lexicon has the whole of it as a word."""
    ending = sentence.text[edge.end :][:1] if edge.end not in sentence.breaks else "은"
    return edge.start in sentence.breaks and bool(tags & _VERB_TAGS) and ending in _VERB_ENDINGS


def _hides(longer: Edge, edge: Edge, tags: set[str]) -> bool:
    """안 넘 is not 넘, and 몇 위 is not 몇."""
    return longer.start <= edge.start and edge.end <= longer.end and longer[:2] != edge[:2] and "word" not in tags


def _known_words(sentence: Sentence, words: Words) -> Iterator[tuple[Edge, set[str]]]:
    for start in range(len(sentence.text)):
        starts_a_word = start in sentence.breaks
        for end, tags in words.found_in(sentence.text, start):
            is_spaced = any(at in sentence.breaks for at in range(start + 1, end))
            if "suffix" in tags and not starts_a_word and not is_spaced:
                if sentence.can_cut(end) and (sentence.can_cut(start) or end in sentence.breaks):
                    yield Edge(start, end, _SUFFIX_COST if sentence.can_cut(start) else _WORD_COST), tags & _ENDING_TAGS
            elif sentence.can_cut(start) and (sentence.can_cut(end) or _is_inflected(sentence, start, end)):
                if tags == {"suffix"} and (is_spaced or end not in sentence.breaks):
                    continue
                cost = _WORD_COST if end - start > 1 else _SHORT_COST + 0.3 * (not starts_a_word)
                cost -= _PREFIX_BONUS * (starts_a_word and sentence.text[start:end] == "총")
                cost += bool(end in sentence.breaks and _NOUN_BY_CHANCE.fullmatch(sentence.text, start, end))
                yield (
                    Edge(start, end, cost + 2 * (is_spaced and not starts_a_word and end not in sentence.breaks)),
                    tags,
                )


def _is_inflected(sentence: Sentence, start: int, end: int) -> bool:
    rest = sentence.text[end : min(at for at in sentence.breaks if at >= end)]
    return end - start > 2 and rest in ("s", "es", "ed", "d", "ing")


def _says_something(hit: Hit, sentence: Sentence, words: Words, names: Names) -> bool:
    """A particle or 있는 in a long cell is no link."""
    tags = words.tags.get(sentence.text[hit.edge.start : hit.edge.end], set())
    if "suffix" in tags and hit.edge.start not in sentence.breaks:
        return False
    start, end, _ = hit.edge
    is_noun = end - start > 1 and sentence.text[start - 1 : start] == "총"  # 인구 is two endings too
    if start not in sentence.breaks and not is_noun and _is_particles(sentence, start, end, words):
        return any(spot.fit == Fit.WHOLE for spot in hit.spots)
    is_with_its_particle = start not in sentence.breaks and end - start == 2 and end in sentence.breaks
    is_with_its_particle = is_with_its_particle and sentence.text[end - 1] in _CASE_PARTICLES  # the 원이 of 조리원이
    is_split = end - start == 2 and start + 1 in sentence.breaks and not {start, end} <= sentence.breaks  # 지금 정상
    if is_with_its_particle or is_split:
        return any(spot.fit == Fit.WHOLE or names.names[spot.name].place == HEADER for spot in hit.spots) and (
            not is_split or start in sentence.breaks
        )
    is_astride = start not in sentence.breaks and any(start < at < end for at in sentence.breaks)  # 그중 삼계탕
    is_empty = bool(tags & {"suffix", "filler", "most", "both", "that"}) and not any(
        tag.startswith("noun:") for tag in tags
    )
    if "filler" in tags and len(hit.text) < 3 and names.names[hit.spots[0].name].place != HEADER:
        return any(spot.fit == Fit.WHOLE for spot in hit.spots)  # the 기준 of 영업이익(발표기준)
    is_empty = is_empty or bool(tags & _BOUND_TAGS and hit.how == "written" and len(hit.text) < 3)
    enough = Fit.WHOLE if "most" in tags or (hit.text.isascii() and tags & {"suffix", "filler"}) else Fit.WORDS
    enough = (
        Fit.WORDS
        if any(names.names[spot.name].place == HEADER for spot in hit.spots[:1]) and not hit.text.isascii()
        else enough
    )
    return not (is_empty or is_astride) or any(spot.fit <= enough for spot in hit.spots)


def _is_particles(sentence: Sentence, start: int, end: int, words: Words) -> bool:
    ends = (at for at, tags in words.found_in(sentence.text, start) if at <= end and "suffix" in tags)
    return any(at == end or _is_particles(sentence, at, end, words) for at in ends)


def _guesses(
    sentence: Sentence, best: list[tuple[int, int]], known: set[tuple[int, int]], hits: list[Hit], names: Names
) -> Iterator[Hit]:
    """For each word, with and without its particle, in which the best reading has something unknown."""
    tried = {hit.edge[:2] for hit in hits}
    for start, end in (span for span in best if span not in known):
        first = max(at for at in sentence.breaks if at <= start)
        last = min(at for at in sentence.breaks if at >= end)
        for span in sorted({(start, end), *((first, stop) for _, stop in best if end <= stop <= last)} - tried):
            tried.add(span)
            yield from guessed_hits(span[0], sentence.text[span[0] : span[1]], names)
