"""Answers in the terminal."""

from rich.console import Console

from koreapas.answers.answer import Answer
from koreapas.answers.display import headline, listing
from koreapas.answers.wording import cause_of, whereabouts
from koreapas.cli.speech import phrase, translate
from koreapas.cli.terminal import COLUMN_WIDTH, print_grid, print_line, styled
from koreapas.tables.table import Table
from koreapas.translation.messages import terminal_language

SHOWN_ROWS = 8  # of those that an answer rests on
LISTED_ROWS = 200  # of its result


def show_answer(answer: Answer, tables: list[Table]) -> None:
    if answer.question:  # a query that was written by hand has none, and is not in doubt
        print_line(answer.question, "bold")
    if answer.text is None:
        print_line(f"  {phrase('No answer: {}', cause_of(answer, terminal_language()))}", "yellow")
    else:
        _show_result(answer)
    if answer.explanation and not answer.unread:
        print_line(f"  {answer.explanation}")
    for warning in answer.warnings:
        print_line(f"  {phrase('Note: {}', translate(warning))}", "yellow")
    if source := whereabouts(answer, tables, terminal_language()):
        print_line(f"  {phrase('Source: {}', source)}", "dim")
    if answer.text is not None and answer.question and not answer.planner:
        print_line(f"  {phrase('Confidence: {}', f'{answer.confidence:.2f}')}", "dim")
    if headline(answer) and answer.operation == "NONE":
        _show_cells(answer)
    print()


def _show_result(answer: Answer) -> None:
    if not (table := listing(answer)):
        print_line(f"  {headline(answer)}", "bold green")
        return
    print_grid(
        table.header, [[styled(text, "green") for text in row] for row in table.rows[:LISTED_ROWS]], table.is_figure
    )
    if len(table.rows) > LISTED_ROWS:
        print_line(f"  {phrase('The first {} of {} rows are shown.', LISTED_ROWS, f'{len(table.rows):,}')}", "yellow")


def _show_cells(answer: Answer) -> None:
    """In their rows."""
    if not answer.cells or not answer.heat_map:
        return
    source, columns = answer.heat_map.table, answer.heat_map.lines(1, max(2, Console().width // COLUMN_WIDTH))
    cells = {(cell.row, cell.column) for cell in answer.cells if cell.table == answer.cells[0].table}
    rows = [
        [
            styled(f"▶ {source.cell(row, c)}", "bold reverse") if (row, c) in cells else styled(source.cell(row, c))
            for c in columns
        ]
        for row in sorted({row for row, _ in cells})[:SHOWN_ROWS]
    ]
    print_grid([source.header[column] for column in columns], rows)
