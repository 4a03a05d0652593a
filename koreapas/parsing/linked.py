"""Which pieces of a question one table has, before any query is built."""

import datetime
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from koreapas.language.names import SUBJECT
from koreapas.language.question import Question
from koreapas.language.sentence import squeezed
from koreapas.parsing.asides import asides_of
from koreapas.parsing.choices import without_choices
from koreapas.parsing.fields import Field
from koreapas.parsing.links import column_links, link_rates
from koreapas.parsing.parts import places_of, run_of, union
from koreapas.parsing.profile import Profile
from koreapas.parsing.restating import as_a_place, restated_sizes
from koreapas.parsing.values import value_links
from koreapas.values.periods import Grain, Period

if TYPE_CHECKING:
    from koreapas.parsing.atoms import Atom

YEAR = 366 * 86400  # seconds
IN_TITLE, IN_A_CELL, ASKED = 0.9, 0.6, 0.3  # strengths

_NATIVE_NUMBERS = ("두", "세|석", "네|넉", "다섯", "여섯", "일곱", "여덟", "아홉", "열", "열한", "열두")
_OF_TABLES = "개월|개년|달|장(?![소비])|[년주](?=[간동치])|개(?:구|지점|파일|시트|반|팀|매장|센터)"
_ALL_FILES = "(?:받아둔|받은)?(?:파일|시트|폴더)들?(?:전부|전체|모두|다)|(?:모든|전체)(?:파일|시트)|통틀어서?"
_THE_REST = "(?<=빼고|하고|외한)나머지|(?<=뺀)나머지"


@dataclass(frozen=True, eq=False)
class Context:
    """What a follow-up may keep of the turns before it."""

    identities: frozenset[Hashable]
    atoms: Sequence["Atom"]
    replaced: Sequence["Atom"]  # those of the turn before that, which it changed
    answered: Sequence["Atom"]  # the rows that the last answer named
    shape: str
    focus: np.ndarray  # which rows that answer was about
    is_broken: bool = False  # a turn since then was not understood


class Linked:
    def __init__(self, text: str, profile: Profile, context: Context | None, today: datetime.date) -> None:
        self.profile, self.context, self.today = profile, context, profile.as_of or today
        self.question = Question(text, profile.names, profile.words, self.today)
        self.columns = column_links(self.question, profile)
        link_rates(self.question, profile, self.columns)
        values, self.past_budget = value_links(self.question, profile)
        self.values = without_choices(self.question, self.columns, values)
        in_title = (hit for hit in self.question.hits if profile.names.names[hit.spots[0].name].column == SUBJECT)
        self.titled = union(self.question.span(hit.edge.start, hit.edge.end).pieces for hit in in_title)
        stated = (one for one in self.question.times for own in profile.stated_periods if _is_same(one.period, own))
        self.stated = union(self.question.span(one.start, one.end).pieces for one in stated)  # the table's own period
        self.counts_its_tables = self.said([*_counting(profile)])
        self.stated |= self.counts_its_tables | self.said([re.escape(squeezed(one)) for one in profile.source.settled])
        self.stated |= restated_sizes(self.question, profile)
        self.stated |= self.said([_THE_REST, *map(as_a_place, profile.implied_cities)])
        self.titled |= self.stated
        self.in_headers = union(link.pieces for link in self.columns if "in its cells" not in link.features)
        dated = (
            one for one in self.question.times if any(_is_near(one.period, own) for own in profile.of_kind("time"))
        )
        self._dated = union(self.question.span(one.start, one.end).pieces for one in dated)
        self.linked_pieces = union(link.pieces for link in self.columns) | union(one.pieces for one in self.values)
        self.linked_pieces |= self._dated
        self.expected = 0  # the pieces that name something in a table that this one could be joined to

    def said(self, patterns: Sequence[str]) -> int:
        found = (match for pattern in patterns for match in re.finditer(pattern, self.question.sentence.text))
        return union(self.question.span(*match.span()).pieces for match in found)

    @cached_property
    def asides(self) -> dict[str, int]:
        return asides_of(self.question)

    @cached_property
    def in_asides(self) -> int:
        return union(self.asides.values())

    @cached_property
    def strengths(self) -> np.ndarray:
        """For each piece, from 0 to 1: how surely this table has it."""
        question, found = self.question, np.zeros(len(self.question.pieces))
        claims = [(self.titled, IN_TITLE), (self._dated | self.stated, 1.0)]
        claims += [(self.said([word]), 1.0) for word, sides in self.formula_sides.items() if len(sides) == 2]
        for link in self.columns:
            claims += [
                (link.asked, ASKED),
                (link.pieces, min(1.0, 0.3 + link.coverage) * (1 - 0.3 * (not link.is_written))),
            ]
        for value in self.values:
            # A paragraph in a cell has most words by chance, and says little of which table is meant.
            claims.append(
                (value.pieces, 1.0 if value.features[0] == "whole" else ASKED if value.field.is_prose else IN_A_CELL)
            )
        for pieces, strength in claims:
            places = [*places_of(pieces)]
            found[places] = np.maximum(found[places], strength)
        return found * [bool(piece.text) for piece in question.pieces]

    @cached_property
    def formula_sides(self) -> dict[str, set[int]]:
        """For each word such as 달성률, which of its two figures this table has."""
        profile = self.profile
        names = " ".join(profile.subject if "nameless" in one.traits else one.name for one in profile.measures)
        said = {word: own for word, own in profile.words.formulas.items() if word in self.question.sentence.text}
        found = {
            word: {at for at in (1, 2) if any(one in names for one in own[at].split())} for word, own in said.items()
        }
        has_its_own = any("nameless" in one.traits for one in profile.measures)  # 매출 목표 is only a target
        return {word: sides - {1} if has_its_own and len(sides) == 2 else sides for word, sides in found.items()}

    def letters_in(self, pieces: int) -> float:
        """Each weighed by its strength."""
        return sum(self.question.letters_in(1 << place) * self.strengths[place] for place in places_of(pieces))

    @cached_property
    def linked_letters(self) -> float:
        return self.letters_in(run_of(1, len(self.question.pieces) - 1))

    @cached_property
    def by_letter(self) -> np.ndarray:
        """The same for each of the question's letters, which another table cuts into other pieces."""
        return np.repeat(self.strengths, [len(piece.text) for piece in self.question.pieces])

    def adds_to(self, other: "Linked") -> float:
        return float(np.maximum(self.by_letter - other.by_letter, 0).sum())


def _is_near(said: Period, one: Field) -> bool:
    if not said.has_year and not one.column.is_yearless:
        return said.grain <= one.grain
    return one.span[0] - YEAR < said.start <= one.span[1]


def _counting(profile: Profile) -> Iterator[str]:
    """The words that only say that all of a stack is meant: 세 장, 석 달 동안, 파일 전부."""
    if profile.stacked:
        count = len(profile.stacked.family.tables)
        native = _NATIVE_NUMBERS[count - 2] if 2 <= count < 2 + len(_NATIVE_NUMBERS) else count
        yield rf"(?<![\d.])(?:{count}|{native})(?:{_OF_TABLES})(?:간|동안|치)?"
        yield _ALL_FILES


def _is_same(said: Period, stated: Period) -> bool:
    is_its_year = said.grain == Grain.YEAR and said.moment.year == stated.moment.year
    return (
        said == stated
        or is_its_year
        or (stated.has_year and not said.has_year and said.in_year(stated.moment.year) == stated)
    )
