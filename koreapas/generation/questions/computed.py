"""Korean questions whose answer is a sum, an average, a count, a difference, an extreme or a list."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from koreapas.answers.operations import Cells
from koreapas.generation.questions.scopes import COMPARISONS, Scope, Scopes
from koreapas.generation.questions.subject import Subject
from koreapas.tables.stated_units import unit_of
from koreapas.tables.totals.names import is_total_name
from koreapas.values.units import written_unit


@dataclass(frozen=True)
class Computed:
    question: str
    operation: str
    cells: Cells
    scope: Scope


class Computations:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.table, self.wording, self.rng = subject, subject.table, subject.wording, subject.rng
        self.scopes = Scopes(subject)

    def computation(self) -> Computed | None:
        kinds: list[Callable[[], Computed | None]] = [self.aggregate, self.count, self._difference, self._across]
        return self.rng.choices(kinds, [38, 31, 12, 19])[0]() if self.subject.figures else self.count()

    def aggregate(self) -> Computed | None:
        finders: list[Callable[[], Scope | None]] = [
            self.scopes.every_row,
            self.scopes.by_group,
            self.scopes.by_bound,
            self.scopes.by_period,
            self.scopes.by_names,
        ]
        scope = self.rng.choices(finders, [30, 30, 8, 25, 14])[0]()
        if not scope or len(scope.rows) < 2 or not self.subject.figures:
            return None
        operation, column = (
            self.rng.choices(["SUM", "AVERAGE", "MAX", "MIN"], [9, 7, 2, 2])[0],
            self.rng.choice(self.subject.figures),
        )
        words = scope.words
        if words.endswith("인") or scope.kind in self.wording.templates["bounds"]:
            words += f" {self.subject.thing()}의"
        elif scope.kind == "group" and self.wording.chance(0.2):
            words += f" {self.subject.noun()}{self.rng.choice(['의', '들의'])}"
        asked = self.subject.say(
            operation, word=self.subject.figure(column), key=self.subject.counter(column), noun=self.subject.noun()
        )
        return Computed(f"{words} {asked}", operation, self.subject.at(scope.rows, column), scope)

    def count(self) -> Computed | None:
        """Or a list of the same rows."""
        finders: list[Callable[[], Scope | None]] = [
            self.scopes.every_row,
            self.scopes.by_group,
            self.scopes.by_bound,
            self.scopes.by_period,
            self.scopes.by_two,
        ]
        scope = self.rng.choices(finders, [5, 22, 50, 8, 22])[0]()
        if not scope:
            return None
        noun, counter, cells = (
            self.subject.thing(),
            self.subject.row_counter(),
            self.subject.at(scope.rows, self.subject.naming[-1]),
        )
        if scope.kind == "all" and self.subject.groups and self.wording.chance(0.4):  # how many kinds
            column = self.rng.choice(self.subject.groups)
            firsts = {
                self.subject.columns[column][row]: row
                for row in reversed(self.subject.ordinary)
                if self.subject.columns[column][row]
            }
            noun, cells = self.subject.word(column, 0), self.subject.at(sorted(firsts.values()), column)
        elif scope.rows and self.wording.chance(0.25):
            form = (
                "bounded"
                if scope.kind in (*COMPARISONS, "two") and scope.kind != "equal" and self.wording.chance(0.5)
                else "NONE"
            )
            return Computed(f"{scope.words} {self.subject.say(form, noun=noun)}", "NONE", cells, scope)
        return Computed(f"{scope.words} {self.subject.say('COUNT', noun=noun, key=counter)}", "COUNT", cells, scope)

    def _difference(self) -> Computed | None:
        column = self.rng.choice(self.subject.figures)
        values = self.subject.values[column].values
        if self.wording.chance(0.08):
            rows = [row for row in self.subject.ordinary if not np.isnan(values[row])]
            ends = sorted({max(rows, key=values.__getitem__), min(rows, key=values.__getitem__)}) if rows else []
            question = self.subject.say("ends_differ", word=self.subject.word(column), noun=self.subject.thing())
            return Computed(question, "DIFFERENCE", self.subject.at(ends, column), Scope(ends))
        if not (found := self.scopes.named_rows(2)):
            return None
        rows, shared, names = found
        key, last = names if values[rows[0]] >= values[rows[1]] else names[::-1]  # the larger is said to be larger
        question = f"{shared} {self.subject.say('rows_differ', key=key, last=last, word=self.subject.figure(column))}"
        return Computed(
            question,
            "DIFFERENCE",
            self.subject.at(sorted(rows), column),
            Scope(rows, "", self.subject.naming[-1], "names"),
        )

    def _across(self) -> Computed | None:
        """Along one row: two columns, a range of them, those with a word in common, or all."""
        row, header = self.rng.choice(self.subject.ordinary), self.table.header
        first = self.rng.choice(self.subject.figures)
        plain = [column for column in self.subject.figures if not is_total_name(header[column])]
        akin = [column for column in plain if self._unit(row, column) == self._unit(row, first)]
        if not (name := self.subject.name(row)) or len(akin) < 2:
            return None
        scope, columns = Scope([row], name, self.subject.naming[-1], "names"), sorted(self.rng.sample(akin, 2))
        key, last = (self.subject.word(column, 0.05) for column in columns)
        kind, token = (
            self.rng.choices(["differ", "two", "range", "alike", "every"], [8, 4, 4, 4, 2])[0],
            header[first].replace("/", " ").split()[0],
        )
        if kind == "differ":
            if self.subject.values[columns[0]].values[row] < self.subject.values[columns[1]].values[row]:
                key, last = last, key
            question = self.subject.say("columns_differ", word=name, key=key, last=last)
            return Computed(question, "DIFFERENCE", self.subject.at([row], *columns), scope)
        if kind == "two":
            word = self.subject.say("both", key=key, last=last)
        elif kind == "range" and key[0].isdecimal() and last[0].isdecimal() and " " not in header[first]:
            columns = [column for column in plain if columns[0] <= column <= columns[1]]
            word = f"{key}부터 {last}까지 {self.subject.measure()}"
        elif kind == "alike" and token != header[first]:
            columns = [column for column in plain if header[column].startswith(token)]
            word = f"{token}{'년' * token.isdecimal()} {self.subject.measure()}"
        elif kind == "every" and akin == plain:
            columns, word = plain, self.subject.say("all_columns")
        else:
            return None
        operation = self.rng.choice(["SUM", "SUM", "SUM", "AVERAGE"])
        asked = self.subject.say(operation, word=word, key=self.subject.counter(first), noun="항목")
        return Computed(
            f"{name}{self.rng.choice(['의', ''])} {asked}", operation, self.subject.at([row], *columns), scope
        )

    def _unit(self, row: int, column: int) -> tuple[str, str | None]:
        return written_unit(self.table.rows[row][column]).name, unit_of(self.table, row, column)
