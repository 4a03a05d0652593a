"""Questions that need a query: a tree is drawn on a table, and then put into words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from koreapas.answers.answer import Turn
from koreapas.datasets.example import Example
from koreapas.generation.questions.conditions import Conditions, Said, filtered
from koreapas.generation.questions.labelled import labelled
from koreapas.generation.questions.lookups import TRIES, UNANSWERABLE_SHARE
from koreapas.generation.questions.spoiling import spoiled
from koreapas.generation.questions.wording import Wording
from koreapas.language.words import our_words
from koreapas.parsing.contrasts import contrasted
from koreapas.parsing.fields import Field
from koreapas.parsing.profile import Profile
from koreapas.parsing.search import query_of
from koreapas.query.expressions.aggregates import Count, Only, Statistic, Summary
from koreapas.query.expressions.arithmetic import Share
from koreapas.query.expressions.references import ColumnName, Named
from koreapas.query.node import Expression, Step
from koreapas.query.steps.columns import Select, Summarize
from koreapas.query.steps.rows import Top
from koreapas.tables.table import Table
from koreapas.text import tidy

FOLLOW_UP_SHARE = 0.25
MAX_ITEMS = 30  # in an answer

_STATISTICS: dict[str, Statistic] = {"SUM": "sum", "AVERAGE": "mean", "MAX": "max", "MIN": "min"}


class Drawn(NamedTuple):
    conditions: Sequence[Said]
    steps: Sequence[Step]  # after the filter
    words: str  # after the conditions'


class Computations:
    """Each form takes a row that its conditions will leave and a column of figures, and may give up."""

    def __init__(self, profile: Profile, wording: Wording) -> None:
        self.profile, self.wording, self.rng = profile, wording, wording.rng
        self.conditions = Conditions(profile, wording)
        self.word = self.conditions.word
        self.names = next(one for one in profile.fields if "names rows" in one.traits)
        self.groups = [one for one in self.conditions.keys if "unique" not in one.traits and not one.measures]

    def draw(self) -> Drawn | None:
        row = int(self.rng.choice(self.conditions.members))
        if not self.conditions.measures:
            return self.rng.choice([self._cell, self._counted])(row)
        of_rows = 1 if self.profile.view else 2
        weights = {
            self._cell: 3,
            self._pair: 2,
            self._top: 2,
            self._statistic: 1,
            self._share: 1,
            self._counted: of_rows,
            self._grouped: of_rows,
        }
        return self.rng.choices([*weights], [*weights.values()])[0](row)

    def follow_up(self, before: Drawn) -> Drawn | None:
        """The same, with another value in one of its conditions."""
        named = [one for one in before.conditions if one.field in self.conditions.keys]
        old = self.rng.choice(named) if named else None
        new = old and self.conditions.named(old.field, int(self.rng.choice(self.conditions.members)))
        if not old or not new or new.condition == old.condition:
            return None
        lead = self.wording.phrase("follow_ups", "lead") if self.wording.chance(0.3) else ""
        words = self.wording.phrase("follow_ups", "other", key=new.field.column.shown(self._row_of(new)))
        kept = [one._replace(words="") for one in (*before.conditions, new) if one is not old]
        return Drawn(kept, before.steps, f"{lead} {words}")

    def _row_of(self, said: Said) -> int:
        return int(self.profile.scope.truth(said.condition).values.argmax())

    def _say(self, name: str, **parts: str) -> str:
        lists = self.wording.templates["computing"]
        noun = (
            self.word(self.names).removesuffix("명")
            if "few values" not in self.names.traits and self.wording.chance(0.7)
            else ""
        )
        usual = {"noun": noun or self.rng.choice(lists["things"]), "key": self.rng.choice(lists["counters"])}
        return self.wording.phrase("computing", name, **usual | parts)

    def _measure(self) -> Field:
        return self.rng.choice(self.conditions.measures)

    def _counter(self, one: Field) -> str:
        return one.column.unit.name or ("원" if "money" in one.classes else "명" if "people" in one.classes else "개")

    def _cell(self, row: int) -> Drawn | None:
        conditions = self.conditions.naming(row)
        used = [one.field for one in conditions or ()]
        others = [one for one in self.profile.fields if one not in used and one.column.known[row]]
        if not conditions or not others:
            return None
        one = self.rng.choice([*others, *(one for one in others if one.kind == "number")])
        ending = "amount" if one.kind == "number" else "when" if one.kind == "time" else "what"
        words = self.wording.phrase("endings", self.rng.choice([ending, "any"]), word=self.word(one))
        return Drawn(conditions, [Select((one.node,))], words)

    def _counted(self, row: int) -> Drawn | None:
        conditions = self.conditions.scope(row, self.rng.choice([1, 1, 2]), free=[self.names])
        if self.wording.chance(0.3):
            return Drawn(conditions, [Select((self.names.node,))], self._say("NONE", noun=self.word(self.names)))
        return Drawn(conditions, [Summarize((Count("count"),))], self._say("COUNT"))

    def _statistic(self, row: int) -> Drawn | None:
        one, name = self._measure(), self.rng.choice([*_STATISTICS, "SUM", "AVERAGE"])
        free = [one, *self.conditions.dimensions[-1:]] if self.profile.view else [one]
        words = self._say(name, word=self.word(one), key=self._counter(one))
        summary = Summary(_STATISTICS[name], one.node)
        return Drawn(self.conditions.scope(row, self.rng.choice([0, 1, 1]), free), [Summarize((summary,))], words)

    def _ranking(self, figure: Expression, word: str, name: Expression, noun: str) -> tuple[list[Step], str]:
        is_high, count = self.wording.chance(0.65), self.rng.choice([1, 1, 1, 2, 3])
        place = 1 if count > 1 else self.rng.choice([1, 1, 1, 1, 2, 3])
        most = self.rng.choice(["가장", "제일"]) if place == 1 else f"{place}번째로"
        which = self.wording.phrase("orders", "highest" if is_high else "lowest", word=word, most=most)
        asked = self._say("bounded" if count == 1 else "several", noun=noun, last=str(count))
        return [Top(figure, "desc" if is_high else "asc", count, place), Select((name,))], f"{which} {asked}"

    def _top(self, row: int) -> Drawn | None:
        one = self._measure()
        name = self.rng.choice([self.names, *(own for own in self.conditions.dimensions if not own.measures)])
        conditions = self.conditions.scope(row, self.rng.choice([0, 0, 1]), free=[one, name])
        if name is not self.names and (said := self.conditions.named(self.names, row)):
            conditions.append(said)
        elif "unique" not in name.traits and not self.conditions.dimensions:
            return None  # its rows would have to be added up first
        return Drawn(conditions, *self._ranking(one.node, self.word(one), name.node, self.word(name)))

    def _grouped(self, row: int) -> Drawn | None:
        if not self.groups:
            return None
        key, one, name = self.rng.choice(self.groups), self._measure(), self.rng.choice(["SUM", "AVERAGE", "COUNT"])
        if name == "COUNT" and self.conditions.dimensions:
            return None
        figure = Count("count") if name == "COUNT" else Summary(_STATISTICS[name], one.node)
        word = self._say(f"{name}_of", word=self.word(one))
        conditions = self.conditions.scope(row, self.rng.choice([0, 0, 1]), free=[one, key])
        grouping = Summarize((Named(figure, "값"),), (key.node,))
        if self.wording.chance(0.5):
            return Drawn(conditions, [grouping], self._say("by", last=self.word(key), word=word))
        steps, words = self._ranking(ColumnName("값"), word, key.node, self.word(key))
        return Drawn(conditions, [grouping, *steps], words)

    def _pair(self, row: int) -> Drawn | None:
        """Two rows that differ in one of the cells that name them."""
        one, conditions = self._measure(), self.conditions.naming(row)
        base = self.rng.choice(conditions) if conditions else None
        other_row = int(self.rng.choice(self.conditions.members))
        other = base and self.conditions.named(base.field, other_row)
        if not conditions or not base or not other or other.condition == base.condition or base.field.measures:
            return None
        column, is_timed = base.field.column, base.field.kind == "time"
        if is_timed and column.values[other_row] < column.values[row]:
            return None
        op = self.rng.choice(["change", "growth", "growth", "gap", "ratio"] if is_timed else ["gap", "ratio", "share"])
        figure = contrasted(op, Only(one.node, where=base.condition), Only(one.node, where=other.condition))
        words = self._say(op, word=self.word(one), key=column.shown(row), last=column.shown(other_row))
        return Drawn([said for said in conditions if said is not base], [Summarize((figure,))], words)

    def _share(self, row: int) -> Drawn | None:
        one = self._measure()
        said = self.conditions.scope(row, self.rng.choice([1, 1, 2]), free=self.conditions.measures)
        if not said or said[-1].field in self.conditions.dimensions:
            return None
        *whole, part = said
        if "rate" in one.classes or (not self.conditions.dimensions and self.wording.chance(0.5)):
            share = Share(Count("count", where=part.condition), Count("count"))
            words = self._say("share_of_rows", last=part.words)
        else:
            share = Share(Summary("sum", one.node, where=part.condition), Summary("sum", one.node))
            words = self._say("share_of_sum", last=part.words, word=self.word(one))
        return Drawn(whole, [Summarize((share,))], words)


def generate_computed(
    table: Table, count: int, wording: Wording, name: str, unanswerable: float = UNANSWERABLE_SHARE
) -> list[Example]:
    """Up to `count` distinct questions with their queries. A follow-up comes after the one that it goes on from."""
    if not count or len(table.rows) < 2 or len(table.header) < 2:
        return []
    computations, found = Computations(Profile(table, our_words()), wording), list[Example]()
    for attempt in range(TRIES * count):
        turns = list(_turns(computations, f"{name}-{attempt}", unanswerable)) if len(found) < count else []
        if turns and all(turns[0].question != one.question for one in found):
            found += turns
    return found[:count]


def _turns(computations: Computations, name: str, unanswerable: float) -> Iterator[Example]:
    wording, profile = computations.wording, computations.profile

    def example(drawn: Drawn | None, number: int) -> Example | None:
        if not drawn:
            return None
        question = tidy(" ".join([*(one.words for one in drawn.conditions), drawn.words]))
        query = query_of(profile, [*filtered(drawn.conditions), *drawn.steps])
        made = labelled(Example(f"{name}-{number}", question, profile.table, ""), query)
        return made if made and made.answer.count(", ") < MAX_ITEMS else None

    drawn = computations.draw()
    if not drawn or not (first := example(drawn, 0)):
        return
    if wording.chance(unanswerable):
        yield spoiled(first, wording.rng) or first
    elif wording.chance(FOLLOW_UP_SHARE) and (second := example(computations.follow_up(drawn), 1)):
        yield replace(first, conversation=name)
        yield replace(second, conversation=name, previous=Turn(first.question, first.cells, first.operation or "NONE"))
    else:
        yield (
            replace(first, question=wording.with_title(first.question, profile.table.title))
            if wording.chance(0.3)
            else first
        )
