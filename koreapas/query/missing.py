"""Whether a query could need the rows of a file that was not read."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.query.expressions.aggregates import Aggregate, Only
from koreapas.query.expressions.logic import Connective
from koreapas.query.expressions.windows import Previous, Rank, RowNumber, RunningSum
from koreapas.query.node import Expression, Step
from koreapas.query.scope import Scope
from koreapas.query.steps.columns import Mode, Summarize
from koreapas.query.steps.rows import Ends, Filter, Top
from koreapas.tables.column import CellFault


@dataclass(frozen=True)
class MissingRows:
    known: Scope  # see Stacked.missing
    rows: np.ndarray  # those that the steps so far could have kept

    def after(self, step: Step) -> "MissingRows":
        """Refuses a step whose result depends on all the rows. A list of rows is only incomplete."""
        nodes = list(step.walk())
        wheres = [node.where for node in nodes if isinstance(node, Aggregate) and not isinstance(node, Only)]
        if any(isinstance(node, Top | Ends | Mode | Rank | RowNumber | Previous | RunningSum) for node in nodes):
            wheres.append(None)
        for where in wheres:
            self.refuse(self._where(where))
        if isinstance(step, Summarize):
            return MissingRows(self.known, np.zeros_like(self.rows))
        return MissingRows(self.known, self._where(step.where)) if isinstance(step, Filter) else self

    def refuse(self, rows: np.ndarray) -> None:
        if rows.any():
            cause = self.known.table.columns[-1].shown(int(rows.argmax()))
            raise CellFault(f"{cause}; it may hold some of these rows, so mend it or move it out of the folder")

    def _where(self, condition: Expression | None) -> np.ndarray:
        if isinstance(condition, Connective):
            return reduce(np.logical_and if condition.op == "and" else np.logical_or, map(self._where, condition.of))
        try:
            return self.rows & (self.known.truth(condition).values != 0) if condition else self.rows
        except KoreapasError:  # it is about a column of which nothing is known
            return self.rows
