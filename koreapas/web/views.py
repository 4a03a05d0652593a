"""A workspace, as the JSON that the page draws. Everything in it is text, and is shown as text."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher, get_close_matches
from typing import Any

from koreapas.answers.answer import Answer
from koreapas.answers.display import headline, listing
from koreapas.answers.of_result import unread_warnings
from koreapas.answers.wording import cause_of, table_name, whereabouts
from koreapas.exports.formats import can_draw
from koreapas.language.sentence import squeezed
from koreapas.tables.description import describe
from koreapas.tables.table import Table, column_letters
from koreapas.tables.totals.outline import Role
from koreapas.tables.typed import typed
from koreapas.translation.messages import Language, translate
from koreapas.web.workspaces import Turn, Workspace

LISTED_ROWS = 200  # of a result
OFFERED_COLUMNS, OFFERED_CELLS, COMPARED_CELLS = 8, 3, 5000
LONGEST_CELL = 500

Json = dict[str, Any]


def workspace_view(workspace: Workspace, language: Language) -> Json:
    tables = workspace.tables
    return {
        "files": [one.name for one in workspace.uploads],
        "tables": [table_name(tables, place, language) for place in range(len(tables))],
        "warnings": [translate(one, language) for one in unread_warnings(tables)],
        "turns": [turn_view(workspace, number, language) for number in range(len(workspace.turns))],
    }


def table_view(workspace: Workspace, place: int, language: Language) -> Json:
    table = workspace.table(place)
    described = describe(table)
    letters = table.source.columns if table.source else range(len(table.header))
    return {
        "row_count": table.height,
        "columns": [
            {**column, "letter": column_letters(letter), "length": max(map(len, _sample(table, at)), default=0)}
            for at, (column, letter) in enumerate(zip(described["columns"], letters))
        ],
        "header_rows": workspace.header_rows.get(place),
        "warnings": [translate(one, language) for one in described["warnings"]],
    }


def _sample(table: Table, column: int) -> list[str]:
    return [row[column] for row in table.head(100)]


def rows_view(table: Table, start: int, count: int) -> list[Json]:
    """Each with its number in the file, as a cell's address has it."""
    found = typed(table)
    return [
        {
            "number": table.place_in_file(row, 0)[0] + 1,
            "role": Role(found.outline.roles[row]).name.lower() if found.outline and found.hidden[row] else "data",
            "cells": [cell[:LONGEST_CELL] for cell in table.row(row)],
        }
        for row in range(start, min(start + count, table.height))
    ]


def turn_view(workspace: Workspace, number: int, language: Language) -> Json:
    turn = workspace.turn(number)
    answer, is_current, chips = turn.answer, turn.tables is workspace.tables, workspace.chips(turn)
    view = {
        "number": number,
        "key": turn.key,
        "question": answer.question,
        "is_first": turn.is_first,
        "explanation": answer.explanation,
        "warnings": [translate(one, language) for one in answer.warnings],
        "chips": [
            {"is_fixed": not chip.changed, **{name: getattr(chip, name) for name in _CHIP_FIELDS}}
            for chip in (chips.all() if chips else ())
        ],
    }
    if answer.text is None:
        view |= {"refusal": cause_of(answer, language), "unread": [], "readings": []}
        return view | {"unread": _offers(answer), "readings": _readings(turn, language)} if is_current else view
    table = listing(answer)
    return view | {
        "headline": headline(answer),
        "table": table and {**table._replace(rows=table.rows[:LISTED_ROWS])._asdict(), "row_count": len(table.rows)},
        "has_chart": answer.is_worth_a_chart and can_draw(),
        "confidence": None if turn.is_revised or answer.planner else answer.confidence,
        "source": whereabouts(answer, turn.tables, language),
        "marks": _marks(answer) if is_current else [],
    }


_CHIP_FIELDS = ("label", "value", "options", "is_free", "is_removable")


def _marks(answer: Answer) -> list[Json]:
    """For each table, runs of cells: a column, the first row and the last."""
    runs: dict[int, list[list[int]]] = defaultdict(list)
    first = (answer.cells[0].table, answer.cells[0].column) if answer.cells else None
    for cell in sorted(
        answer.cells, key=lambda one: ((one.table, one.column) != first, one.table, one.column, one.row)
    ):
        own = runs[cell.table]
        if own and own[-1][0] == cell.column and own[-1][2] == cell.row - 1:
            own[-1][2] = cell.row
        else:
            own.append([cell.column, cell.row, cell.row])
    return [{"table": place, "runs": own} for place, own in runs.items()]


def _readings(turn: Turn, language: Language) -> list[str]:
    """What each would work out, and never its result."""
    queries = turn.answer.readings
    are_apart = len({query.table for query in queries}) > 1
    names = (f"{table_name(turn.tables, int(query.table or 0), language)}: " * are_apart for query in queries)
    return [name + query.explanation() for name, query in zip(names, queries)]


def _offers(refusal: Answer) -> list[Json]:
    """For each word that was not read, the columns and cells that may be meant."""
    table = refusal.heat_map.table if refusal.heat_map else Table([], [])
    asked = squeezed(refusal.question)
    columns = [name for name in dict.fromkeys(table.header) if name and squeezed(name) not in asked]
    cells = [word for one in typed(table).columns for word in one.words[:COMPARED_CELLS]] if table.height else []
    return [
        {
            "word": word,
            "columns": _likest(word, columns)[:OFFERED_COLUMNS],
            "cells": get_close_matches(word, dict.fromkeys(cells), OFFERED_CELLS, cutoff=0.5),
        }
        for word in dict.fromkeys(refusal.unread)
    ]


def _likest(word: str, names: Sequence[str]) -> list[str]:
    return sorted(names, key=lambda name: -SequenceMatcher(None, word, name).ratio())
