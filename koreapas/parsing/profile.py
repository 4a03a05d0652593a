"""What the parser knows of a table before any question. It is worked out once."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise, product
from pathlib import PurePath

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.language.many_names import ManyNames
from koreapas.language.names import HEADER, MANY_NAMES, SUBJECT, Name, Names
from koreapas.language.sentence import Sentence, squeezed, words_of
from koreapas.language.times import as_of, times_in
from koreapas.language.words import Words
from koreapas.parsing.fields import (
    FEW_VALUES,
    MAX_NUMBERED_WORDS,
    OF_TEXTS,
    SAMPLE,
    Field,
    classes_of,
    kinship,
    measures_named,
    named_classes,
    place_levels,
    traits_of,
)
from koreapas.parsing.parts import when
from koreapas.parsing.turning import turned
from koreapas.parsing.views import View
from koreapas.query.executor import Executor
from koreapas.query.expressions.texts import Leading
from koreapas.query.node import Expression, Step
from koreapas.query.steps.columns import Summarize
from koreapas.query.steps.tables import Stack
from koreapas.tables.column import Column, Kind
from koreapas.tables.combining.shelf import Shelf
from koreapas.tables.table import Table
from koreapas.tables.totals.names import Claim, claim_of
from koreapas.tables.totals.outline import Role
from koreapas.tables.views import VALUE_NAME
from koreapas.values.codes import count_distinct
from koreapas.values.named_periods import period_in_name
from koreapas.values.periods import Period
from koreapas.values.regions import PROVINCE_OF, city_of_districts, is_province_or_city

UNFILLED_SHARE = 0.7
GRID_SHARE = 0.9  # of its places, that have a row
MIN_PROVINCES = 11
MIN_LISTED, OF_ALL_ROWS = 20, 0.8

_EARLY_DIGIT = re.compile(r"\D{0,10}\d")
_OF_PEOPLE = re.compile(
    "성별|나이|연령|사번|학번|회원|고객|환자|응답|직[급위책]|명[단부]|인[물사]|의원|[신체]장|역대|국적|근무"
)
_KINDS = {Kind.DATE: "time", Kind.PERIOD: "time", Kind.YES_NO: "flag"}


class Profile:
    def __init__(self, table: Table, words: Words, shelf: Shelf | None = None, source: View | None = None) -> None:
        """With a `source`, the table is only the first of those that it is made of."""
        self.table, self.words, self.source = table, words, source or View(0)
        self.executor = Executor(shelf or [table], self.source.table)
        self.executor.keep(self.source.steps)
        self.plain = plain = self.executor.scope_after(self.source.steps).table
        is_stack = self.source.steps[:1] == (Stack(),) and not any(
            isinstance(one, Summarize) for one in self.source.steps
        )
        self.stacked = self.executor.shelf.stack(self.source.table) if is_stack else None
        self.labels = self.stacked.names[self.stacked.width :] if self.stacked else []
        self.view: tuple[Step, ...] = ()
        if (turn := turned(plain, words)) and not (turn.columns and self.source.joined):
            with suppress(KoreapasError):
                self.executor.keep([*self.source.steps, turn])
                self.view = (turn,)
        self.scope = self.executor.scope_after([*self.source.steps, *self.view])
        self.typed = self.scope.table
        self.fields = [self._field(place, column) for place, column in enumerate(self.typed.columns)]
        self.melted = {one.name for one in self.fields if one.is_melted}
        self.members = max(1, int((plain.hidden == 0).sum()))
        self._add_traits()
        unruly = [one for one in self.of_kind("number", "time") if one.column.faulty.any() and one.name.isascii()]
        self.loose = [
            own
            for one in (*self.of_kind("text"), *unruly)
            if one.name not in self.labels and (own := self._figures_in(one))
        ]
        origin = table.source
        self.subject = self.source.subject or " ".join(
            [table.title, *([origin.context, origin.sheet, PurePath(origin.file).stem] if origin else [])]
        )
        self.subject += " 전국" * self._is_nationwide()
        self.words_of_all_rows = [*self._words_of_all_rows()]
        self.subject = " ".join([self.subject, *self.words_of_all_rows])
        self.names = Names(self._names(), [ManyNames(one.place, one.column.words) for one in self._long_lists()])
        self.unread_files = origin.unread_files if origin else ()
        self.as_of = as_of(" ".join([table.title, *(origin.notes if origin else ())]))

    def of_kind(self, *kinds: str) -> list[Field]:
        return [one for one in self.fields if one.kind in kinds and one.distinct]

    def rows_of(self, condition: Expression) -> np.ndarray | None:
        """Where it holds; None if it cannot be asked of this table."""
        try:
            with np.errstate(all="ignore"):
                return self.scope.truth(condition).values == 1
        except KoreapasError:
            return None

    def has_rows(self, condition: Expression) -> bool:
        rows = self.rows_of(condition)
        return rows is not None and bool(rows.any())

    def _field(self, place: int, column: Column) -> Field:
        kind = _KINDS.get(column.kind, str(column.kind))
        is_melted = bool(self.view) and not column.is_repeated
        distinct = 0 if column.name in self.source.muted else column.count_values()
        found = Field(place, column, kind, set(), is_melted, distinct)
        found.classes = classes_of(
            column, self.table.heading if is_melted and column.name == VALUE_NAME else "", self.words
        )
        outline, rows = self.typed.outline, self.typed.source_rows
        if distinct and outline and rows is not None and column.reveals > 0 and column.texts is not None:
            is_total = (self.typed.hidden & column.reveals > 0) & (outline.roles[rows] != Role.PART)
            names = dict.fromkeys(column.texts[is_total].tolist())
            named = [name for name in names if claim_of(name) > Claim.NONE and "평균" not in name]
            found.totals = sorted(named, key=lambda name: "소계" in name)[:2]
            parents = outline.parents.get(column.reveals.bit_length() - 1, np.zeros(0, dtype=int))
            found.is_nested = count_distinct(parents[parents >= 0]) > 1
        return found

    def _figures_in(self, one: Field) -> Field | None:
        """Such as 1990~1995, or 3 (공동), which are text and still have an order."""
        words = one.column.as_text().words
        if len(words) > MAX_NUMBERED_WORDS or 2 * sum(bool(_EARLY_DIGIT.match(word)) for word in words) < len(words):
            return None
        column = self.scope.value(Leading(one.node))
        if 2 * column.known.sum() < one.column.known.sum() or "address" in one.classes:
            return None
        one.traits.append("figures")
        found = Field(one.place, column, "number", one.classes, one.is_melted, one.distinct, text=one)
        is_dated = found.span[0] >= 1000 and found.span[1] < 2200
        found.classes = one.classes | {"time"} if is_dated else named_classes(one.name, self.words) - OF_TEXTS
        found.traits = [
            "loose",
            one.traits[1],
            *when(is_dated, "loose time"),
            *(name for name in one.traits if name.startswith("called")),
        ]
        return found

    def _add_traits(self) -> None:
        rows = self.members
        self._drop_shared_totals()
        for one in self.fields:
            one.measures = measures_named(one, self.words) if self.of_kind("number") else {}
            one.traits = traits_of(one, self.of_kind(one.kind), rows)
        texts = [one for one in self.of_kind("text") if "address" not in one.classes and not one.measures]
        texts = [one for one in texts if one.name not in self.labels] or texts
        named = max(
            texts or self.of_kind("text", "code", "time") or self.fields,
            key=lambda one: (
                min(one.distinct / rows, 0.7)
                + 0.15 * ("name" in one.classes)
                - 0.03 * one.place
                - 0.3 * ("long" in one.traits)
                - 0.3 * one.holds_keys
                - 0.4 * (bool(one.column.words) and one.column.words[-1][:1].isdecimal())
            ),
        )
        named.traits.append("names rows")
        totals = [one for one in self.of_kind("number") if "total" in one.classes and "rate" not in one.classes]
        for one in totals if len(totals) > 1 else ():
            kin = [other.column.values for other in totals if other is not one and other.column.unit == one.column.unit]
            if kin and not any((values > one.column.values).any() for values in kin):
                one.traits.append("grand total")

    def _drop_shared_totals(self) -> None:
        """Of 계 소계, 계 맑음 and 계 비, only the first is a total."""
        totals = [one for one in self.of_kind("number") if "total" in one.classes]
        ending = [one for one in totals if "total" in named_classes(one.name.split()[-1], self.words)]
        if ending and len({one.name.split()[0] for one in totals}) == 1:
            for one in (one for one in totals if one not in ending and not one.name.endswith(")")):
                one.classes.discard("total")

    def _words_of_all_rows(self) -> Iterator[str]:
        """What they are called, what nearly every name ends in, and the province that nearly every address is in."""
        last = "".join(words_of(self.subject.removesuffix(" 전국"))[-1:]).lower()
        if last.isascii() and last.endswith("s"):  # the rows of youtube_channels are 채널
            korean = sorted(word for word in self.words.same.get(last[:-1], ()) if not word.isascii())
            yield from (word for word in korean if not any(word in one.name for one in self.fields))
        for one in self.of_kind("text"):
            sample = one.column.words[:: len(one.column.words) // SAMPLE + 1]
            if "address" in one.classes:
                provinces = Counter(filter(None, (PROVINCE_OF.get(word.split()[0]) for word in sample)))
                yield from provinces if len(provinces) == 1 and 2 * provinces.total() > len(sample) else ()
            elif "names rows" in one.traits and one.distinct > MIN_LISTED:
                endings = Counter(
                    text[-size:] for text in map(squeezed, sample) for size in range(2, min(len(text), 8) + 1)
                )
                common = [
                    ending
                    for ending, count in endings.items()
                    if count >= OF_ALL_ROWS * len(sample) and ending.isalpha()
                ]
                yield from sorted(common, key=len)[-1:]

    def _is_nationwide(self) -> bool:
        """A list from all over the country, in which 전국 is no condition."""
        provinces = {name[:2] for one in self.words.members["시도"] for name in (one, *self.words.same.get(one, ()))}
        lists = (one.column.words for one in self.of_kind("text") if not one.totals)
        beginnings = ({word[:2] for word in words[:: len(words) // MANY_NAMES + 1]} for words in lists)
        return any(len(provinces & own) >= MIN_PROVINCES for own in beginnings)

    def _long_lists(self) -> list[Field]:
        return [one for one in self.fields if one.name not in self.source.muted and len(one.column.words) >= MANY_NAMES]

    def _names(self) -> Iterator[Name]:
        yield Name(SUBJECT, HEADER, self.subject)
        fields = [one for one in self.fields if one.name not in self.source.muted]
        for one in fields:
            if not (one.is_melted and one.name == VALUE_NAME):
                yield Name(one.place, HEADER, one.name)
        for one in (one for one in fields if len(one.column.words) < MANY_NAMES):
            column = one.column
            others = _remarks(column)
            for place, word in enumerate(column.words or dict.fromkeys(filter(None, others))):
                yield Name(one.place, place, word)

    @cached_property
    def measures(self) -> list[Field]:
        return [
            one
            for one in self.of_kind("number")
            if not {"serial", "index"} & {*one.traits} and not one.classes & {"latitude", "longitude"}
        ]

    @cached_property
    def member_counts(self) -> set[int]:
        """Of the names in each column, without those of totals."""
        members = np.flatnonzero(self.typed.is_member)
        return {one.column.count_values(members) for one in self.of_kind("text")}

    @cached_property
    def family(self) -> list[Field]:
        """Figures side by side that measure one thing, such as five subjects' marks, with no total among them."""
        by_unit: dict[tuple[str, bool], list[Field]] = {}
        for one in self.measures:
            if not one.classes & {"total", "height", "age", "latitude", "longitude", "rank"} and "평균" not in one.name:
                by_unit.setdefault((one.column.unit.name, "rate" in one.classes), []).append(one)
        found = max(by_unit.values(), key=len, default=[])
        return found if len(found) > 1 else []

    def siblings(self, one: Field) -> list[Field]:
        """It and the others that are parts of one whole, such as 학생수(남) and 학생수(여)."""
        peers = [other for other in self.measures if other is not one and other.column.unit == one.column.unit]
        peers = [
            other
            for other in peers
            if "total" not in other.classes and ("rate" in other.classes) == ("rate" in one.classes)
        ]
        closest = max((kinship(one, other) for other in peers), default=0)
        found = [other for other in peers if kinship(one, other) == closest and (closest or other in self.family)]
        return sorted([one, *found], key=lambda field: field.place)

    @cached_property
    def breakdowns(self) -> list[tuple[Field, str, str]]:
        """A column, one of its names such as 지역별, and the class of the members beside that."""
        found = []
        for one, members in pairwise(self.of_kind("text")[:4]):
            kinds = (
                [name for name in one.column.words if name.endswith(("별", "분류"))]
                if one.distinct <= FEW_VALUES
                else []
            )
            for name in kinds if len(kinds) > 1 else ():
                own = members.column.take(np.flatnonzero(one.column.texts == name)).all_shown()
                levels = place_levels(own) | {"age" for text in own[:1] if re.search(r"\d ?[대세]", text)}
                found += [(one, name, level) for level in sorted(levels - {"place"})]
        return found

    @cached_property
    def is_grid(self) -> bool:
        """It has figures for each name in each period, so that a count of its rows says nothing about them."""
        if len(self.measures) == 1 and "nameless" in self.measures[0].traits and self.of_kind("time"):
            return True
        names, size = [one for one in self.of_kind("text") if one.distinct > 1][:4], len(self.typed)
        for time, name in product(self.of_kind("time")[:2] if self.measures else (), names):
            if (
                time.distinct > 2
                and GRID_SHARE * time.distinct * name.distinct <= size <= time.distinct * name.distinct
            ):
                pairs = np.nan_to_num(time.column.values) + 1j * np.nan_to_num(name.column.values)
                if len(np.unique(pairs)) == size:
                    return True
        return False

    @cached_property
    def lists_people(self) -> bool:
        """It may; one whose names are not Korean cannot be told."""
        if self.breakdowns:
            return False
        return any(
            "person" in one.classes or _OF_PEOPLE.search(one.name) or one.name.isascii() for one in self.fields
        ) or bool(_OF_PEOPLE.search(self.subject))

    @cached_property
    def implied_cities(self) -> list[str]:
        """A table of 종로구, 용산구 and the rest is of 서울, though it never says so."""
        columns = [one.column.words for one in self.of_kind("text") if "district" in one.classes]
        has_provinces = any("province" in one.classes for one in self.fields)
        return [] if has_provinces else [*filter(None, map(city_of_districts, columns))]

    @cached_property
    def is_unfilled(self) -> bool:
        """Most of its figures are 0."""
        values = np.concatenate([np.zeros(0), *(one.column.values[one.column.known] for one in self.measures)])
        return bool(len(values)) and bool((values == 0).mean() > UNFILLED_SHARE)

    @cached_property
    def stated_periods(self) -> list[Period]:
        """That of the whole table, if its names have just one and it has no periods of its own."""
        source = self.table.source
        own = " ".join([self.table.title, source.sheet if source else ""])
        sentence = Sentence.of(self.source.subject or own)
        found = [one for one in times_in(sentence, self.words, datetime.date.today()) if not one.is_relative]
        longest = {
            one.period
            for one in found
            if not any(
                other.end - other.start > one.end - one.start and other.start <= one.start and one.end <= other.end
                for other in found
            )
        }
        if (
            not longest
            and source
            and (period := period_in_name(self.source.subject or PurePath(source.file).stem).period)
        ):
            longest = {period}
        return [*longest] if len(longest) == 1 and not self.of_kind("time") else []

    @cached_property
    def regions(self) -> set[str]:
        """The provinces and cities in its names, each in its short form."""
        said = words_of(self.subject)
        said += [name for word in said for name in self.words.meant_by(word)]
        return {PROVINCE_OF.get(word, word.removesuffix("시")) for word in said if is_province_or_city(word)}

    @cached_property
    def description(self) -> str:
        """Its title and headers, in which to look for what it is about."""
        return " ".join(map(squeezed, [self.subject, *(one.name for one in self.fields)]))


def _remarks(column: Column) -> list[str]:
    """Of a column of figures or dates: the cells that a question can only quote."""
    if column.texts is None or column.words or column.kind == Kind.YES_NO:
        return []
    return column.texts[~column.known | (len(column) <= MAX_NUMBERED_WORDS and column.faulty.any())].tolist()
