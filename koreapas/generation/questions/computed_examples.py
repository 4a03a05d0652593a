"""Examples of computed and follow-up questions, some of them made unanswerable."""

from dataclasses import replace

from koreapas.answers.answer import Turn
from koreapas.answers.operations import execute
from koreapas.datasets.example import Example
from koreapas.generation.questions.computed import Computations, Computed
from koreapas.generation.questions.follow_ups import FollowUps
from koreapas.generation.questions.lookups import TRIES, UNANSWERABLE_SHARE, Lookups
from koreapas.generation.questions.scopes import Scope
from koreapas.generation.questions.subject import Subject
from koreapas.generation.questions.unanswerable import QUOTED, withhold
from koreapas.generation.questions.wording import Wording
from koreapas.language.matching import measure_overlap
from koreapas.tables.table import Table
from koreapas.text import tidy
from koreapas.values.column import MISSING

FOLLOW_UP_SHARE, LOOKALIKE_SHARE = 0.3, 0.15


class ComputedExamples:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.table, self.wording, self.rng = subject, subject.table, subject.wording, subject.rng
        self.lookups, self.computations, self.follow_ups = Lookups(subject), Computations(subject), FollowUps(subject)

    def _lookalike(self, unanswerable: float) -> Example | None:
        """A lookup that is worded like a count, a sum or an average."""
        row, column = self.rng.choice(self.subject.ordinary), self.rng.choice(self.subject.figures)
        if not (name := self.subject.name(row)) or self.table.rows[row][column].lower() in MISSING:
            return None
        question = self.subject.say(
            "lookalike", row=name, word=self.subject.word(column), key=self.subject.counter(column)
        )
        example = Example("", question, self.table, self.table.rows[row][column], cell=(row, column))
        return (withhold(example, self.wording) if self.wording.chance(3 * unanswerable) else None) or example

    def example(self, unanswerable: float) -> Example | None:
        if self.subject.figures and self.wording.chance(LOOKALIKE_SHARE):
            return self._lookalike(unanswerable)
        first, made = (
            (self.follow_ups.pair() or (None, None))
            if self.wording.chance(FOLLOW_UP_SHARE)
            else (None, self.computations.computation())
        )
        if made and not first and self.wording.chance(0.12):  # a new subject in the middle of a conversation
            first = self.computations.computation()
            if self.wording.chance(0.6) and (lookup := self.lookups.question()):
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
        if scope.kind in ("group", "names") and len(scope.rows) < len(self.subject.ordinary) - 1:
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
        if previous or column not in self.subject.figures or named[column] < QUOTED or len(table.header) < 3:
            return None
        header, *rows = (line[:column] + line[column + 1 :] for line in (table.header, *table.rows))
        return replace(blank, table=Table(header, rows, table.title), missing="attribute")


def generate_computed(
    table: Table, count: int, wording: Wording, name: str, unanswerable: float = UNANSWERABLE_SHARE
) -> list[Example]:
    """Up to `count` distinct computed and follow-up questions, each with its operation and cells."""
    if not count or len(table.rows) < 2 or len(table.header) < 2:
        return []
    generator = ComputedExamples(Subject(table, wording))
    found: dict[str, Example] = {}
    for _ in range(TRIES * count):
        if len(found) < count and (example := generator.example(unanswerable)):
            found.setdefault(example.question, replace(example, id=f"{name}-{len(found)}"))
    return list(found.values())
