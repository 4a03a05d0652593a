"""The rows of a long table of statistics that an English question describes in its own words.

Each of a row's names may be quoted only in part, or not at all, so the rows are scored whole.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from koreapas.language.names import HEADER
from koreapas.language.sentence import stem_of, words_of
from koreapas.parsing.atoms import Atom, make
from koreapas.parsing.fields import Field
from koreapas.parsing.parts import Part, Role, places_of, union, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.values import equal_to
from koreapas.query.expressions.logic import Missing

MAX_ROWS = 3000
ROWS, PAIRED_ROWS, RIVALS = 16, 4, 2
LONGEST_SHORT_FORM = 4
STEM_LETTERS = 6
UNSAID, MOST_UNSAID, IN_ORDER = 0.35, 4, 0.5  # in a row's score: a word of a name, so many of them, and two in a row

_JOINING = re.compile("[~/]")
_GENERAL = frozenset(["total", "all", "both", "overall", "canada", "sexes", "ages", "population"])
_OF_SHARES = frozenset(["%", "percent", "percentage", "proportion", "share", "rate", "distribution"])
_OF_ERRORS = frozenset(["from", "confidence", "interval", "ci", "error", "se", "lower", "upper", "limit", "p"])


class Match(NamedTuple):
    pieces: int
    said: int  # of the name's words
    unsaid: int
    in_order: int  # pairs of them
    kind: str
    left: tuple[str, ...]  # the words that are unsaid

    @property
    def score(self) -> float:
        return IN_ORDER * self.in_order - UNSAID * min(self.unsaid, MOST_UNSAID) * (
            self.kind not in ("general", "blank")
        )


def _stem(word: str) -> str:
    return stem_of(word)[:STEM_LETTERS] if word.isalpha() else word


class _Matcher:
    def __init__(self, reading: Reading, fields: Sequence[Field]) -> None:
        self.reading, self.fields, question = reading, fields, reading.question
        self.rows = list(zip(*(one.column.all_shown() for one in fields)))
        self.said: dict[str, int] = {}
        breaks, text = sorted(question.sentence.breaks), question.sentence.text
        for start, end in pairwise(breaks):
            for word in {text[start:end], *_JOINING.split(text[start:end])}:
                self._hear(word, question.span(start, end).pieces)
        for hit in (hit for hit in question.hits if hit.how in ("same", "asked")):
            if reading.profile.names.names[hit.spots[-1].name].place != HEADER:
                self._hear(hit.text, question.span(*hit.edge[:2]).pieces)
        self.typed = [(text[start:end], question.span(start, end).pieces) for start, end in pairwise(breaks)]
        self.match = cache(self._match)
        counts = Counter(
            at for name in {name for row in self.rows for name in row} for at in places_of(self.match(name).pieces)
        )
        self.weights = {
            at: (0.5 if reading.linked.titled >> at & 1 else 1) / math.sqrt(count) + 0.5 for at, count in counts.items()
        }

    def _hear(self, word: str, pieces: int) -> None:
        self.said[_stem(word)] = self.said.get(_stem(word), 0) | pieces

    def _match(self, name: str) -> Match:
        tags = self.reading.profile.words.tags
        words = [part for word in words_of(name) for part in _JOINING.split(word)]
        content = [word for word in words if not {"filler", "and"} & tags.get(word, set())] or words
        found = [self._heard(word) for word in content]
        if not any(found) and len(short := "".join(content)) <= LONGEST_SHORT_FORM and short.isalpha():
            found = [self._spelled_out(short)]
        in_order = sum(bool(after & (before << 1 | before << 2 | before << 3)) for before, after in pairwise(found))
        kinds = {"general": _GENERAL, "a share": _OF_SHARES, "an error": _OF_ERRORS}
        kind = next(
            (kind for kind, own in kinds.items() if own & {*words[:1], *words[-1:]}), "plain" if words else "blank"
        )
        left = tuple("a number" if word[:1].isdecimal() else word for word, own in zip(content, found) if not own)
        return Match(union(found), sum(map(bool, found)), found.count(0), in_order, kind, left)

    def _heard(self, word: str) -> int:
        """With or without the letter of a footnote."""
        is_marked = len(word) > 3 and word[-1] in "abc"
        return self.said.get(_stem(word), 0) or self.said.get(_stem(word[:-1]), 0) * is_marked

    def _spelled_out(self, short: str) -> int:
        """yds is yards, and b.c is British Columbia."""
        for at, (word, pieces) in enumerate(self.typed if len(short) > 1 else ()):
            run, letters = self.typed[at : at + len(short)], iter(word)
            if "".join(own[0] for own, _ in run) == short and all(len(own) > 3 for own, _ in run):
                return union(own for _, own in run)
            if len(short) > 2 and word[0] == short[0] and all(letter in letters for letter in short):
                return pieces
        return 0

    def score(self, row: Sequence[str]) -> float:
        matches = [*map(self.match, row)]
        pieces = union(one.pieces for one in matches)
        return sum(self.weights[at] for at in places_of(pieces)) + sum(one.score for one in matches)

    def atom(self, row: Sequence[str], at: int, others: int) -> Atom:
        """`others` are the pieces that the row's other names have."""
        one, name, match = self.fields[at], row[at], self.match(row[at])
        rivals = {other[at] for other in self.rows if other[:at] == row[:at]} - {name}
        is_outdone = any(self.match(rival).pieces & ~match.pieces & ~others for rival in rivals)
        level = (
            "none" if not match.said else "all" if not match.unsaid else "most" if match.said > match.unsaid else "some"
        )
        standing = "alone" if not rivals else "outdone" if is_outdone else "best"
        features = [
            f"{level} said",
            f"{level} said, {standing}",
            f"{level} said, {match.kind}",
            f"{min(match.unsaid, 5)} unsaid",
        ]
        features += [
            f"{min(match.in_order, 3)} in order",
            *when(match.pieces and not match.pieces & ~others, "said of another"),
        ]
        features += when(not match.said, *(f"unsaid {word}" for word in words_of(name)[:3] if not word.isdecimal()))
        features += when(match.said, *(f"left {word}" for word in match.left[:3]))
        features += when(not match.said and rivals, f"unsaid, first {name == self._first_beside(row, at)}")
        features += when(not match.said and rivals, f"unsaid, last {all(rival < name for rival in rivals)}")
        condition = equal_to(one, [name]) if name else Missing(one.node)
        prior = match.score + 0.5 * bool(match.said) - bool(is_outdone and not match.said)
        return make(
            self.reading, "described", one, condition, [(match.pieces, Role.VALUE)], features, prior, is_naming=True
        )

    def _first_beside(self, row: Sequence[str], at: int) -> str:
        return next(other[at] for other in self.rows if other[:at] == row[:at])

    def atoms(self, row: Sequence[str]) -> list[Atom]:
        pieces = [self.match(name).pieces for name in row]
        return [self.atom(row, at, union(pieces[:at] + pieces[at + 1 :])) for at in range(len(row))]


