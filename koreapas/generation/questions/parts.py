"""Questions whose answer is a part of a cell: an item of a list, an end of a range, a year, a remark in brackets."""

import re
from collections.abc import Sequence

from koreapas.datasets.example import Example
from koreapas.generation.questions.subject import Subject
from koreapas.generation.questions.wording import Wording
from koreapas.tables.table import Table

MAX_CELL_LENGTH = 80
PER_TABLE = 4  # in one pass over the tables

_ITEM = re.compile(r"[^,·\s](?:[^,·]*[^,·\s])?")
# Each group is named for its templates.
_SHAPES = [
    re.compile(r"(?P<start>\d{4}[^~]*?) ?~ ?(?P<finish>\d[^~()]*[^~() ])"),
    re.compile(r"(?P<outside>[^()]*[^() ]) ?\((?P<inside>[^()]+)\)"),
    re.compile(r"(?P<year>\d{4}년) (?P<month>\d\d?월) \d\d?일"),
]


def cell_parts(text: str) -> dict[str, tuple[int, int]]:
    """By the name of the templates that ask for them."""
    for shape in _SHAPES if len(text) <= MAX_CELL_LENGTH else ():
        if found := shape.fullmatch(text):
            return {name: found.span(name) for name in found.groupdict()}
    items = [item.span() for item in _ITEM.finditer(text)]
    if len(items) < 2 or len(text) > MAX_CELL_LENGTH or re.search(r"\d[,·]\d|[()]", text):
        return {}
    return {"first": items[0], "second": items[1], "last": items[-1]}


def generate_parts(table: Table, count: int, wording: Wording, name: str) -> list[Example]:
    """Up to `count`, each on another cell."""
    if not count or not table.rows or len(table.header) < 2:
        return []
    subject = Subject(table, wording)
    columns = [column for column in subject.plain if column not in subject.naming]
    cells = [(row, column) for row, line in enumerate(table.rows) for column in columns if cell_parts(line[column])]
    examples: list[Example] = []
    for row, column in wording.rng.sample(cells, len(cells)):
        if len(examples) < count and (key := subject.name(row)):
            text = table.rows[row][column]
            kind, part = wording.rng.choice(sorted(cell_parts(text).items()))
            question = f"{key}의 {wording.phrase('parts', kind, word=subject.word(column))}"
            examples.append(
                Example(f"{name}-{len(examples)}", question, table, text[slice(*part)], cell=(row, column), part=part)
            )
    return examples


def part_examples(tables: Sequence[Table], count: int, wording: Wording, name: str) -> list[Example]:
    """Up to `count`, spread over the tables that have such cells."""
    examples: list[Example] = []
    while tables and len(examples) < count:
        made = [
            generate_parts(table, PER_TABLE, wording, f"{name}{len(examples)}-{n}") for n, table in enumerate(tables)
        ]
        tables = [table for table, some in zip(tables, made) if some]
        examples += [example for some in wording.rng.sample(made, len(made)) for example in some]
    return examples[:count]
