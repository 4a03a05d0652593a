"""What a text holds, and its parts."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.particles import fill_template
from koreapas.query.expressions.references import Constant
from koreapas.query.measures import derived, figures
from koreapas.query.node import Condition, Expression
from koreapas.query.scope import Scope
from koreapas.tables.column import Column, Kind
from koreapas.tables.word_order import text_key
from koreapas.values.brackets import read_bracket
from koreapas.values.column import leading_values
from koreapas.values.figures import decimal_of, read_figure
from koreapas.values.units import stated_unit, unit_in_name

_TESTS = {"contains": str.__contains__, "starts": str.startswith, "ends": str.endswith}
_STEMS = {"contains": "{b:을} 포함하", "starts": "{b:으로} 시작하", "ends": "{b:으로} 끝나"}


@dataclass(frozen=True)
class TextTest(Condition):
    """The text contains `value`, starts with it or ends with it, whatever its spacing and case."""

    op: Literal["contains", "starts", "ends"]
    of: Expression
    value: str

    def evaluate(self, scope: Scope) -> Column:
        if not (wanted := text_key(self.value)):
            raise KoreapasError("the text to look for is empty")
        column = scope.value(self.of).as_text()
        return derived(self, Kind.YES_NO, column.by_word([_TESTS[self.op](k, wanted) for k in column.places]), column)

    def names(self, scope: Scope) -> np.ndarray | int:
        """서울 in 서울특별시 and in its districts means the districts."""
        holds = scope.value(self).values == 1
        return 0 if (holds & scope.table.is_member).any() else scope.value(self.of).naming(holds)

    def stem(self) -> str:
        return fill_template("{a:이} " + _STEMS[self.op], a=self.of.wording(), b=f"‘{self.value}’")


@dataclass(frozen=True)
class Covers(Condition):
    """The text is a bracket, such as "1,400만 원 초과 5,000만 원 이하" or "20~29세", that holds the amount `value`."""

    of: Expression
    value: str | int | float
    op: Literal["covers"] = "covers"

    def evaluate(self, scope: Scope) -> Column:
        column, amount = scope.value(self.of).as_text(), read_figure(str(self.value))
        if amount is None:
            raise KoreapasError(f"{Constant(self.value)} is not a number")
        brackets = [read_bracket(word) for word in column.words]
        if not any(brackets):
            raise KoreapasError(f"{column.name} holds no brackets")
        unit = stated_unit(unit_in_name(column.name))
        holds = column.by_word([bracket.holds(amount, unit) if bracket else np.nan for bracket in brackets])
        # "5,000만 원 이하" under "1,400만 원 이하" starts where that one ends.
        for is_open, sign in ((lambda one: one.low is None, 1), (lambda one: one.high is None, -1)):
            edges = column.by_word([sign * one.edge(unit) if one and is_open(one) else np.nan for one in brackets])
            nearest = np.fmin.reduce(edges[holds == 1], initial=np.inf)
            holds = np.where(edges > nearest, 0, holds)
        return derived(self, Kind.YES_NO, holds, column)

    def stem(self) -> str:
        return fill_template("{a:이} {b:을} 포함하", a=self.of.wording(), b=str(self.value))


def _of_words(node: Expression, column: Column, texts: list[str]) -> Column:
    found = Column.of_texts(node.wording(), column.by_word(texts, "", object))
    return derived(node, Kind.TEXT, found.values, column, texts=found.texts, words=found.words, places=found.places)


def _ordinal(place: int) -> str:
    return f"{place}번째" if place > 0 else f"끝에서 {-place}번째"


@dataclass(frozen=True)
class Word(Expression):
    """A text's word at `place`, from 1, or from the end with -1: 2 gives 강남구 of "서울 강남구 역삼동"."""

    of: Expression
    place: int
    separator: str = ""  # spaces, if there is none
    op: Literal["word"] = "word"

    def evaluate(self, scope: Scope) -> Column:
        if not self.place:
            raise KoreapasError("places count from 1")
        column, at = scope.value(self.of).as_text(), self.place - (self.place > 0)
        parts = (word.split(self.separator or None)[at:][:1] for word in column.words)
        long_enough = (len(word.split(self.separator or None)) >= abs(self.place) for word in column.words)
        return _of_words(self, column, [part[0].strip() if ok else "" for part, ok in zip(parts, long_enough)])

    def wording(self) -> str:
        return f"{self.of.wording()}의 {_ordinal(self.place)} 낱말"


@dataclass(frozen=True)
class Letters(Expression):
    """`count` characters of a text from `place`, which counts from 1, or from the end with -1."""

    of: Expression
    count: int
    place: int = 1
    op: Literal["letters"] = "letters"

    def evaluate(self, scope: Scope) -> Column:
        if not self.place or self.count < 1:
            raise KoreapasError("places and counts start at 1")
        column = scope.value(self.of).as_text()
        return _of_words(self, column, [word[self.place - (self.place > 0) :][: self.count] for word in column.words])

    def wording(self) -> str:
        return f"{self.of.wording()}의 {_ordinal(self.place)}부터 {self.count}글자"


@dataclass(frozen=True)
class TextFigure(Expression):
    """A text's length in characters, or the number that it spells."""

    op: Literal["length", "number"]
    of: Expression

    def evaluate(self, scope: Scope) -> Column:
        if self.op == "number" and (column := scope.value(self.of)).kind == Kind.NUMBER:
            return column
        column = scope.value(self.of).as_text()
        if self.op == "length":
            return figures(self, column.by_word([len(word) for word in column.words]), column, decimals=0)
        read = [read_figure(word) for word in column.words]
        sizes = [one.size / decimal_of(one.unit.size) if one else Decimal("nan") for one in read]
        units = tuple(dict.fromkeys(one.unit for one in read if one)) or column.units
        places = column.by_word([units.index(one.unit) if one else 0 for one in read], 0, int)
        found = figures(self, column.by_word(sizes), column, units=units, unit_of_row=places)
        return found.failing(column.known & ~found.known, f"{self} fails: a cell of {column.name} is not a number")

    def wording(self) -> str:
        return f"{self.of.wording()}의 {'글자 수' if self.op == 'length' else '수치'}"


@dataclass(frozen=True)
class Leading(Expression):
    """The number or the date that a text begins with, by which to rank it. A date is its year, with a fraction."""

    of: Expression
    op: Literal["leading"] = "leading"

    def evaluate(self, scope: Scope) -> Column:
        column = scope.value(self.of).as_text()
        values = leading_values(column.words)
        return figures(self, column.by_word(values.tolist()), column)

    def wording(self) -> str:
        return f"{self.of.wording()}의 첫 수치"
