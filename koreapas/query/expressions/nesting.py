"""Rows within rows: a province's cities, or the accounts under 유동자산."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.measures import derived
from koreapas.query.node import Condition, Expression
from koreapas.query.scope import Scope
from koreapas.tables.column import Column, Kind
from koreapas.tables.totals.outline import Outline, Role
from koreapas.tables.word_order import text_key


def _nesting(scope: Scope, column: Column) -> tuple[Outline, np.ndarray, np.ndarray]:
    """The outline, each source row's parent in that column, and the source rows that are left."""
    scope.require_rows()
    outline, place = scope.table.outline, column.reveals.bit_length() - 1
    if outline is None or scope.table.source_rows is None or column.reveals <= 0 or place not in outline.parents:
        raise KoreapasError(f"no row of {column.name} is within another")
    return outline, outline.parents[place], scope.table.source_rows


@dataclass(frozen=True)
class Under(Condition):
    """The row is directly within the one that has the name `value` in the column `of`."""

    of: Expression
    value: str
    op: Literal["under"] = "under"

    def evaluate(self, scope: Scope) -> Column:
        column = scope.value(self.of)
        outline, parents, rows = _nesting(scope, column)
        source, wanted = outline.labels[column.reveals.bit_length() - 1], text_key(self.value)
        holders = [row for row in np.unique(parents[parents >= 0]).tolist() if text_key(source[row]) == wanted]
        if not holders:
            raise KoreapasError(f"no row of {column.name} is within {self.value}")
        holds = np.isin(parents[rows], holders) & (outline.roles[rows] != Role.NOTE)
        return derived(self, Kind.YES_NO, holds * 1.0, column)

    def names(self, scope: Scope) -> np.ndarray | int:
        return scope.value(self.of).naming(scope.value(self).values == 1)

    def stem(self) -> str:
        return f"{self.value} 바로 아래에 있"


@dataclass(frozen=True)
class Level(Condition):
    """The row is at that depth in the column `of`. 1 is the outermost but for the grand total."""

    of: Expression
    depth: int
    op: Literal["level"] = "level"

    def evaluate(self, scope: Scope) -> Column:
        column = scope.value(self.of)
        outline, parents, rows = _nesting(scope, column)
        depths, outer = np.ones(len(rows), dtype=int), parents[rows]
        while (outer >= 0).any():
            depths += (outer >= 0) & (outline.roles[outer] != Role.TOTAL)
            outer = np.where(outer >= 0, parents[outer], -1)
        is_total = (outline.roles[rows] == Role.TOTAL) & (outline.hidden[rows] & column.reveals > 0)
        holds = (depths == self.depth) & ~is_total & (outline.roles[rows] != Role.NOTE)
        return derived(self, Kind.YES_NO, holds * 1.0, column)

    def names(self, scope: Scope) -> np.ndarray | int:
        return scope.value(self.of).naming(scope.value(self).values == 1)

    def stem(self) -> str:
        return f"{self.of.wording()}의 {self.depth}단계 항목이"
