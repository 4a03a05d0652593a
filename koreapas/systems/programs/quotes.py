"""The cells that a question quotes, in whole or in part, and all the rows that have them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from koreapas.encoding.indexed_table import IndexedTable
from koreapas.language.search import search
from koreapas.systems.programs.question import Question, Span, stems

MAX_QUOTES = 8
SCANNED_ROWS = 1000  # of a longer table, those that a quick search finds


@dataclass(frozen=True)
class Quote:
    column: int
    span: Span
    text: str
    share: float  # of the cell that it covers best
    whole: np.ndarray  # (rows,) the cell says just this
    within: np.ndarray  # (rows,) the cell says this, and perhaps more
    strength: float


def find_quotes(question: Question, indexed: IndexedTable, columns: Sequence[int]) -> list[Quote]:
    """The strongest first."""
    rows = indexed.table.rows
    if len(rows) > SCANNED_ROWS:
        scores = search(question.text, indexed.search_rows).scores()
        rows = [rows[row] for row in np.argsort(-scores, kind="stable")[:SCANNED_ROWS] if scores[row]]
    found = [
        (_strength(question, span, share), column, span, phrase, text, share)
        for column in columns
        for span, phrase, text, share in _longest_runs(
            question, list(dict.fromkeys(row[column] for row in rows)), indexed.values(column).kind == "number"
        )
    ]
    quotes = []
    for strength, column, span, phrase, text, share in sorted(found, key=lambda one: -one[0])[:MAX_QUOTES]:
        texts, codes = indexed.distinct(column)
        spelled = _spell(phrase)
        # Spelling a cell is slow, and most lack even the phrase's last unit.
        cells = [_spell(stems(cell)) if not cell.isascii() or phrase[-1] in cell.lower() else "" for cell in texts]
        whole, within = np.array([(cell == spelled, spelled in cell) for cell in cells])[codes].T
        if within.any():
            quotes.append(Quote(column, span, text, share, whole, within, strength))
    return quotes


def _spell(units: Sequence[str]) -> str:
    return f" {' '.join(units)} "


def _strength(question: Question, span: Span, share: float) -> float:
    length = sum(2 if question.units[at].isascii() else 1 for at in range(*span) if not question.is_function_word[at])
    return (0.3 + 0.7 * share) * max(length, 1)


def _longest_runs(
    question: Question, texts: list[str], is_number: bool
) -> Iterator[tuple[Span, tuple[str, ...], str, float]]:
    best: dict[Span, tuple[tuple[str, ...], str, float]] = {}
    for text in texts:
        units = stems(text) if not is_number or any(map(str.isalpha, text)) else ()  # figures are compared by value
        for span in question.runs(units):
            phrase = question.units[slice(*span)]
            share = len(phrase) / len(units)
            is_name = question.says_something(span) and not (is_number and all(map(str.isdecimal, phrase)))
            if (is_name or (share == 1 and question.stands_alone(span))) and share > best.get(span, (0, 0, 0))[2]:
                best[span] = phrase, text if share == 1 else question.words(span), share
        for short, names in question.lexicon.get("abbreviations", {}).items() if units else ():
            if text in names:
                best |= dict.fromkeys(question.find(f" {short}"), (units, text, 1.0))
    for span, found in best.items():
        if not any(span != other and span.is_within(other) and best[other][2] >= found[2] for other in best):
            yield span, *found
