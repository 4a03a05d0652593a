"""Conditions on a table's rows, drawn at random, each with its words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from koreapas.generation.questions.wording import Wording, spoken_date, without_brackets
from koreapas.parsing.fields import Field
from koreapas.parsing.profile import Profile
from koreapas.parsing.selections import all_of
from koreapas.parsing.values import equal_to
from koreapas.query.expressions.comparisons import Between, Comparison, Sign
from koreapas.query.expressions.references import Constant
from koreapas.query.node import Expression, Step
from koreapas.query.steps.rows import Filter
from koreapas.tables.views import VALUE_NAME
from koreapas.tables.word_order import text_key
from koreapas.values.figures import decimal_of, plain_number

MAX_KEY_LENGTH = 30
MAX_KEYS = 3  # that it takes to name one row

_SIGNS: dict[str, Sign] = {"at_least": ">=", "above": ">", "at_most": "<=", "below": "<"}


class Said(NamedTuple):
    field: Field
    condition: Expression
    words: str


def filtered(conditions: Sequence[Said]) -> list[Step]:
    return [Filter(all_of([one.condition for one in conditions]))] if conditions else []


class Conditions:
    def __init__(self, profile: Profile, wording: Wording) -> None:
        self.profile, self.wording, self.rng = profile, wording, wording.rng
        self.members = np.flatnonzero(profile.typed.hidden == 0)
        self.measures = [one for one in profile.measures if "clock" not in one.classes]
        keys = [one for one in profile.of_kind("text", "time", "code") if one.distinct > 1]
        self.keys = [one for one in keys if not {"long", "sparse", "stamp"} & {*one.traits}]
        # The rows of these are different things, or the same things again, so a question must choose among them.
        self.dimensions = [one for one in self.keys if one.measures or one.is_melted]

    def word(self, one: Field) -> str:
        if one.is_melted and one.name == VALUE_NAME:
            return self.rng.choice(["값", "수치", *without_brackets(self.profile.table.title).split()[-1:]])
        others = [other.name for other in self.profile.fields if other is not one]
        is_unclear = without_brackets(one.name) in map(without_brackets, others)
        return one.name if is_unclear else self.wording.header(one.name, others, synonym_chance=0.25)

    def named(self, one: Field, row: int) -> Said | None:
        """By the cell in that row."""
        cell = one.column.shown(row)
        if not one.column.known[row] or len(cell) > MAX_KEY_LENGTH:
            return None
        if one.kind == "time":
            words = self.wording.phrase("periods", "equal", key=spoken_date(cell))
        else:
            words = self.wording.key(cell, [*one.column.words], "text")
            if one.kind == "code" or self._is_elsewhere(one, cell) or self.wording.chance(0.1):
                words = self.wording.fill(self.wording.templates["conditions"]["*"], word=self.word(one), key=words)
        return Said(one, equal_to(one, [cell]), words)

    def _is_elsewhere(self, one: Field, cell: str) -> bool:
        return any(text_key(cell) in other.column.places for other in self.profile.fields if other is not one)

    def naming(self, row: int, first: Sequence[Field] = ()) -> list[Said] | None:
        """As many as it takes to leave only that row."""
        alike, found = self.members, list[Said]()
        by_use = sorted(self.keys, key=lambda one: ("names rows" not in one.traits, one not in self.dimensions))
        for one in dict.fromkeys([*first, *by_use]):
            narrowed = alike[one.column.order[alike] == one.column.order[row]]
            if len(narrowed) < len(alike) and (said := self.named(one, row)):
                alike, found = narrowed, [*found, said]
        return self.rng.sample(found, len(found)) if len(alike) == 1 and 0 < len(found) <= MAX_KEYS else None

    def scope(self, row: int, count: int, free: Sequence[Field] = ()) -> list[Said]:
        """Up to `count` that the row meets, beside those that any question needs. The `free` columns get none."""
        found = [self.named(one, row) for one in self.dimensions if one not in free]
        usable = [*self.keys, *self.measures, *self.profile.of_kind("flag")]
        usable = [one for one in usable if one not in (*free, *self.dimensions) and one.column.known[row]]
        usable = [one for one in usable if one.kind in ("number", "time") or "unique" not in one.traits]
        found += [self._any(one, row) for one in self.rng.sample(usable, min(count, len(usable)))]
        return [one for one in found if one]

    def _any(self, one: Field, row: int) -> Said | None:
        if one.kind == "number":
            return self._bound(one, row)
        if one.kind == "time":
            return self._period(one, row)
        if one.kind == "flag":
            name, truth = ("yes", "예") if one.column.values[row] else ("no", "아니요")
            words = self.wording.phrase("computing", name, word=self.word(one).removesuffix("여부").strip())
            return Said(one, equal_to(one, [truth]), words)
        said = self.named(one, row)
        if said and not self._is_elsewhere(one, one.column.shown(row)) and self.wording.chance(0.15):
            other = Comparison("!=", one.node, Constant(one.column.shown(row)))
            return Said(one, other, self.wording.phrase("computing", "except", key=one.column.shown(row)))
        return said

    def _bound(self, one: Field, row: int) -> Said:
        name = self.rng.choice([*_SIGNS])
        size = plain_number(decimal_of(float(f"{one.column.values[row]:.2g}")))
        unit = one.column.unit.name if one.column.unit.scale == 1 and self.wording.chance(0.7) else ""
        words = self.wording.phrase("bounds", name, word=self.word(one), key=size + unit)
        return Said(one, Comparison(_SIGNS[name], one.node, Constant(size)), words)

    def _period(self, one: Field, row: int) -> Said | None:
        other = int(self.rng.choice(self.members))
        if not one.column.known[other] or one.column.values[other] <= one.column.values[row]:
            return self.named(one, row)
        low, high = one.column.shown(row), one.column.shown(other)
        condition, name = self.rng.choice(
            [
                (Between(one.node, Constant(low), Constant(high)), "between"),
                (Comparison(">=", one.node, Constant(low)), "at_least"),
            ]
        )
        return Said(one, condition, self.wording.phrase("periods", name, key=spoken_date(low), last=spoken_date(high)))
