"""Tables and lines in the terminal. Users' text is never taken for markup or control codes."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import PurePath

from rich import box, table
from rich.console import Console
from rich.text import Text

from koreapas.answers.annotation import Annotation, Label
from koreapas.cli.speech import phrase, translate
from koreapas.tables.table import Table
from koreapas.text import printable

COLUMN_WIDTH = 15  # characters that a column is allowed for, on average


def styled(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def print_line(text: str, style: str = "", is_aside: bool = False) -> None:
    """An aside goes to standard error."""
    Console(stderr=is_aside).print(styled(text, style), soft_wrap=True)


def print_grid(header: Sequence[str], rows: Sequence[Sequence[Text]], is_figure: Sequence[bool] = ()) -> None:
    columns = (
        table.Column(styled(name), overflow="fold", justify="right" if right else "left")
        for name, right in zip_longest(header, is_figure)
    )
    grid = table.Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        grid.add_row(*row)
    Console().print(grid)


def show_table(shown: Table, number: int, rows: int) -> None:
    """`number` is the one that --table takes."""
    columns = max(2, Console().width // COLUMN_WIDTH)
    size = phrase("{} rows, {} columns", f"{shown.height:,}", f"{len(shown.header):,}")
    size = phrase("{}, of which the first {} are shown", size, columns) if columns < len(shown.header) else size
    home = [PurePath(shown.source.file).name, shown.source.sheet] if shown.source else []
    print_line(f"{' · '.join(filter(None, [phrase('Table {}', number), *home, shown.title]))} ({size})", "bold")
    print_grid(shown.header[:columns], [[styled(cell) for cell in row[:columns]] for row in shown.head(rows)])
    for warning in shown.source.warnings if shown.source else ():
        print_line(phrase("warning: {}", translate(warning)), "yellow")


def show_annotation(shown: Table, annotation: Annotation, subject: int) -> None:
    def listed(labels: list[Label]) -> Text:
        return styled(", ".join(f"{label.name} ({label.confidence:.2f})" for label in labels))

    rows = [
        [
            styled(name or str(c)),
            listed(annotation.types.get(c, [])),
            listed(annotation.relations.get((subject, c), [])),
        ]
        for c, name in enumerate(shown.header)
    ]
    print_grid([shown.title or "column", "type", f"relation to {shown.header[subject] or subject}"], rows)


def show_lines(question: str, answer: str, details: Sequence[str]) -> None:
    lines = [styled(question, "bold"), styled(f"  {answer}", "bold green"), *(styled(f"  {line}") for line in details)]
    Console().print(*lines, sep="\n", end="\n\n", soft_wrap=True)
