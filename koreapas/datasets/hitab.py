"""HiTab, as published: questions in *_samples.jsonl, and tables with their header trees in tables/raw/.

A table becomes a row for each figure, under the levels of its row's name and of its column's:

                2011   2016          characteristic  subgroup  column  value
    age group                   ->   age group       young     2011     12.5
      young     12.5   14.0          age group       young     2016     14.0
"""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from koreapas.datasets.example import Example
from koreapas.errors import KoreapasError, first_line
from koreapas.files import read_json, read_text
from koreapas.tables.table import Table

TRAIN_FILE, DEV_FILE, TABLES = "train_samples.jsonl", "dev_samples.jsonl", "tables/raw"
NO_NAME = "total"

Tree = dict[str, Any]


def read_hitab(path: str | Path) -> list[Example]:
    path = Path(path).expanduser()
    lines = read_text(path).splitlines()
    if not (path.parent / TABLES).is_dir():
        raise KoreapasError(f"there is no {TABLES} beside {path}; keep the unpacked archive together")

    @cache
    def table(name: str) -> Table:
        return long_table(read_json(path.parent / TABLES / f"{name}.json"))

    try:
        return [
            Example(
                one["id"],
                one["question"],
                table(one["table_id"]),
                "|".join(map(str, one["answer"])),
                level="+".join(one["aggregation"]),
                ordered_targets=tuple(one["answer"]),
            )
            for one in map(json.loads, filter(None, lines))
        ]
    except (ValueError, KeyError, TypeError, IndexError) as error:
        raise KoreapasError(f"{path} is not in HiTab's format ({first_line(error)})") from error


def long_table(raw: dict[str, Any]) -> Table:
    texts = raw["texts"]
    top, left = raw["top_header_rows_num"] - 1, raw["left_header_columns_num"]
    columns = {at: path for at, path in _paths(raw["top_root"], texts, "column_index") if at >= left}
    rows = dict(_paths(raw["left_root"], texts, "row_index"))
    cells = [
        (rows[row], columns[at], texts[row][at]) for row in rows for at in columns if row >= top and texts[row][at]
    ]
    cells = [cell for cell in cells if cell[2] not in cell[0]]  # a heading that spans the table
    depths = [max((len(cell[side]) for cell in cells), default=1) for side in (0, 1)]
    corner = next((line[0] for line in texts[: max(top, 1)] if line[0]), "row")
    header = [*["group"] * (depths[0] - 1), corner, *["heading"] * (depths[1] - 1), "column", "value"]
    body = [[*_filled(row, depths[0]), *_filled(column, depths[1]), value] for row, column, value in cells]
    return Table(header, body or [[""]], raw["title"])


def _paths(
    node: Tree, texts: list[list[str]], axis: str, above: tuple[str, ...] = ()
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each row or column, and its names from the top. A child on its parent's line comes later, and so replaces it."""
    for child in node["children"]:
        name = texts[child["row_index"]][child["column_index"]]
        path = (*above, name) if name else above
        yield child[axis], path
        yield from _paths(child, texts, axis, path)


def _filled(path: tuple[str, ...], depth: int) -> list[str]:
    """Its own name is last, so that names which are compared stand in one column."""
    return [*path[:-1], *[""] * (depth - max(len(path), 1)), *(path[-1:] or [NO_NAME])]
