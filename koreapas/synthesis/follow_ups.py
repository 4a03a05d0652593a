"""Questions that lean on the answer before them, and the examples made of those and of computed ones."""

from collections.abc import Callable
from dataclasses import replace

from koreapas.answers.answer import Turn
from koreapas.answers.operations import execute
from koreapas.datasets.example import Example
from koreapas.encoding.matching import measure_overlap
from koreapas.synthesis.computed import Computations, Computed
from koreapas.synthesis.questions import TRIES, UNANSWERABLE_SHARE
from koreapas.synthesis.scopes import Scope
from koreapas.synthesis.unanswerable import QUOTED, withhold
from koreapas.synthesis.wording import Wording
from koreapas.tables.table import Table
from koreapas.text import tidy
from koreapas.values.column import MISSING

FOLLOW_UP_SHARE, LOOKALIKE_SHARE = 0.3, 0.15

Pair = tuple[Computed, Computed] | None


class Conversations(Computations):
    def pair(self) -> Pair:
        kinds: list[Callable[[], Pair]] = [
            self._after_lookup,
            self._after_extreme,
            self._after_rows,
            self._after_figure,
        ]
        return self.rng.choices(kinds, [4, 2, 4, 3])[0]()

    def _then(self, name: str, **parts: str) -> str:
        return self.wording.phrase("follow_ups", name, **parts)

    def _follow(self, question: str, operation: str, scope: Scope, column: int) -> Computed:
        lead = self._then("lead") if self.wording.chance(0.5) else ""
        return Computed(f"{lead} {question}", operation, self.at(scope.rows, column), scope)

    def _other_column(self, row: int, used: set[int]) -> Computed | None:
        free = [c for c in self.plain if c not in used and self.table.rows[row][c].lower() not in MISSING]
        if not free:
            return None
        column = self.rng.choice(free)
        there = self._then("there", noun=self.noun()) if self.wording.chance(0.5) else ""
        word = self.word(column)
        asked = (
            self._then("other", key=word)
            if column in self.figures
            else self.wording.phrase("endings", "any", word=word)
        )
        return self._follow(f"{there} {asked}", "NONE", Scope([row]), column)

    def _after_lookup(self) -> Pair:
        found, free = self.named_rows(2), [column for column in self.plain if column not in self.naming]
        if not found or not free:
            return None
        ((row, other), shared, names), column = found, self.rng.choice(free)
        asked = self.wording.phrase("endings", "any", word=self.word(column))
        first = Computed(f"{shared} {names[0]}의 {asked}", "NONE", ((row, column),), Scope([row]))
        scope = Scope([other], names[1], self.naming[-1], "names")
        if self.wording.chance(0.5):
            return first, self._follow(self._then("other", key=names[1]), "NONE", scope, column)
        second = self._other_column(row, {column, *self.naming})
        return (first, second) if second else None

    def _extreme(self, rows: list[int], column: int, order: str) -> Scope | None:
        ranks = (self.values[column].ranks if order == "highest" else self.values[column].inverse_ranks)[rows]
        return Scope([rows[ranks.argmax()]]) if len(rows) > 1 and (ranks == ranks.max()).sum() == 1 else None

    def _superlative(self, column: int, order: str) -> str:
        phrase = self.wording.phrase("orders", order, word=self.word(column), most=self.rng.choice(["가장", "제일"]))
        return f"{phrase} {self.say('bounded', noun=self.thing())}"

    def _after_extreme(self) -> Pair:
        if not self.figures:
            return None
        column, name, orders = self.rng.choice(self.figures), self.naming[-1], self.rng.sample(["highest", "lowest"], 2)
        one, opposite = (self._extreme(self.ordinary, column, order) for order in orders)
        if not one or not opposite:
            return None
        first = Computed(self._superlative(column, orders[0]), "NONE", self.at(one.rows, name), one)
        if self.wording.chance(0.35):
            return first, self._follow(self._then(orders[1], noun=self.thing()), "NONE", opposite, name)
        second = self._other_column(one.rows[0], {name})
        return (first, second) if second else None

    def _after_rows(self) -> Pair:
        """After a count or a list."""
        first, name = self.count(), self.naming[-1]
        if not first or len(first.cells) < 2 or first.scope.kind == "all" or not self.figures:
            return None
        scope, column, among = Scope(first.scope.rows), self.rng.choice(self.figures), self._then("among")
        kind = self.rng.choices(["turn", "extreme", "figure", "narrow"], [3, 3, 2, 2])[0]
        if kind == "turn":
            form, operation = ("which", "NONE") if first.operation == "COUNT" else ("how_many", "COUNT")
            return first, self._follow(
                self._then(form, noun=self.noun(), key=self.row_counter()), operation, scope, name
            )
        if kind == "extreme":
            order = self.rng.choice(["highest", "lowest"])
            end = self._extreme(scope.rows, column, order)
            return (
                (first, self._follow(f"{among} {self._superlative(column, order)}", "NONE", end, name)) if end else None
            )
        if kind == "figure":
            operation = self.rng.choice(["SUM", "AVERAGE"])
            asked = self.say(operation, word=self.figure(column), key=self.counter(column), noun=self.noun())
            return first, self._follow(f"{self._then('those', noun=self.noun())} {asked}", operation, scope, column)
        if not (narrower := self.by_bound(scope.rows)) or not narrower.rows:
            return None
        form, operation = self.rng.choice([("COUNT", "COUNT"), ("NONE", "NONE"), ("bounded", "NONE")])
        asked = self.say(form, noun=self.thing(), key=self.row_counter())
        return first, self._follow(f"{among} {narrower.words} {asked}", operation, narrower, name)

    def _after_figure(self) -> Pair:
        """After a sum or an average: another operation, column or group."""
        first = self.aggregate()
        if not first or first.operation not in ("SUM", "AVERAGE"):
            return None
        scope, column = Scope(first.scope.rows), first.cells[0][1]
        group = self.by_group() if first.scope.kind == "group" else None
        if group and group.column == first.scope.column and group.rows != scope.rows and len(group.rows) > 1:
            asked = self._then("other", key=self.key(group.rows[0], group.column))
            return first, self._follow(asked, first.operation, group, column)
        if (other := self.rng.choice(self.figures)) != column and self.wording.chance(0.5):
            return first, self._follow(self._then("other", key=self.word(other)), first.operation, scope, other)
        operation = self.rng.choice([name for name in ("SUM", "AVERAGE", "MAX", "MIN") if name != first.operation])
        return first, self._follow(self._then(operation), operation, scope, column)

    def _lookalike(self, unanswerable: float) -> Example | None:
        """A lookup that is worded like a count, a sum or an average."""
        row, column = self.rng.choice(self.ordinary), self.rng.choice(self.figures)
        if not (name := self.name(row)) or self.table.rows[row][column].lower() in MISSING:
            return None
        question = self.say("lookalike", row=name, word=self.word(column), key=self.counter(column))
        example = Example("", question, self.table, self.table.rows[row][column], cell=(row, column))
        return (withhold(example, self.wording) if self.wording.chance(3 * unanswerable) else None) or example

    def example(self, unanswerable: float) -> Example | None:
        if self.figures and self.wording.chance(LOOKALIKE_SHARE):
            return self._lookalike(unanswerable)
        first, made = (
            (self.pair() or (None, None)) if self.wording.chance(FOLLOW_UP_SHARE) else (None, self.computation())
        )
        if made and not first and self.wording.chance(0.12):  # a new subject in the middle of a conversation
            first = self.computation()
            if self.wording.chance(0.6) and (lookup := self.question()):
                question, *cell = lookup
                text = self.table.rows[cell[0]][cell[1]]
                return Example("", question, self.table, text, cell=(cell[0], cell[1]), previous=self._turn(first))
        result = execute(made.operation, made.cells, self.table) if made else None
        if not made or not result or not all(result.items) or (first and not self._turn(first)):
            return None
        if made.operation not in ("NONE", "COUNT") and len(made.cells) < 2:
            return None
        question = tidy(made.question)
        if not first and self.wording.chance(0.3):
            question = self.wording.with_title(question, self.table.heading)
        answer = result.items[0] if len(result.items) == 1 else result.text
        example = Example(
            "", question, self.table, answer, operation=made.operation, cells=made.cells, previous=self._turn(first)
        )
        return (self._withheld(example, made.scope) if self.wording.chance(unanswerable) else None) or example

    def _turn(self, asked: Computed | None) -> Turn | None:
        result = execute(asked.operation, asked.cells, self.table) if asked else None
        return Turn(tidy(asked.question), result.cells, asked.operation) if asked and result else None

    def _withheld(self, example: Example, scope: Scope) -> Example | None:
        """Without a row, a group or a column that it names."""
        table, previous = self.table, example.previous
        blank = replace(example, answer="", operation=None, cells=())
        if scope.kind in ("group", "names") and len(scope.rows) < len(self.ordinary) - 1:
            gone = set(scope.rows if scope.kind == "group" else scope.rows[-1:])
            if previous and gone & {row for row, _ in previous.cells}:
                return None
            if previous:
                moved = tuple((row - sum(one < row for one in gone), column) for row, column in previous.cells)
                previous = replace(previous, cells=moved)
            rows = [line for row, line in enumerate(table.rows) if row not in gone]
            return replace(blank, table=Table(table.header, rows, table.title), missing="entity", previous=previous)
        column = scope.column if example.operation in ("COUNT", "NONE") else example.cells[0][1]
        named = measure_overlap(example.question, table.header, table.rows[:1]).headers
        if previous or column not in self.figures or named[column] < QUOTED or len(table.header) < 3:
            return None
        header, *rows = (line[:column] + line[column + 1 :] for line in (table.header, *table.rows))
        return replace(blank, table=Table(header, rows, table.title), missing="attribute")


def generate_computed(
    table: Table, count: int, wording: Wording, name: str, unanswerable: float = UNANSWERABLE_SHARE
) -> list[Example]:
    """Up to `count` distinct computed and follow-up questions, each with its operation and cells."""
    if not count or len(table.rows) < 2 or len(table.header) < 2:
        return []
    generator = Conversations(table, wording)
    found: dict[str, Example] = {}
    for _ in range(TRIES * count):
        if len(found) < count and (example := generator.example(unanswerable)):
            found.setdefault(example.question, replace(example, id=f"{name}-{len(found)}"))
    return list(found.values())
