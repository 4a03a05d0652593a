"""Turning a question with an answer, generated or real, into one that its table cannot answer."""

import re
from dataclasses import replace

from koreapas.datasets.example import Example
from koreapas.encoding.labels import find_label
from koreapas.generation.questions.wording import Wording
from koreapas.language.cues import CUES, asks_for_an_end
from koreapas.language.matching import measure_overlap
from koreapas.tables.table import Table

QUOTED = 0.7  # the share of a cell or header that a question must hold for it to be named

_NAME = re.compile("[가-힣]{3,4}$")


def withhold(example: Example, wording: Wording) -> Example | None:
    """Takes away the row or the column that the question names, or changes the subject. None if it names neither."""
    table, cell = example.table, find_label(example).cell
    unanswered = replace(example, answer="", cell=None, missing="entity")
    if wording.chance(0.1):
        return replace(unanswered, question=wording.phrase("frames", "off_topic"))
    if cell is None:
        return None
    row, column = cell
    overlap = measure_overlap(example.question, table.header, table.rows, table.heading)
    names_column = overlap.headers[column] >= QUOTED and column > 0 and len(table.header) > 2
    if names_column and table.header.count(table.header[column]) == 1 and wording.chance(0.45):
        header, *rows = (line[:column] + line[column + 1 :] for line in (table.header, *table.rows))
        return replace(unanswered, table=Table(header, rows, table.title), missing="attribute")
    # Without its row, a superlative or a neighbour would only have another answer.
    is_relative = asks_for_an_end(example.question) or any(
        CUES[name].search(example.question) for name in ("next", "previous")
    )
    rows = [line for line, score in zip(table.rows, overlap.rows) if score < QUOTED * overlap.rows[row]]
    if is_relative or overlap.cells[row].max() < QUOTED or len(rows) < 2:
        return None
    # A long table has names that are nearly the one asked for: 광운대 for 해운대.
    key = table.rows[row][overlap.cells[row].argmax()]
    if _NAME.match(key) and key[:3] in example.question and wording.chance(0.5):
        other = chr(ord("가") + 28 * wording.rng.randrange(399)) + key[1:]
        if other != key and (overlap.cells[row] >= QUOTED).sum() == 1:
            rows.insert(min(row, len(rows)), [other if text == key else text for text in table.rows[row]])
    return replace(unanswered, table=Table(table.header, rows, table.title))
