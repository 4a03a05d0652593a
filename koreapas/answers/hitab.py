"""HiTab's measure: an answer is a list, in order, of texts in lower case and of numbers within 1e-5."""

from collections.abc import Sequence

from koreapas.answers.denotations import normalise
from koreapas.query.result import Result
from koreapas.tables.column import Kind
from koreapas.values.truth import NO, YES

TOLERANCE = 1e-5

Value = str | float

_IN_PERCENT = ("SHARE", "GROWTH", "COMPOUND_GROWTH")


def unrounded(result: Result) -> tuple[Value, ...]:
    """Its items; but a figure that was worked out is whole, and a share is a fraction."""
    column, *others = result.table.columns
    if others or column.kind != Kind.NUMBER or column.texts is not None:
        return tuple(result.items)
    return tuple((column.values[column.known] / (100 if result.query.operation in _IN_PERCENT else 1)).tolist())


def _plain(value: Value) -> Value:
    if not isinstance(value, str):
        return value
    text = {YES: "yes", NO: "no"}.get(value, value).strip().lower()
    try:
        return float(text.removeprefix("(").rstrip("%)").replace(",", ""))
    except ValueError:
        return normalise(text)


def same_list(values: Sequence[Value], targets: Sequence[Value]) -> bool:
    def same(one: Value, other: Value) -> bool:
        return one == other if isinstance(one, str) or isinstance(other, str) else abs(one - other) < TOLERANCE

    return len(values) == len(targets) and all(map(same, map(_plain, values), map(_plain, targets)))
