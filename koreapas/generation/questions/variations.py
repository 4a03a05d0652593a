"""Other tables like a given one, so that a model learns neither its shape nor its places by heart."""

from collections.abc import Sequence

from koreapas.generation.questions.wording import Wording
from koreapas.tables.table import Table

MAX_ROWS, MAX_COLUMNS = 40, 24
KEY_COLUMNS = 4


def _part(table: Table, rows: Sequence[int], columns: Sequence[int]) -> Table:
    header, *body = (
        [line[column] for column in columns] for line in (table.header, *(table.rows[row] for row in rows))
    )
    return Table(header, body, table.title)


def excerpt(table: Table, wording: Wording) -> Table:
    """Of a large table, a run of its rows and of its columns, since every question carries its table."""
    height, width = len(table.rows), len(table.header)
    top = wording.rng.randrange(max(1, height - MAX_ROWS + 1))
    left = wording.rng.randrange(max(1, width - MAX_COLUMNS + 1))
    columns = [*range(min(KEY_COLUMNS, width)), *range(KEY_COLUMNS + left, min(width, left + MAX_COLUMNS))]
    return _part(table, range(top, min(height, top + MAX_ROWS)), columns)


def vary(table: Table, wording: Wording) -> Table:
    """Some of its rows, in their order, and most of its columns; at times with an empty one, as real tables have."""
    table = excerpt(table, wording)
    rng, height, width = wording.rng, len(table.rows), len(table.header)
    rows = sorted(rng.sample(range(height), rng.randint(min(height, max(3, height * 2 // 3)), height)))
    columns = [column for column in range(width) if column < 2 or width <= 3 or wording.chance(0.85)]
    if len(columns) > 3 and wording.chance(0.3):
        columns.insert(rng.randrange(2, len(columns)), columns.pop())
    varied = _part(table, rows, columns)
    if wording.chance(0.25) and not {"비고", "사진"} & set(varied.header):
        place, name = rng.choice([(len(columns), "비고"), (len(columns), "비고"), (1, "사진")])
        varied.header.insert(place, name)
        for line in varied.rows:
            line.insert(place, "")
    return varied
