"""The rows of a long table of statistics that an English question describes in its own words.

Each of a row's names may be quoted only in part, or not at all, so the rows are scored whole.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from koreapas.language.names import HEADER
from koreapas.language.sentence import stem_of, words_of
from koreapas.parsing.atoms import Atom, make
from koreapas.parsing.fields import Field
from koreapas.parsing.parts import Role, places_of, union, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.values import equal_to
from koreapas.query.expressions.logic import Missing

MAX_ROWS = 3000
ROWS, PAIRED_ROWS, RIVALS = 10, 3, 2
STEM_LETTERS = 6
UNSAID, MOST_UNSAID, IN_ORDER = 0.35, 4, 0.5  # in a row's score: a word of a name, so many of them, and two in a row

_GENERAL = frozenset(["total", "all", "both", "overall", "canada", "sexes", "ages", "population"])
_OF_SHARES = frozenset(["%", "percent", "percentage", "proportion", "share", "rate", "distribution"])
_OF_ERRORS = frozenset(["from", "confidence", "interval", "ci", "error", "se", "lower", "upper", "limit", "p"])


class Match(NamedTuple):
    pieces: int
    said: int  # of the name's words
    unsaid: int
    in_order: int  # pairs of them
    kind: str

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
            for word in {text[start:end], *text[start:end].split("~")}:
                self._hear(word, question.span(start, end).pieces)
        for hit in (hit for hit in question.hits if hit.how in ("same", "asked")):
            if reading.profile.names.names[hit.spots[-1].name].place != HEADER:
                self._hear(hit.text, question.span(*hit.edge[:2]).pieces)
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
        words = [part for word in words_of(name) for part in word.split("~")]
        content = [word for word in words if not {"filler", "and"} & tags.get(word, set())] or words
        found = [self.said.get(_stem(word), 0) for word in content]
        in_order = sum(bool(after & (before << 1 | before << 2 | before << 3)) for before, after in pairwise(found))
        kinds = {"general": _GENERAL, "a share": _OF_SHARES, "an error": _OF_ERRORS}
        kind = next(
            (kind for kind, own in kinds.items() if own & {*words[:1], *words[-1:]}), "plain" if words else "blank"
        )
        return Match(union(found), sum(map(bool, found)), found.count(0), in_order, kind)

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
        features += when(not match.said and rivals, f"unsaid, last {all(rival < name for rival in rivals)}")
        condition = equal_to(one, [name]) if name else Missing(one.node)
        prior = match.score + 0.5 * bool(match.said) - bool(is_outdone and not match.said)
        return make(
            self.reading, "described", one, condition, [(match.pieces, Role.VALUE)], features, prior, is_naming=True
        )

    def atoms(self, row: Sequence[str]) -> list[Atom]:
        pieces = [self.match(name).pieces for name in row]
        return [self.atom(row, at, union(pieces[:at] + pieces[at + 1 :])) for at in range(len(row))]


def described_rows(reading: Reading) -> Iterator[tuple[Atom, ...]]:
    """The conditions of one row; of two that differ in one name; and of all that do."""
    profile, question = reading.profile, reading.question
    *labels, last = profile.fields
    fields = [one for one in labels if one.distinct > 1 or not one.column.known.all()]
    if last.name != "value" or not fields or len(profile.typed) > MAX_ROWS or not question.sentence.text.isascii():
        return
    matcher = _Matcher(reading, fields)
    scores = {row: matcher.score(row) for row in matcher.rows}
    best = sorted(scores, key=lambda row: -scores[row])[:ROWS]
    for place, row in enumerate(best):
        atoms = matcher.atoms(row)
        yield tuple(atoms)
        for at in range(len(row)) if place < PAIRED_ROWS else ():
            others = (*atoms[:at], *atoms[at + 1 :])
            kin = [
                other for other in scores if other != row and (other[:at], other[at + 1 :]) == (row[:at], row[at + 1 :])
            ]
            if kin and question.cued("most", "ranking"):
                yield others
            taken = union(atom.anchor for atom in atoms)
            kin = [
                one for one in kin if matcher.match(one[at]).pieces & ~taken or matcher.match(one[at]).kind == "general"
            ]
            for other in sorted(kin, key=lambda one: -scores[one])[:RIVALS] if row[at] else ():
                yield (*atoms, matcher.atom(other, at, taken))
