"""Questions from templates, each with exactly one true answer."""

import random
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from koreapas.datasets.example import Example
from koreapas.synthesis.particles import with_particle
from koreapas.tables.table import Table
from koreapas.values.column import MISSING, read_column

# A question and its answer's row and column.
_Question = tuple[str, int, int]

EXTREME_SHARE = 0.25


class _Word(str):
    def __format__(self, particle: str) -> str:
        return with_particle(str(self), particle) if particle else str(self)


@cache
def _templates() -> dict[str, Any]:
    return tomllib.loads((files("koreapas.synthesis") / "data/templates.toml").read_text(encoding="utf-8"))


def generate_questions(table: Table, count: int, rng: random.Random, name: str) -> list[Example]:
    """Up to `count` questions. Each has the rows in an order of its own, so that their places teach nothing."""
    extremes, lookups = list(_extremes(table, rng)), list(_lookups(table, rng))
    chosen = rng.sample(extremes, min(len(extremes), int(count * EXTREME_SHARE)))
    chosen += rng.sample(lookups, min(len(lookups), count - len(chosen)))
    examples = []
    for number, (question, row, column) in enumerate(chosen):
        order = rng.sample(range(len(table.rows)), len(table.rows))
        shuffled = Table(table.header, [table.rows[index] for index in order], table.title)
        examples.append(
            Example(f"{name}-{number}", question, shuffled, table.rows[row][column], cell=(order.index(row), column))
        )
    return examples


def _fill(kind: str, rng: random.Random, **words: str) -> str:
    return rng.choice(_templates()[kind]).format(**{name: _Word(word) for name, word in words.items()})


def _lookups(table: Table, rng: random.Random) -> Iterator[_Question]:
    for key_column, key_header in enumerate(table.header):
        keys = table.column(key_column)
        if key_column > 0 and read_column(keys).kind == "number":
            continue  # people seldom pick a row by one of its measurements
        counts = Counter(keys)
        for row, key in enumerate(keys):
            for column, header in enumerate(table.header):
                if counts[key] == 1 and column != key_column and not {key, table.rows[row][column]} & MISSING:
                    yield (
                        _fill("lookup", rng, key=key, key_header=key_header, header=header, title=table.title),
                        row,
                        column,
                    )


def _extremes(table: Table, rng: random.Random) -> Iterator[_Question]:
    columns = [read_column(table.column(column)) for column in range(len(table.header))]
    for order_header, values in zip(table.header, columns):
        for end, ranks in (("lowest", values.ranks), ("highest", values.inverse_ranks)):
            rows = np.flatnonzero(ranks == 1).tolist()
            for column, header in enumerate(table.header):
                if len(rows) == 1 and columns[column].kind == "text" and table.rows[rows[0]][column] not in MISSING:
                    direction = rng.choice(_templates()["directions"][values.kind][end])
                    words = {"order_header": order_header, "direction": direction, "header": header}
                    yield _fill("extreme", rng, title=table.title, **words), rows[0], column
