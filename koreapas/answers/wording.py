"""What the terminal, the page and the exports say about an answer, in the reader's language."""

from collections.abc import Sequence
from pathlib import PurePath

from koreapas.answers.answer import Answer
from koreapas.answers.cells import one_of_each_table
from koreapas.answers.display import NAMED_SOURCES
from koreapas.tables.table import Table
from koreapas.translation.messages import Language, phrase

TITLE_LETTERS = 60
REASONS = {
    "entity": "the table has no row for what is asked about",
    "attribute": "the table has no column for what is asked",
    "units": "those cells hold no numbers, or are in units that do not mix",
    "empty": "no row fits, or its cell is blank",
    "incomplete": "a file that cannot be read may hold some of the rows",
    "ambiguous": "the question fits two readings or two tables, with different answers",
    "too_long": "the question has more names and conditions than can be weighed at once; ask it in parts",
    "unsure": "the question was not understood well enough",
    "beyond": "this model cannot work that out; leave out --model for the default one",
    "disputed": "the default model reads the question otherwise; leave out --model for its answer",
}


def cause_of(refusal: Answer, language: Language) -> str:
    if refusal.unread:
        return phrase("{} is not in the table, or was not understood", language, ", ".join(refusal.unread))
    return phrase(REASONS[refusal.reason or "unsure"], language)


def table_name(tables: Sequence[Table], place: int, language: Language) -> str:
    """Where its sheet or document has others and it has no title: its number there, from 1, and its first headers."""
    table = tables[place]
    file, sheet = _home(table)
    name = table.heading[:TITLE_LETTERS]
    if not name and len(beside := [at for at, one in enumerate(tables) if _home(one) == (file, sheet)]) > 1:
        headers = ", ".join([*filter(None, table.header)][:3])[:TITLE_LETTERS]
        name = phrase("table no. {} ({})", language, beside.index(place) + 1, headers)
    return " · ".join(dict.fromkeys(filter(None, [PurePath(file).name, sheet, name])))


def _home(table: Table) -> tuple[str, str]:
    return (table.source.file, table.source.sheet) if table.source else ("", "")


def whereabouts(answer: Answer, tables: Sequence[Table], language: Language) -> str:
    """Its tables, and its cell or how many there are."""
    if not answer.place or not answer.cells:
        return ""
    places = [cell.table for cell in one_of_each_table(answer.cells)]
    names = ", ".join(filter(None, (table_name(tables, place, language) for place in places[:NAMED_SOURCES])))
    if len(places) > NAMED_SOURCES:
        names = phrase("{} and {} more", language, names, f"{len(places) - NAMED_SOURCES:,}")
    cells = phrase("{} cells from {}", language, f"{len(answer.cells):,}", answer.place.address)
    return " · ".join(filter(None, [names, answer.place.cell_name if len(answer.cells) == 1 else cells]))
