"""What a document says of each answer, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from koreapas.answers.answer import Answer
from koreapas.answers.display import Listing, headline, listing
from koreapas.answers.wording import cause_of, whereabouts
from koreapas.charts.chart import Chart
from koreapas.tables.table import Table
from koreapas.text import printable
from koreapas.translation.messages import Language, phrase, translate

MAX_ROWS = 500  # of a result, in a document


class Entry(NamedTuple):
    answer: Answer
    tables: Sequence[Table]  # that were asked


@dataclass(frozen=True)
class Section:
    question: str
    headline: str  # empty above a table
    table: Listing | None
    chart: Chart | None
    explanation: str
    notes: list[str]  # warnings, and then the source


@dataclass(frozen=True)
class Report:
    title: str
    language: Language
    sections: list[Section]

    @classmethod
    def of(cls, entries: Sequence[Entry], language: Language, with_charts: bool) -> "Report":
        sections = [_section(entry, language, with_charts) for entry in entries]
        return cls(f"KOreaPAS: {phrase('Questions and answers', language)}", language, sections)


def _section(entry: Entry, language: Language, with_charts: bool) -> Section:
    answer, table = entry.answer, listing(entry.answer)
    notes = [phrase("Note: {}", language, translate(warning, language)) for warning in answer.warnings]
    if table and len(table.rows) > MAX_ROWS:
        notes.append(phrase("The first {} of {} rows are shown.", language, MAX_ROWS, f"{len(table.rows):,}"))
    if table:
        rows = [[*map(printable, row)] for row in table.rows[:MAX_ROWS]]
        table = table._replace(header=[*map(printable, table.header)], rows=rows)
    if source := whereabouts(answer, entry.tables, language):
        notes.append(phrase("Source: {}", language, source))
    said = phrase("No answer: {}", language, cause_of(answer, language)) if answer.text is None else headline(answer)
    chart = answer.chart() if with_charts and answer.is_worth_a_chart else None
    return Section(
        printable(answer.question) or phrase("A query that was given or changed", language),
        printable(said or ""),
        table,
        chart,
        "" if answer.unread else printable(answer.explanation),  # the headline has said it
        [*map(printable, notes)],
    )
