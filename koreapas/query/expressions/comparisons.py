"""One value against another."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.particles import fill_template
from koreapas.query.expressions.logic import Connective
from koreapas.query.expressions.references import Constant, Subquery, alike
from koreapas.query.measures import aligned, derived
from koreapas.query.node import Condition, Expression, Operand, listed, printed
from koreapas.query.scope import Scope
from koreapas.query.time_order import compare_times
from koreapas.tables.column import Column, Kind, significant
from koreapas.tables.word_order import natural_order, text_key

Sign = Literal["=", "!=", "<", "<=", ">", ">="]

_TESTS = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_STEMS = {
    "=": "{b}이", "!=": "{b:이} 아니", "<": "{b} 미만이", "<=": "{b} 이하이", ">": "{b} 초과이", ">=": "{b} 이상이",
}  # fmt: skip


@dataclass(frozen=True)
class Comparison(Condition):
    """`of` against `value`. A date equals a period that it falls in, and is less than one that it comes before."""

    op: Sign
    of: Expression
    value: Operand

    def evaluate(self, scope: Scope) -> Column:
        left, right = self._operands(scope)
        if left.kind.is_time and right.kind.is_time:
            holds, unsure = compare_times(scope, self.op, left, right, isinstance(self.value, Constant))
        else:
            holds, unsure = _TESTS[self.op](*self._keys(left, right)), np.zeros(len(left), dtype=bool)
        if not scope.groups and self.op != "=":
            for column in (left, right):
                scope.skip_blanks(column, scope.table.is_member)
        is_full = left.is_full and right.is_full
        values = holds.astype(float) if is_full else np.where(left.known & right.known, holds, np.nan)
        column = derived(self, Kind.YES_NO, values, left, right)
        if not unsure.any():
            return column
        cause = f"{self} fails: {left.name} has a longer period than {right.name}, which lies partly on each side"
        return column.failing(unsure, cause)

    def _operands(self, scope: Scope) -> tuple[Column, Column]:
        left, is_equality = scope.value(self.of), self.op in ("=", "!=")
        if is_equality and left.faults is not None and left.faulty.any() and self._quotes_a_cell(left):
            return (left := left.as_text()), Constant(self.value.wording()).like(left)
        try:
            if isinstance(self.value, Constant):
                right = self.value.like(left, is_once=True)
            else:
                left, right = alike(scope, self.of, self.value)
        except KoreapasError:  # 합계 among years, or 미정 among prices
            if not (is_equality and self._quotes_a_cell(left)):
                raise
            return (left := left.as_text()), Constant(self.value.wording()).like(left)
        if left.kind == right.kind == Kind.NUMBER:
            right = aligned(right, left)
            return left, right if right.faults is None else right.take(np.arange(len(left)) % max(1, len(right)))
        if left.kind == right.kind == Kind.YES_NO or (left.kind.is_time and right.kind.is_time):
            return left, right
        if is_equality and (left.kind.is_words or right.kind.is_words):
            return left.as_text(), right.as_text()
        if left.kind == Kind.CODE and right.kind.is_words:
            return left, right
        raise KoreapasError(f"{left.name} ({left.kind}) cannot be set against {right.name} ({right.kind}) in this way")

    def _quotes_a_cell(self, column: Column) -> bool:
        """As it is written, so that the cells beside it need not be readable. A plain number quotes none."""
        if not isinstance(self.value, Constant) or column.texts is None or not isinstance(self.value.constant, str):
            return False
        return not self.value.constant.isdecimal() and text_key(self.value.constant) in column.as_text().places

    def _keys(self, left: Column, right: Column) -> tuple[np.ndarray, np.ndarray]:
        if left.kind.is_words and self.op in ("=", "!="):
            return left.values, right.by_word([left.places.get(key, -1) for key in right.places])
        if left.kind.is_words:
            ranks = {key: rank for rank, key in enumerate(sorted({*left.places, *right.places}, key=natural_order))}
            return left.by_word([*map(ranks.get, left.places)]), right.by_word([*map(ranks.get, right.places)])
        if left.kind == Kind.NUMBER and None in (left.decimals, right.decimals):
            return significant(left.values), significant(right.values)
        return left.values, right.values

    def names(self, scope: Scope) -> np.ndarray | int:
        if self.op != "=" or not isinstance(self.value, Constant | Subquery):
            return 0
        column, holds = scope.value(self.of), scope.value(self).values == 1
        if isinstance(self.value, Constant) and not holds.any():
            scope.warn(f"no row has {self.value.wording()} in {column.name}")
        if not scope.table.has_hidden:
            return 0
        if column.kind.is_time and (pair := self._operands(scope))[1].kind.is_time:
            holds &= column.grains == pair[1].grains  # 2019 does not name the total of its first quarter
        return column.naming(holds)

    def stem(self) -> str:
        return fill_template("{a:이} " + _STEMS[self.op], a=self.of.wording(), b=self.value.wording())

    def __str__(self) -> str:
        return f"{self.of} {self.op} {self.value}"


@dataclass(frozen=True)
class Between(Condition):
    """From `low` to `high`, with both. Of periods: from the start of one to the end of the other."""

    of: Expression
    low: Operand
    high: Operand
    op: Literal["between"] = "between"

    def evaluate(self, scope: Scope) -> Column:
        bounds = Comparison(">=", self.of, self.low), Comparison("<=", self.of, self.high)
        low, high = (alike(scope, self.of, bound)[1] for bound in (self.low, self.high))
        is_backwards = not low.kind.is_words and bool((low.values > high.values).all()) and bool(len(low))
        # 11월 to 2월, and 22 to 6 o'clock, go round.
        is_circular = low.is_yearless or getattr(self.of, "part", "") in ("hour", "time")
        if is_backwards and not is_circular and not (low.kind.is_time and (low.values < high.ends).all()):
            raise KoreapasError(f"{self.low} is above {self.high}")
        return scope.value(Connective("or" if is_backwards and is_circular else "and", bounds)).called(self.wording())

    def stem(self) -> str:
        parts = {"a": self.of.wording(), "low": self.low.wording(), "high": self.high.wording()}
        return fill_template("{a:이} {low}부터 {high}까지이", **parts)

    def __str__(self) -> str:
        return f"{self.low} <= {self.of} <= {self.high}"


@dataclass(frozen=True)
class OneOf(Condition):
    """Equal to one of `values`. A query among them may give many."""

    of: Expression
    values: tuple[Operand, ...]
    op: Literal["in"] = "in"

    def _tests(self, scope: Scope) -> list[tuple[Column, np.ndarray | int]]:
        tests: list[tuple[Column, np.ndarray | int]] = []
        for value in self.values:
            if isinstance(value, Subquery):
                found = self._among(scope.value(self.of), value.all_values(scope))
                tests.append((found, scope.value(self.of).naming(found.values == 1)))
            else:
                tests.append((scope.value(one := Comparison("=", self.of, value)), one.names(scope)))
        return tests

    def _among(self, column: Column, many: Column) -> Column:
        if column.kind.is_words or many.kind.is_words:
            column, keys = column.as_text(), many.as_text()
            present = [*keys.places]
            wanted = [column.places.get(present[int(place)], -1) for place in np.unique(keys.values[keys.known])]
            holds = np.isin(column.values, wanted)
        elif column.kind == many.kind and column.unit.size == many.unit.size:
            holds = np.isin(column.order, many.order)
        else:
            raise KoreapasError(f"{column.name} and {many.name} are not of the same kind and unit")
        return derived(self, Kind.YES_NO, np.where(column.known, holds, np.nan), column)

    def evaluate(self, scope: Scope) -> Column:
        return Connective.joined(self, [column for column, _ in self._tests(scope)], deciding=1)

    def names(self, scope: Scope) -> np.ndarray | int:
        return reduce(operator.or_, (bits for _, bits in self._tests(scope)))

    def stem(self) -> str:
        return fill_template("{a:이} {b} 중 하나이", a=self.of.wording(), b=listed(self.values))

    def __str__(self) -> str:
        return f"{self.of} IN {printed(self.values)}"
