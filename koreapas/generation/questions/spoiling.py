"""Changing a question that has a query, or its table, so that it must be declined for a known word."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from koreapas.datasets.example import Example
from koreapas.language.sentence import squeezed
from koreapas.language.words import our_words
from koreapas.query.expressions.comparisons import Comparison
from koreapas.query.expressions.references import ColumnName, Constant
from koreapas.tables.table import Table

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?=년)")
_SYLLABLES = "성진화명동산천광영남대현정원평송안덕신봉"  # common in names


def spoiled(example: Example, rng: random.Random) -> Example | None:
    ways: list[Callable[[Example, random.Random], Example | None]] = [_without_column, _with_qualifier] * 2
    ways += [_without_rows, _with_near_miss, _in_another_year]
    return next(filter(None, (way(example, rng) for way in rng.sample(ways, 3))), None)


def _declined(example: Example, word: str, missing: str, table: Table, question: str = "") -> Example | None:
    """Unless the table still has the word, by any of its names."""
    text, words = squeezed(" ".join([table.title, *table.header, *map(" ".join, table.rows)])), our_words()
    bare = squeezed(word)
    if any(name in text for name in (bare, *words.same.get(bare, ()), *words.asks_for.get(bare, ())) if len(name) > 1):
        return None
    blank = Example(f"{example.id}-spoiled", question or example.question, table, "", asked_on=example.asked_on)
    return replace(blank, missing=missing, unread=(word,), varied_from=example.whole_table)


def _mention(question: str, name: str) -> str:
    """The longest run of the name that the question has, if that is two letters or more."""
    found = SequenceMatcher(None, question, name, autojunk=False).find_longest_match()
    mention = question[found.a : found.a + found.size].strip(" ()")
    return mention if len(mention) > 1 and not mention.isdecimal() else ""


def _named_cells(example: Example) -> Iterator[tuple[int, str, str]]:
    """The column, the cell, and the question's words for it."""
    for node in example.query.walk() if example.query else ():
        if isinstance(node, Comparison) and node.op == "=" and isinstance(node.value, Constant):
            name, cell = node.of.wording(), node.value.wording()
            if (
                name in example.table.header
                and not cell[:1].isdecimal()
                and (mention := _mention(example.question, cell))
            ):
                yield example.table.header.index(name), cell, mention


def _without_column(example: Example, rng: random.Random) -> Example | None:
    table, nodes = example.table, example.query.walk() if example.query else ()
    conditions = {table.header[column] for column, _, _ in _named_cells(example)}
    used = sorted({node.column for node in nodes if isinstance(node, ColumnName)} & {*table.header[1:]} - conditions)
    name = rng.choice(used) if used and len(table.header) > 2 else ""
    if not (mention := _mention(example.question, name)):
        return None
    place = table.header.index(name)
    header, *rows = (line[:place] + line[place + 1 :] for line in (table.header, *table.rows))
    return _declined(example, mention, "attribute", Table(header, rows, table.title))


def _without_rows(example: Example, rng: random.Random) -> Example | None:
    if not (named := list(_named_cells(example))):
        return None
    (column, cell, mention), table = rng.choice(named), example.table
    rows = [row for row in table.rows if row[column] != cell]
    return _declined(example, mention, "entity", Table(table.header, rows, table.title)) if len(rows) > 1 else None


def _with_near_miss(example: Example, rng: random.Random) -> Example | None:
    """Another number, or another syllable, in a name."""
    if not (mentions := [mention for _, _, mention in _named_cells(example) if len(mention) > 3]):
        return None
    mention = rng.choice(mentions)
    at = next((at for at, letter in enumerate(mention) if letter.isdecimal()), rng.randrange(len(mention) // 2 + 1))
    if not mention[at].isalnum() or (mention[at].isascii() and mention[at].isalpha()):
        return None
    other = mention[:at] + rng.choice("56789" if mention[at].isdecimal() else _SYLLABLES) + mention[at + 1 :]
    return _declined(example, other, "entity", example.table, example.question.replace(mention, other))


def _in_another_year(example: Example, rng: random.Random) -> Example | None:
    years = _YEAR.findall(example.question)
    if not years or not example.query or any(sign in str(example.query) for sign in "<>"):
        return None
    year = rng.choice(years)
    other = str(int(year) + rng.choice([-12, -7, -5, -3, 2, 3, 5]))
    return _declined(example, other, "entity", example.table, example.question.replace(year, other))


@cache
def _qualifiers() -> list[str]:
    plain = {"word", "noun:qualifier"}
    return sorted(word for word, tags in our_words().tags.items() if "noun:qualifier" in tags and tags <= plain)


def _with_qualifier(example: Example, rng: random.Random) -> Example | None:
    """A condition that the table cannot meet: 야간 이용자 수."""
    nodes = example.query.walk() if example.query else ()
    mentions = {_mention(example.question, node.column) for node in nodes if isinstance(node, ColumnName)} - {""}
    places = [example.question.rfind(" ", 0, example.question.index(one)) + 1 for one in sorted(mentions)]
    at, word = rng.choice(places or [0]), rng.choice(_qualifiers())
    question = f"{example.question[:at]}{word}{rng.choice(['', '', '', '의', '만'])} {example.question[at:]}"
    return _declined(example, word, "attribute", example.table, question)