def described_rows(reading: Reading) -> Iterator[tuple[tuple[Atom, ...], Part]]:
    """The conditions of one row; of two that differ in one name; and of all that do. Each with how well it fits."""
    profile, question = reading.profile, reading.question
    *labels, last = profile.fields
    fields = [one for one in labels if one.distinct > 1 or not one.column.known.all()]
    if last.name != "value" or not fields or len(profile.typed) > MAX_ROWS or not question.sentence.text.isascii():
        return
    matcher = _Matcher(reading, fields)
    scores = {row: matcher.score(row) for row in matcher.rows}
    best = sorted(scores, key=lambda row: -scores[row])[:ROWS]
    for place, row in enumerate(best):
        atoms, behind = matcher.atoms(row), scores[best[0]] - scores[row]
        fit = [
            f"rows: described {min(place.bit_length(), 4)}",
            f"rows: described {min(math.ceil(3 * behind), 8)} behind",
        ]
        yield tuple(atoms), reading.note("rows: described", *fit)
        for at in range(len(row)) if place < PAIRED_ROWS else ():
            kin = [other for other in scores if _is_beside_or_above(other, row, at)]
            if kin and question.cued("most", "ranking"):
                yield (*atoms[:at], *atoms[at + 1 :]), reading.note("rows: described, all of a kind", *fit)
            taken = union(atom.anchor for atom in atoms)
            kin = [
                one
                for one in kin
                if matcher.match(one[at]).pieces & ~taken or matcher.match(one[at]).kind == "general" or one[at] in row
            ]
            for other in sorted(kin, key=lambda one: -scores[one])[:RIVALS] if row[at] else ():
                shared = [atom for own, atom in enumerate(atoms) if own == at or row[own] == other[own]]
                how = "its parent" if other[at] in row else "a sibling"
                yield (*shared, matcher.atom(other, at, taken)), reading.note(f"rows: described, with {how}", *fit)


def _is_beside_or_above(other: Sequence[str], row: Sequence[str], at: int) -> bool:
    """They differ in that name, and before it only where the other is less deep."""
    if other[at] == row[at] or other[at + 1 :] != row[at + 1 :]:
        return False
    return all(theirs in (own, "") for own, theirs in zip(row[:at], other))
