"""From what was decoded on each table to the one Answer."""

from collections.abc import Mapping
from dataclasses import replace

from koreapas.answers.answer import Alternative, Answer
from koreapas.answers.cells import Cell
from koreapas.answers.places import place_of
from koreapas.systems.answering.decoding import Decoded
from koreapas.tables.stated_units import unit_of

ALTERNATIVES = 3


def best_answer(
    question: str, decoded: Mapping[int, Decoded], relevance: Mapping[int, float], threshold: float | None
) -> Answer:
    """Both mappings are by the table's number. With no `threshold` it never declines."""
    found = [
        (number, replace(choice, confidence=choice.confidence * relevance[number]))
        for number in decoded
        for choice in decoded[number].choices(1 + ALTERNATIVES)
    ]
    found.sort(key=lambda one: -one[1].confidence)
    number, best = found[0]
    table, heat_map = decoded[number].table, decoded[number].heat_map(best)
    alternatives = [
        Alternative(
            Cell(place, choice.row, choice.column, choice.text),
            choice.confidence,
            place_of(decoded[place].table, choice.row, choice.column),
            choice.formula,
        )
        for place, choice in found[: 1 + ALTERNATIVES]
    ]
    if threshold is not None and (best.confidence < threshold or decoded[number].reading.is_empty):
        return Answer(
            question,
            None,
            [],
            best.confidence,
            reason=decoded[number].reading.missing or "unsure",
            alternatives=alternatives[:ALTERNATIVES],
            heat_map=replace(heat_map, marked=None, operands=frozenset()),
        )
    result = best.result
    return Answer(
        question,
        result.text if result else best.text,
        [Cell(number, row, column, table.rows[row][column] if result else best.text) for row, column in best.cells],
        best.confidence,
        best.operation,
        unit=result.unit if result else unit_of(table, best.row, best.column),
        place=alternatives[0].place if best.cells else None,
        alternatives=alternatives[1:],
        heat_map=heat_map,
        formula=best.formula,
        items=list(best.items),
    )
