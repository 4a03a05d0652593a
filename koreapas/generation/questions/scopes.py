"""Sets of rows, and the Korean that chooses them: a group, a bound, a period, or some names."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from koreapas.generation.questions.subject import Subject
from koreapas.tables.stated_units import unit_of
from koreapas.values.units import written_unit

COMPARISONS = {
    "at_least": operator.ge,
    "above": operator.gt,
    "at_most": operator.le,
    "below": operator.lt,
    "equal": operator.eq,
}


@dataclass(frozen=True)
class Scope:
    """Some rows, and the words that choose them."""

    rows: list[int]
    words: str = ""
    column: int = -1  # that they are chosen by
    kind: str = "all"


class Scopes:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.table, self.wording, self.rng = subject, subject.table, subject.wording, subject.rng

    def by_group(self) -> Scope | None:
        if not self.subject.groups:
            return None
        row, column = self.rng.choice(self.subject.ordinary), self.rng.choice(self.subject.groups)
        words = (
            self.subject.condition(row, column)
            if self.wording.chance(0.25)
            else self.subject.say("group", key=self.subject.key(row, column))
        )
        rows = [other for other in self.subject.rows_like(row, [column]) if other in self.subject.ordinary]
        return Scope(rows, words, column, "group") if words and self.subject.columns[column][row] else None

    def by_bound(self, rows: Sequence[int] = ()) -> Scope | None:
        if not self.subject.figures:
            return None
        column, rows = self.rng.choice(self.subject.figures), rows or self.subject.ordinary
        unit = written_unit(self.table.rows[rows[0]][column])
        values = self.subject.values[column].values[rows] / unit.size
        known = values[values >= 0].tolist()
        if len(known) < 2 or unit.name == "s":
            return None
        kind = self.rng.choices([*COMPARISONS, "between", "over_mean", "under_mean"], [9, 8, 5, 6, 2, 2, 1, 0.5])[0]
        low, high = sorted(
            float(f"{value:.{12 if kind == 'equal' else self.rng.choice([1, 2, 2, 3])}g}")
            for value in self.rng.sample(known, 2)
        )
        if kind == "between":
            chosen = (low <= values) & (values <= high)
        elif kind.endswith("mean"):
            chosen = COMPARISONS["above" if kind == "over_mean" else "below"](
                values, np.nanmean(self.subject.values[column].values[self.subject.ordinary]) / unit.size
            )
        else:
            low = self.rng.choice([low, high])
            chosen = COMPARISONS[kind](values, low)
        stated = unit_of(self.table, rows[0], column) or ""
        is_bare = bool(stated) and not unit.name  # a word such as 만 would have to allow for the column's scale
        suffix = unit.name or ("" if is_bare or self.wording.chance(0.5) else self.subject.counter(column))
        key, last = (self._amount(value, in_myriads=not is_bare) + suffix for value in (low, high))
        word = self.subject.word(column, 0.1)
        templates = self.wording.templates["bounds"][kind]
        words = self.wording.fill(templates, word=word, key=key, last=last)
        return Scope([row for row, holds in zip(rows, chosen) if holds], words, column, kind)

    def _amount(self, value: float, in_myriads: bool) -> str:
        for size, name in ((1e8, "억"), (1e4, "만")):
            if in_myriads and value and value % size == 0 and self.wording.chance(0.8):
                return f"{value / size:.0f}{name}"
        return f"{value:,.12g}" if self.wording.chance(0.3) else f"{value:.12g}"

    def by_period(self) -> Scope | None:
        dated = [
            c
            for c in self.subject.plain[:3]
            if self.subject.values[c].kind == "date" or self.subject.indexed.holds_years(c)
        ]
        if not dated:
            return None
        years = self.subject.values[dated[0]].values[self.subject.ordinary] // (
            10_000 if self.subject.values[dated[0]].kind == "date" else 1
        )
        if len(known := years[years > 1000].tolist()) < 2:
            return None
        kind, (low, high) = self.rng.choice(list(self.wording.templates["periods"])), sorted(self.rng.sample(known, 2))
        if kind == "between" and low == high:
            return None
        chosen = (low <= years) & (years <= high) if kind == "between" else COMPARISONS[kind](years, low)
        words = self.wording.phrase("periods", kind, key=f"{low:.0f}년", last=f"{high:.0f}년")
        return Scope([row for row, holds in zip(self.subject.ordinary, chosen) if holds], words, dated[0], "period")

    def named_rows(self, count: int) -> tuple[list[int], str, list[str]] | None:
        """Rows that share all their naming cells but one: those shared words, and the word for each."""
        first, column = self.rng.choice(self.subject.ordinary), self.rng.choice(self.subject.naming)
        shared = [other for other in self.subject.naming if other != column]
        alike = [
            row
            for row in self.subject.rows_like(first, shared)
            if row in self.subject.ordinary and self.subject.name(row)
        ]
        if len(alike) < count:
            return None
        rows = self.rng.sample(alike, count)
        return (
            rows,
            " ".join(self.subject.key(first, other) for other in shared),
            [self.subject.key(row, column) for row in rows],
        )

    def by_names(self) -> Scope | None:
        if not (found := self.named_rows(self.rng.choice([2, 2, 3]))):
            return None
        rows, shared, (*names, last) = found
        both = self.subject.say("both", key=", ".join(names), last=last) + self.rng.choice(["의", ""])
        return Scope(sorted(rows), f"{shared} {both}", self.subject.naming[-1], "names")

    def by_two(self) -> Scope | None:
        first = self.by_group() if self.wording.chance(0.75) else self.by_bound()
        second = self.by_bound(first.rows) if first and first.rows else None
        if not first or not second or first.column == second.column or first.kind.endswith("mean"):
            return None
        joint = "" if first.kind == "group" else f" {self.subject.thing()} 중"
        return Scope(second.rows, f"{first.words}{joint} {second.words}", second.column, "two")

    def every_row(self) -> Scope:
        return Scope(
            self.subject.ordinary,
            self.subject.say("all_rows", noun=self.subject.noun()) if self.wording.chance(0.35) else "",
        )
