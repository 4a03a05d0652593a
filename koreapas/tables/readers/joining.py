"""Tables of one document that are really one: a ledger cut into pages, or a card for each item."""

from collections.abc import Sequence
from dataclasses import replace

from koreapas.tables.table import Table


def joined(tables: Sequence[Table]) -> list[Table]:
    found: list[Table] = []
    forms: dict[tuple[str, ...], Table] = {}
    for table in tables:
        whole = found[-1] if found and _goes_on(found[-1], table) else table
        if table.source and table.source.is_form:
            whole = forms.setdefault(tuple(table.header), table)
        if whole is table:
            found.append(table)
        else:
            _extend(whole, table)
    return found


def _goes_on(before: Table, table: Table) -> bool:
    """It has the same header, and its serial numbers go on from the last."""
    last, first = before.rows[-1][0], table.rows[0][0]
    is_next = last.isdecimal() and first.isdecimal() and len(last) < 10 and first.lstrip("0") == str(int(last) + 1)
    return (
        before.header == table.header
        and is_next
        and before.rows[0][0].lstrip("0") == "1"
        and not any(map(_has_merged_rows, (before, table)))
    )


def _has_merged_rows(table: Table) -> bool:
    """They are known by their addresses, which two tables share."""
    merged = table.source.merged if table.source else {}
    return bool(
        table.source and any(row in table.source.rows and start != row for (row, _), (start, _) in merged.items())
    )


def _extend(whole: Table, more: Table) -> None:
    """Each cell keeps its address within its own table."""
    assert whole.source and more.source
    moved = {(len(whole.rows) + row, at): place for (row, at), place in more.source.moved.items()}
    rows, warnings = [*whole.source.rows, *more.source.rows], [*whole.source.warnings, *more.source.warnings]
    if whole.source.is_form and whole.title != more.title:
        whole.title, whole.source = "", replace(whole.source, context="")
    whole.source = replace(whole.source, rows=rows, moved={**whole.source.moved, **moved}, warnings=warnings)
    whole.rows += more.rows
