"""Where a question's words stand in a table: as they are, by another name, or mistyped."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from koreapas.language.lattice import Edge
from koreapas.language.names import HEADER, SUBJECT, Fit, Names, Spot
from koreapas.language.sentence import Sentence, stem_of
from koreapas.language.sounds import sounds_of, spelled_out
from koreapas.language.words import Words
from koreapas.values.regions import is_province_or_city

_COSTS = {Fit.WHOLE: 0.5, Fit.WORDS: 0.75, Fit.START: 1.1, Fit.END: 1.2, Fit.INSIDE: 2.2}
_WORD_COST = 0.9  # of one that the lexicon has, however it sits in the name
_GUESS_COST = 2.0
LONGEST_PARTICLE = 2
MAX_GUESSED_AMONG = 5000  # words of one length
MAX_ABBREVIATED = 500  # names
MAX_CLIPPED = 3  # letters that a short form leaves out
MAX_SYNONYM_PARTS = 300  # names, among more of which some hold a short synonym by chance


class Hit(NamedTuple):
    edge: Edge
    text: str  # as the table has it
    spots: list[Spot]
    how: str  # "written", "same", "asked", "member", "stem", "typo" or "initials"


def written_hits(sentence: Sentence, names: Names, words: Words) -> Iterator[Hit]:
    text = sentence.text
    covered = [0] * (len(text) + 1)  # for each end: the count of the last match that reached it
    for start in (at for at in range(len(text)) if sentence.can_cut(at)):
        counts: list[int] = []
        while start + len(counts) < len(text) and (count := names.count(text[start : start + len(counts) + 1])):
            counts.append(count)
        for length, count in enumerate(counts, start=1):
            end, part = start + length, text[start : start + length]
            is_word = part in words.tags
            goes_on = length + LONGEST_PARTICLE < len(counts) and counts[length] == count
            is_tail = covered[end] == count and start not in sentence.breaks
            covered[end] = count
            if ((goes_on and end not in sentence.breaks) or is_tail) and not is_word:
                continue
            if (sentence.can_cut(end) or _has_ending(sentence, end, words)) and (spots := names.spots(part)):
                cost = _COSTS[min(spot.fit for spot in spots)]
                yield Hit(Edge(start, end, min(cost, _WORD_COST + 0.4) if is_word else cost), part, spots, "written")


def _has_ending(sentence: Sentence, at: int, words: Words) -> bool:
    return any(end in sentence.breaks and "suffix" in tags for end, tags in words.found_in(sentence.text, at))


def stem_hits(start: int, end: int, sentence: Sentence, names: Names, words: Words) -> Iterator[Hit]:
    """Of an English word: performs for Performer, and countries for Country."""
    if start not in sentence.breaks or not sentence.text[start].isascii():
        return
    word = sentence.text[start : (end := min(at for at in sentence.breaks if at >= end))]
    if word.isalpha() and "filler" not in words.tags.get(word, ()):
        for other in sorted(names.words_by_stem.get(stem_of(word), set()) - {word}):
            yield from (
                [Hit(Edge(start, end, _WORD_COST), other, spots, "stem")] if (spots := names.spots(other)) else []
            )


def lexicon_hits(edge: Edge, word: str, names: Names, words: Words) -> Iterator[Hit]:
    for how, related in (("same", words.same), ("asked", words.asks_for), ("member", words.members)):
        others = set(related.get(word, ()))
        if how != "same":
            # An English word has other senses: 재고 is stock, which is also 주식.
            others |= {same for other in others if not other.isascii() for same in words.same.get(other, ())}
        for other in sorted(others - {word}):
            if (
                other not in word and (spots := [one for one in names.spots(other) if _is_named(one, other, names)])
            ) or (other in word and (spots := [one for one in names.spots(other) if one.fit <= Fit.WORDS])):
                yield Hit(edge, other, spots, how)


def _is_named(spot: Spot, word: str, names: Names) -> bool:
    """A header is a compound of words, but a cell that merely holds a synonym is another thing."""
    if names.names[spot.name].place == HEADER:
        return len(word) > 1 or spot.fit <= Fit.WORDS
    if len(word) == 2 and len(names.names) > MAX_SYNONYM_PARTS and not is_province_or_city(word):
        return spot.fit <= Fit.WORDS
    return spot.fit <= (
        Fit.WORDS if word.isascii() else Fit.WHOLE if len(word) == 1 else Fit.START if len(word) == 2 else Fit.END
    )


def sound_hits(sentence: Sentence, spans: Sequence[tuple[int, int]], names: Names) -> Iterator[Hit]:
    """Of those spans, or two together: 딥러닝 for Deep Learning, pc for 피씨."""
    for start, end in (*spans, *((one[0], other[1]) for one, other in pairwise(spans) if one[1] == other[0])):
        word = sentence.text[start:end]
        if word.isascii():
            others = spelled_out(word) if word.isalpha() and 1 < len(word) < 5 else set()
        elif word.isalpha() and len(word) > 1 and start in sentence.breaks:
            others = names.latin_by_sound.get(word) or names.latin_by_sound.get(sounds_of(word), set())
        else:
            continue
        for other in sorted(others):
            if spots := [spot for spot in names.spots(other) if spot.fit <= Fit.START]:
                yield Hit(Edge(start, end, _WORD_COST), other, spots, "stem")


def initial_hits(sentence: Sentence, spans: Sequence[tuple[int, int]], names: Names) -> Iterator[Hit]:
    """외국인, for the (외) by which one header differs from another."""
    for start, end in spans:
        if end - start > 1 and start in sentence.breaks and (spots := names.initials.get(sentence.text[start])):
            yield Hit(Edge(start, end, _WORD_COST), sentence.text[start], spots, "stem")


def clipped_hits(sentence: Sentence, spans: Sequence[tuple[int, int]], names: Names) -> Iterator[Hit]:
    """재적생, for the header 재적학생수."""
    for start, end in spans:
        word = sentence.text[start:end]
        for spot in names.spots(word[:2]) if len(word) > 2 and not word.isascii() else ():
            name = names.names[spot.name]
            rest = names.core(spot.name)[spot.start :]
            letters = iter(rest)
            is_header = name.place == HEADER and name.column != SUBJECT and spot.fit <= Fit.START
            if is_header and len(rest) <= len(word) + MAX_CLIPPED and all(letter in letters for letter in word):
                yield Hit(Edge(start, end, _WORD_COST), rest, [spot], "stem")


def guessed_hits(start: int, word: str, names: Names) -> Iterator[Hit]:
    """For a word that is nowhere: one that is a keystroke away, or a name whose initials it could be."""
    edge, near = Edge(start, start + len(word), _GUESS_COST), names.words_by_length.get(len(word), set())
    if not word.isalpha() or len(word) < (5 if word.isascii() else 2):
        return
    keys = unicodedata.normalize("NFD", word)
    for other in (
        sorted(one for one in near if one[0] == word[0] or one[-1] == word[-1]) if len(near) < MAX_GUESSED_AMONG else ()
    ):
        if _is_one_slip(keys, unicodedata.normalize("NFD", other)):
            spots = [spot for spot in names.spots(other) if len(word) > 2 or names.names[spot.name].place == HEADER]
            yield from [Hit(edge, other, spots, "typo")] if spots else []
    for name, text in enumerate(names.texts[:MAX_ABBREVIATED]) if len(word) > 2 and not word.isascii() else ():
        letters = iter(text)
        if text[:1] == word[0] and len(text) <= 4 * len(word) and all(letter in letters for letter in word):
            yield Hit(edge, text, [Spot(name, Fit.WHOLE, 0)], "initials")


def _is_one_slip(typed: str, meant: str) -> bool:
    if abs(len(typed) - len(meant)) > 1 or typed == meant:
        return False
    at = next((at for at, (one, other) in enumerate(zip(typed, meant)) if one != other), min(len(typed), len(meant)))
    rests = [(at + 1, at + 1), (at + 1, at), (at, at + 1)]
    is_swap = typed[at : at + 2] == meant[at : at + 2][::-1] and typed[at + 2 :] == meant[at + 2 :]
    return is_swap or any(typed[one:] == meant[other:] for one, other in rests)
