"""The tables that ship with the library. A model wrote them, and their people and figures are invented."""

from importlib.resources import files

from koreapas.tables.table import Table


def embedded_tables() -> list[Table]:
    """In the file, a blank line ends a table; its first line is the title, and | parts its cells."""
    text = (files("koreapas.generation.questions") / "data/tables.txt").read_text(encoding="utf-8")
    tables = []
    for block in text.strip().split("\n\n"):
        title, header, *rows = block.splitlines()
        tables.append(Table(header.split("|"), [row.split("|") for row in rows], title))
    return tables
