"""How a table has been typed, for someone who will write a query on it."""

from typing import Any

import numpy as np

from koreapas.tables.table import Table
from koreapas.tables.typed import typed

NAMED_ROWS = 5


def describe(table: Table) -> dict[str, Any]:
    found = typed(table)
    columns = [{"name": one.name, "kind": str(one.kind), "unit": one.unit.name or None} for one in found.columns]
    warnings = [*(table.source.warnings if table.source else ())]
    warnings += [
        f"{one.faults[one.faulty][0]}" + (f" (and {count - 1:,} more in that column)" if count > 1 else "")
        for one in found.columns
        if one.faults is not None and (count := int(one.faulty.sum()))
    ]
    if found.outline and len(rows := np.flatnonzero(found.outline.is_guess & (found.hidden != 0))):
        names = ", ".join(
            dict.fromkeys(name or "a row with no name" for name in found.outline.names[rows[:NAMED_ROWS]])
        )
        more = " and others" * (len(rows) > NAMED_ROWS)
        warnings.append(f"{names}{more} seem to hold or to be part of other rows, and count only when they are named")
    return {"columns": columns, "warnings": warnings}
