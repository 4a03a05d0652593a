"""KOSIS's sheet 메타정보, which describes the other sheets and is no table itself."""

import re
from collections.abc import Iterable
from dataclasses import replace

from koreapas.tables.readers.grid import Grid

SHEET = "메타정보"

_ITEM_UNIT = re.compile(r"단위 ?: ?(.+)")


def is_metadata(grid: Grid) -> bool:
    return grid.sheet == SHEET and any(row and "통계표" in row[0] for row in grid.rows)


def described_by(metadata: Grid, grids: Iterable[Grid]) -> list[Grid]:
    facts = {row[0].lstrip("○ "): row[1] for row in metadata.rows if len(row) > 1 and row[1]}
    title = " ".join(filter(None, [facts.get("통계표명"), f"(단위: {facts['단위']})" if "단위" in facts else ""]))
    units = {
        key.rpartition(">")[2].strip(): found[1]
        for key, text in facts.items()
        if key.startswith("항목 >") and (found := _ITEM_UNIT.fullmatch(text))
    }
    return [replace(grid, title=title, units=units) for grid in grids]
