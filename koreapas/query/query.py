"""A whole query, and its JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from koreapas.particles import with_particle
from koreapas.query import codec
from koreapas.query.expressions.references import ColumnName, Named
from koreapas.query.grammar import VERSION, VERSION_KEY
from koreapas.query.node import Expression, Node, QueryError, Step, op_of
from koreapas.query.schema import schema_of
from koreapas.query.scope import NAMED_TOTALS
from koreapas.query.steps.columns import Derive, Select, Summarize
from koreapas.tables.combining.shelf import TableName

_OPERATIONS = {
    "mean": "AVERAGE", "+": "SUM", "-": "DIFFERENCE", "gap": "DIFFERENCE", "change": "DIFFERENCE", "*": "PRODUCT",
    "/": "RATIO", "only": "NONE", "count_distinct": "COUNT", "count_missing": "COUNT", "count_duplicates": "COUNT",
}  # fmt: skip


@dataclass(frozen=True)
class Query(Node):
    """Steps, each of which takes a table and gives one. The last one's cells are the answer.

    `table` is a number from 0, or the name of a sheet, title or file; it is needed only where there are several.
    Totals and subtotals are left out unless a condition names them.
    """

    steps: tuple[Step, ...]
    table: TableName = None

    @classmethod
    def from_json(cls, text: str) -> "Query":
        return cls.from_dict(codec.parse(text))

    @classmethod
    def from_dict(cls, given: dict[str, Any]) -> "Query":
        if not isinstance(given, dict):
            raise QueryError('a query is a JSON object with "steps"')
        if (version := given.get(VERSION_KEY, VERSION)) != VERSION:
            raise QueryError(f"the query has version {version!r}, and this release reads {VERSION}; upgrade koreapas")
        return codec.Decoder().node(cls, {key: one for key, one in given.items() if key != VERSION_KEY}, "", 0)

    def to_dict(self) -> dict[str, Any]:
        return {VERSION_KEY: VERSION, **codec.encode_fields(self)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    @classmethod
    def json_schema(cls) -> dict[str, Any]:
        return schema_of(cls)

    def __str__(self) -> str:
        return " → ".join(map(str, self.steps))

    def explanation(self, left_out: Sequence[str] = ()) -> str:
        """One Korean sentence. `left_out` names the totals that did not count."""
        *before, last = (step.clause() for step in self.steps[: len(self.steps) - self._ends_in_an_echo])
        parts = [f"{with_particle(clause.subject, '을')} {clause.going_on}" for clause in before]
        if left_out:
            parts.insert(0, f"{', '.join(left_out[:NAMED_TOTALS])}{' 등의' * (len(left_out) > NAMED_TOTALS)} 행은 빼고")
        return ", ".join([*parts, f"{with_particle(last.subject, '을')} {last.ending}."])

    @property
    def _ends_in_an_echo(self) -> bool:
        """Its last step only selects all that the one before it has worked out."""
        match self.steps[-2:]:
            case (Summarize(values, by), Select(columns)):
                return columns == tuple(ColumnName(_name(one)) for one in (*by, *values))
        return False

    @property
    def operation(self) -> str:
        """What gives the last column's values, such as SUM or GROWTH; NONE if they are the table's own cells."""
        wanted: str | None = None  # a column's name, or None for the last
        for step in self.steps[::-1]:
            if not isinstance(step, Derive | Select | Summarize):
                continue
            made = step.values if isinstance(step, Summarize) else step.columns
            found = next((one for one in made[::-1] if wanted in (None, _name(one))), None)
            while isinstance(found, Named) or op_of(found).startswith(("round", "convert", "abs")):
                found = found.of  # type: ignore[union-attr]
            if op := getattr(found, "statistic", op_of(found)):
                return _OPERATIONS.get(op, op.upper() if op[0].isalpha() else "COMPARISON")
            wanted = found.column if isinstance(found, ColumnName) else wanted
        return "NONE"


def _name(expression: Expression) -> str:
    return expression.name if isinstance(expression, Named) else expression.wording()
