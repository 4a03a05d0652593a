"""A reading as chips, each of which can be changed or removed: 구분 = 공립, 학생 수, 합계."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.executor import Executor
from koreapas.query.expressions.aggregates import Count, Statistic, Summary
from koreapas.query.expressions.comparisons import Between, Comparison, OneOf
from koreapas.query.expressions.logic import Connective
from koreapas.query.expressions.references import ColumnName, Constant, Named
from koreapas.query.expressions.texts import TextTest
from koreapas.query.node import Condition, Expression, Node
from koreapas.query.query import Query
from koreapas.query.steps.columns import Summarize, Unpivot
from koreapas.query.steps.rows import Filter, Top
from koreapas.query.steps.tables import Join, Stack
from koreapas.tables.column import Column, Kind

MAX_OPTIONS, MAX_TOP = 300, 1000
_STATISTICS: dict[str, Statistic] = {
    "합계": "sum",
    "평균": "mean",
    "중앙값": "median",
    "최댓값": "max",
    "최솟값": "min",
}
_ORDERS = {"큰 순": "desc", "작은 순": "asc"}
_SIGNS = {"!=": "≠", "<=": "≤", ">=": "≥", "contains": "포함", "starts": "시작", "ends": "끝"}


class Chip(NamedTuple):
    label: str
    value: str
    node: Node
    changed: Callable[[str], Node] | None = None  # from another value to what takes the node's place
    options: Sequence[str] = ()
    is_free: bool = False  # a value may be typed
    is_removable: bool = False


@dataclass(frozen=True)
class Chips:
    query: Query
    executor: Executor

    def all(self) -> list[Chip]:
        view = [*takewhile(lambda step: isinstance(step, Stack | Unpivot | Join), self.query.steps)]
        columns = {one.name: one for one in self.executor.scope_after(view, self.query.table).table.columns}
        found = [chip for step in self.query.steps[len(view) :] for chip in _chips(step, columns)]
        return [*{(chip.label, chip.node): chip for chip in found}.values()]

    def edited(self, number: int, value: str | None) -> Query:
        """With that chip's value changed; or, with None, without it."""
        chip = dict(enumerate(self.all())).get(number)
        if chip and value is None and chip.is_removable:
            return _without(self.query, chip.node)
        if not chip or not chip.changed or not value or not (chip.is_free or value in chip.options):
            raise KoreapasError("that part of the reading cannot be changed so")
        return _renamed(self.query, _replaced(self.query, {chip.node: chip.changed(value)}))


Columns = dict[str, Column]


def _chips(node: Node, columns: Columns) -> Iterator[Chip]:
    match node:
        case Filter(where):
            for condition in _conjuncts(where):
                yield from (chip._replace(is_removable=True) for chip in _of_condition(condition, columns))
            return
        case Condition() if own := [chip for chip in _of_condition(node, columns) if chip.changed]:
            yield from own
            return
        case ColumnName(name) if name in columns:
            is_number = columns[name].kind == Kind.NUMBER
            alike = [other for other, one in columns.items() if (one.kind == Kind.NUMBER) == is_number]
            yield Chip("column", name, node, ColumnName, alike[:MAX_OPTIONS])
    for child in node.children():
        yield from _chips(child, columns)
    yield from _of_operation(node)


def _of_operation(node: Node) -> Iterator[Chip]:
    match node:
        case Summary(op) if word := next((word for word, own in _STATISTICS.items() if own == op), None):
            yield Chip("statistic", word, node, lambda other: replace(node, op=_STATISTICS[other]), [*_STATISTICS])
        case Count():
            yield Chip("statistic", "개수", node)
        case Top(order=order, count=count):
            word = next(word for word, own in _ORDERS.items() if own == order)
            yield Chip("order", word, node, lambda other: replace(node, order=_ORDERS[other]), [*_ORDERS])  # type: ignore[arg-type]
            yield Chip("how many", str(count), node, lambda other: replace(node, count=_count(other)), is_free=True)


def _count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text[:9]) <= MAX_TOP:
        raise KoreapasError(f"the count must be a whole number from 1 to {MAX_TOP:,}")
    return int(text)


def _of_condition(node: Expression, columns: Columns) -> Iterator[Chip]:
    def typed(label: str, value: str, changed: Callable[[str], Node], of: Expression) -> Chip:
        return Chip(f"{of.wording()} {label}", value, node, changed, _values(columns.get(of.wording())), is_free=True)

    match node:
        case Comparison(sign, of, Constant() as value):
            yield typed(_SIGNS.get(sign, sign), value.wording(), lambda text: Comparison(sign, of, Constant(text)), of)
        case TextTest(op, of, text):
            yield typed(_SIGNS[op], text, lambda other: TextTest(op, of, other), of)
        case OneOf(of, values):
            listed = ", ".join(one.wording() for one in values)
            yield typed(
                "=", listed, lambda text: OneOf(of, tuple(Constant(one.strip()) for one in text.split(", "))), of
            )
        case Between(of, Constant() as low, Constant() as high):
            yield typed("≥", low.wording(), lambda text: Between(of, Constant(text), high), of)
            yield typed("≤", high.wording(), lambda text: Between(of, low, Constant(text)), of)
        case _:
            yield Chip("condition", node.wording(), node)


def _values(column: Column | None) -> list[str]:
    if column is None or column.kind == Kind.NUMBER:
        return []
    rows = np.flatnonzero(column.known)
    firsts = rows[np.unique(column.order[rows], return_index=True)[1][:MAX_OPTIONS]]
    return [*map(column.shown, firsts.tolist())]


def _conjuncts(condition: Expression) -> Sequence[Expression]:
    return condition.of if isinstance(condition, Connective) and condition.op == "and" else [condition]


def _without(query: Query, condition: Node) -> Query:
    steps = []
    for step in query.steps:
        if not isinstance(step, Filter):
            steps.append(step)
        elif kept := tuple(one for one in _conjuncts(step.where) if one != condition):
            steps.append(Filter(Connective("and", kept) if len(kept) > 1 else kept[0]))
    return replace(query, steps=tuple(steps))


def _replaced(value: Any, swaps: dict[Node, Node]) -> Any:
    if isinstance(value, tuple):
        return tuple(_replaced(one, swaps) for one in value)
    if not isinstance(value, Node) or value in swaps:
        return swaps.get(value, value) if isinstance(value, Node) else value
    return replace(value, **{one.name: _replaced(getattr(value, one.name), swaps) for one in fields(value)})


def _renamed(old: Query, new: Query) -> Query:
    """Later steps call a group's figure by its wording, which has changed with it."""
    made = (
        [one for step in query.steps if isinstance(step, Summarize) for one in (*step.by, *step.values)]
        for query in (old, new)
    )
    swaps: dict[Node, Node] = {
        ColumnName(before.wording()): ColumnName(after.wording())
        for before, after in zip(*made)
        if not isinstance(before, Named | ColumnName)
    }
    return _replaced(new, swaps)
