"""Tables and answers in the terminal. Users' text is never taken for markup or control codes."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from rich import box, table
from rich.console import Console
from rich.text import Text

from koreapas.answers.annotation import Annotation, Label
from koreapas.answers.answer import Answer
from koreapas.tables.table import Table

COLUMN_WIDTH = 15  # characters that a column is allowed for, on average
SHOWN_ROWS = 8  # of those that an answer rests on

_REASONS: dict[str | None, str] = {
    "entity": "the table has no row for what is asked about",
    "attribute": "the table has no column for what is asked",
    "units": "those cells hold no numbers, or are in units that do not mix",
    "empty": "no row fits, or its cell is blank",
    "incomplete": "a file that cannot be read may hold some of the rows",
    "ambiguous": "the question fits two readings or two tables, with different answers",
    "unsure": "the model is too unsure",
    "beyond": "this model cannot work that out; leave out --model for the default one",
    "disputed": "the default model reads the question otherwise; leave out --model for its answer",
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _text(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub(" ", text), style)


def _print_grid(console: Console, header: Sequence[str], rows: Sequence[Sequence[Text]]) -> None:
    grid = table.Table(*(table.Column(_text(name), overflow="fold") for name in header), box=box.SIMPLE_HEAD)
    for row in rows:
        grid.add_row(*row)
    console.print(grid)


def show_table(shown: Table, number: int, rows: int) -> None:
    console = Console()
    columns = max(2, console.width // COLUMN_WIDTH)
    size = f"{len(shown.rows):,} rows, {len(shown.header):,} columns"
    size += f", of which the first {columns} are shown" if columns < len(shown.header) else ""
    names = filter(
        None,
        [
            f"Table {number}",
            *([PurePath(shown.source.file).name, shown.source.sheet] if shown.source else []),
            shown.title,
        ],
    )
    console.print(_text(" · ".join(map(str, names)), "bold"), _text(f"({size})", "dim"))
    _print_grid(console, shown.header[:columns], [[_text(cell) for cell in row[:columns]] for row in shown.rows[:rows]])
    for warning in shown.source.warnings if shown.source else ():
        console.print(_text(f"warning: {warning}", "yellow"), soft_wrap=True)


def show_annotation(shown: Table, annotation: Annotation, subject: int) -> None:
    def listed(labels: list[Label]) -> Text:
        return _text(", ".join(f"{label.name} ({label.confidence:.2f})" for label in labels))

    rows = [
        [_text(name or str(c)), listed(annotation.types.get(c, [])), listed(annotation.relations.get((subject, c), []))]
        for c, name in enumerate(shown.header)
    ]
    _print_grid(Console(), [shown.title or "column", "type", f"relation to {shown.header[subject] or subject}"], rows)


def show_lines(question: str, answer: str, details: Sequence[str]) -> None:
    lines = [_text(question, "bold"), _text(f"  {answer}", "bold green"), *(_text(f"  {line}") for line in details)]
    Console().print(*lines, sep="\n", end="\n\n", soft_wrap=True)


def show_answer(answer: Answer) -> None:
    console = Console()
    if answer.question:  # a query that was written by hand has none, and is not in doubt
        console.print(_text(answer.question, "bold"), soft_wrap=True)
    confidence = _text(f"(confidence {answer.confidence:.2f})" if answer.question else "", "dim")
    if answer.text is None:
        cause = (
            f"{', '.join(answer.unread)} is not in the table, or was not understood"
            if answer.unread
            else _REASONS[answer.reason]
        )
        console.print(_text(f"  No answer: {cause}", "yellow"), confidence, soft_wrap=True)
    else:
        console.print(_text(f"  {answer.text} {answer.unit or ''}".rstrip(), "bold green"), confidence, soft_wrap=True)
    for line in filter(None, [answer.explanation, answer.formula]):
        console.print(_text(f"  {line}"), soft_wrap=True)
    for warning in answer.warnings:
        console.print(_text(f"  Note: {warning}", "yellow"), soft_wrap=True)
    if answer.place and answer.heat_map:
        place, source = answer.place, answer.heat_map.table
        cells = {(cell.row, cell.column) for cell in answer.cells if cell.table == answer.cells[0].table}
        name = place.cell_name if len(cells) == 1 else f"{len(cells):,} cells from {place.address}"
        console.print(
            _text("  " + " · ".join(filter(None, [place.file, place.sheet, place.title, name]))), soft_wrap=True
        )
        if others := [*dict.fromkeys((cell.table, cell.file, cell.sheet) for cell in answer.cells)][1:]:
            names = [
                " · ".join(filter(None, [file, sheet])) or f"table {at}" for at, file, sheet in others[:SHOWN_ROWS]
            ]
            more = f" and {len(others) - SHOWN_ROWS:,} more" * (len(others) > SHOWN_ROWS)
            console.print(_text(f"  with {', '.join(names)}{more}"), soft_wrap=True)
        columns = answer.heat_map.lines(1, max(2, console.width // COLUMN_WIDTH))
        rows = [
            [
                _text(f"▶ {source.rows[row][c]}", "bold reverse") if (row, c) in cells else _text(source.rows[row][c])
                for c in columns
            ]
            for row in sorted({row for row, _ in cells})[:SHOWN_ROWS]
        ]
        _print_grid(console, [source.header[column] for column in columns], rows)
    for other in answer.alternatives:
        where = f"  {other.place.file} {other.place.sheet}".rstrip() * (answer.reason == "ambiguous")
        console.print(
            _text(
                f"  {other.confidence:.2f}  {other.cell.text}  {other.formula or other.place.cell_name}{where}", "dim"
            ),
            soft_wrap=True,
        )
    console.print()
