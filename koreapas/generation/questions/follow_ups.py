"""Questions that lean on the answer before them."""

from collections.abc import Callable

from koreapas.generation.questions.computed import Computations, Computed
from koreapas.generation.questions.scopes import Scope, Scopes
from koreapas.generation.questions.subject import Subject
from koreapas.values.column import MISSING

Pair = tuple[Computed, Computed] | None


class FollowUps:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.table, self.wording, self.rng = subject, subject.table, subject.wording, subject.rng
        self.scopes, self.computations = Scopes(subject), Computations(subject)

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
        return Computed(f"{lead} {question}", operation, self.subject.at(scope.rows, column), scope)

    def _other_column(self, row: int, used: set[int]) -> Computed | None:
        free = [c for c in self.subject.plain if c not in used and self.table.rows[row][c].lower() not in MISSING]
        if not free:
            return None
        column = self.rng.choice(free)
        there = self._then("there", noun=self.subject.noun()) if self.wording.chance(0.5) else ""
        word = self.subject.word(column)
        asked = (
            self._then("other", key=word)
            if column in self.subject.figures
            else self.wording.phrase("endings", "any", word=word)
        )
        return self._follow(f"{there} {asked}", "NONE", Scope([row]), column)

    def _after_lookup(self) -> Pair:
        found, free = (
            self.scopes.named_rows(2),
            [column for column in self.subject.plain if column not in self.subject.naming],
        )
        if not found or not free:
            return None
        ((row, other), shared, names), column = found, self.rng.choice(free)
        asked = self.wording.phrase("endings", "any", word=self.subject.word(column))
        first = Computed(f"{shared} {names[0]}의 {asked}", "NONE", ((row, column),), Scope([row]))
        scope = Scope([other], names[1], self.subject.naming[-1], "names")
        if self.wording.chance(0.5):
            return first, self._follow(self._then("other", key=names[1]), "NONE", scope, column)
        second = self._other_column(row, {column, *self.subject.naming})
        return (first, second) if second else None

    def _extreme(self, rows: list[int], column: int, order: str) -> Scope | None:
        ranks = (
            self.subject.values[column].ranks if order == "highest" else self.subject.values[column].inverse_ranks
        )[rows]
        return Scope([rows[ranks.argmax()]]) if len(rows) > 1 and (ranks == ranks.max()).sum() == 1 else None

    def _superlative(self, column: int, order: str) -> str:
        phrase = self.wording.phrase(
            "orders", order, word=self.subject.word(column), most=self.rng.choice(["가장", "제일"])
        )
        return f"{phrase} {self.subject.say('bounded', noun=self.subject.thing())}"

    def _after_extreme(self) -> Pair:
        if not self.subject.figures:
            return None
        column, name, orders = (
            self.rng.choice(self.subject.figures),
            self.subject.naming[-1],
            self.rng.sample(["highest", "lowest"], 2),
        )
        one, opposite = (self._extreme(self.subject.ordinary, column, order) for order in orders)
        if not one or not opposite:
            return None
        first = Computed(self._superlative(column, orders[0]), "NONE", self.subject.at(one.rows, name), one)
        if self.wording.chance(0.35):
            return first, self._follow(self._then(orders[1], noun=self.subject.thing()), "NONE", opposite, name)
        second = self._other_column(one.rows[0], {name})
        return (first, second) if second else None

    def _after_rows(self) -> Pair:
        """After a count or a list."""
        first, name = self.computations.count(), self.subject.naming[-1]
        if not first or len(first.cells) < 2 or first.scope.kind == "all" or not self.subject.figures:
            return None
        scope, column, among = Scope(first.scope.rows), self.rng.choice(self.subject.figures), self._then("among")
        kind = self.rng.choices(["turn", "extreme", "figure", "narrow"], [3, 3, 2, 2])[0]
        if kind == "turn":
            form, operation = ("which", "NONE") if first.operation == "COUNT" else ("how_many", "COUNT")
            return first, self._follow(
                self._then(form, noun=self.subject.noun(), key=self.subject.row_counter()), operation, scope, name
            )
        if kind == "extreme":
            order = self.rng.choice(["highest", "lowest"])
            end = self._extreme(scope.rows, column, order)
            return (
                (first, self._follow(f"{among} {self._superlative(column, order)}", "NONE", end, name)) if end else None
            )
        if kind == "figure":
            operation = self.rng.choice(["SUM", "AVERAGE"])
            asked = self.subject.say(
                operation, word=self.subject.figure(column), key=self.subject.counter(column), noun=self.subject.noun()
            )
            return first, self._follow(
                f"{self._then('those', noun=self.subject.noun())} {asked}", operation, scope, column
            )
        if not (narrower := self.scopes.by_bound(scope.rows)) or not narrower.rows:
            return None
        form, operation = self.rng.choice([("COUNT", "COUNT"), ("NONE", "NONE"), ("bounded", "NONE")])
        asked = self.subject.say(form, noun=self.subject.thing(), key=self.subject.row_counter())
        return first, self._follow(f"{among} {narrower.words} {asked}", operation, narrower, name)

    def _after_figure(self) -> Pair:
        """After a sum or an average: another operation, column or group."""
        first = self.computations.aggregate()
        if not first or first.operation not in ("SUM", "AVERAGE"):
            return None
        scope, column = Scope(first.scope.rows), first.cells[0][1]
        group = self.scopes.by_group() if first.scope.kind == "group" else None
        if group and group.column == first.scope.column and group.rows != scope.rows and len(group.rows) > 1:
            asked = self._then("other", key=self.subject.key(group.rows[0], group.column))
            return first, self._follow(asked, first.operation, group, column)
        if (other := self.rng.choice(self.subject.figures)) != column and self.wording.chance(0.5):
            return first, self._follow(self._then("other", key=self.subject.word(other)), first.operation, scope, other)
        operation = self.rng.choice([name for name in ("SUM", "AVERAGE", "MAX", "MIN") if name != first.operation])
        return first, self._follow(self._then(operation), operation, scope, column)
