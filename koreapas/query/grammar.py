"""Every kind of node, and the limits on a query's size."""

from functools import cache
from typing import Any, get_args, get_type_hints

from koreapas.query.expressions import aggregates, arithmetic, comparisons, dates, logic, nesting, texts, windows
from koreapas.query.expressions.references import Subquery
from koreapas.query.node import Node
from koreapas.query.steps import columns, rows, tables

_type_hints = cache(get_type_hints)

VERSION_KEY, VERSION = "koreapas_query", 1

MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 32
MAX_OPERATIONS = 200  # steps and expressions, without the columns' names and the constants
MAX_LIST = 1000
MAX_COUNT = 1_000_000  # a count of rows, a place or a number of periods
MAX_NUMBER = 1e100

NODES: tuple[type[Node], ...] = (
    rows.Filter, columns.Derive, columns.Summarize, rows.Sort, rows.Top, rows.Ends, columns.Select, rows.Distinct,
    columns.Mode, columns.Unpivot, tables.Stack, tables.Join,
    comparisons.Comparison, comparisons.Between, comparisons.OneOf, texts.TextTest, texts.Covers, logic.Missing,
    logic.Connective, logic.Not, logic.Choice, nesting.Under, nesting.Level,
    arithmetic.Arithmetic, arithmetic.Change, arithmetic.CompoundGrowth, arithmetic.Share, arithmetic.Absolute,
    arithmetic.Rounding, arithmetic.Conversion, arithmetic.Bin, texts.Word, texts.Letters, texts.TextFigure,
    texts.Leading,
    dates.DatePart, dates.Within, dates.MadeDate, dates.Shift, dates.Elapsed,
    aggregates.Summary, aggregates.Count, aggregates.Quantile, aggregates.Correlation, aggregates.Only,
    aggregates.Across, windows.Rank, windows.RowNumber, windows.Previous, windows.RunningSum, Subquery,
)  # fmt: skip


def field_types(node: type) -> dict[str, Any]:
    return _type_hints(node, include_extras=True)


def ops_of(node: type[Node]) -> tuple[str, ...]:
    return get_args(field_types(node)["op"])


def nodes_by_op(family: type[Node]) -> dict[str, type[Node]]:
    return {op: node for node in NODES if issubclass(node, family) for op in ops_of(node)}
