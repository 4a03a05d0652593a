"""What every question-answering data set is read into."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from koreapas.answers.answer import Turn
from koreapas.answers.denotations import Item
from koreapas.answers.operations import Cells
from koreapas.query.query import Query
from koreapas.tables.table import Table


@dataclass(frozen=True)
class Example:
    id: str
    question: str
    table: Table
    answer: str
    level: str = ""  # the data set's own class of question
    cell: tuple[int, int] | None = None  # where the data set gives the answer's row and column
    missing: str | None = None  # for a question with no answer, what the table lacks: one of MISSING_PARTS
    part: tuple[int, int] | None = None  # if the answer is only a part of `cell`: its first character, and its end

    # An answer that need not be one cell is known by its operation and cells, or only by its targets.
    operation: str | None = None
    cells: Cells = ()
    targets: tuple[Item, ...] = ()
    ordered_targets: tuple[str | float, ...] = ()  # as HiTab has them

    query: Query | None = None  # that gives the answer, where it is known
    unread: tuple[str, ...] = ()  # the words for which one with no answer must be declined
    asked_on: datetime.date | None = None  # what 올해 is counted from

    previous: Turn | None = None
    conversation: str = ""  # questions that share one are answered in turn, each after the model's own last answer
    varied_from: Table | None = field(default=None, compare=False, repr=False)  # if `table` is a variation of it

    @property
    def whole_table(self) -> Table:
        return self.varied_from or self.table


def bare_wording(example: Example) -> str:
    """The same for a question that is typed again with other spacing, case or punctuation."""
    return "".join(filter(str.isalnum, example.question.casefold()))


def distinct_tables(examples: Iterable[Example]) -> list[Table]:
    """Readers give the questions on one table the same Table."""
    return list({id(example.table): example.table for example in examples}.values())


def threads(examples: Sequence[Example], indices: Iterable[int]) -> list[list[int]]:
    """Those indices, by conversation. A question that is in none stands alone."""
    groups: dict[str | int, list[int]] = {}
    for index in indices:
        groups.setdefault(examples[index].conversation or index, []).append(index)
    return list(groups.values())


def grid_table(grid: list[list[str]], title: str) -> Table:
    """From a header and its rows. A table with no body gets one empty cell, so its question still counts."""
    header, *rows = grid or [[]]
    return Table(header, rows if any(rows) else [[""]], title)
