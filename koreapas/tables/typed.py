"""A table with typed columns and a role for each row: what every step of a query takes and gives."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.tables.column import EXACT_FLOATS, Column, Kind
from koreapas.tables.header_paths import first_term_year, header_path
from koreapas.tables.kinds import type_column
from koreapas.tables.lineage import Lineage
from koreapas.tables.stated_units import RATE, UNMEASURED
from koreapas.tables.table import Table, column_letters
from koreapas.tables.totals.labels import Label
from koreapas.tables.totals.names import is_total_name
from koreapas.tables.totals.outline import Outline, find_outline
from koreapas.tables.word_order import text_key

LABEL_COLUMNS = 8  # a row's names are sought among the first so many
SUMMED_COLUMNS = 8  # that a total is checked in
SEARCHED_COLUMNS = 24  # for those

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NOT_ADDED = re.compile(r"평균|당(?![가-힣])|단가|지수|밀도|[위경]도$")


@dataclass(frozen=True, eq=False)
class TypedTable:
    names: Sequence[str]  # each is distinct
    column: Callable[[int], Column]  # a column is typed, or taken, on first use
    # For each row, the bits of the columns in which a query must name it to see it. A member has none.
    hidden: np.ndarray
    outline: Outline | None = None  # of the table that was read, for as long as these are its rows
    source_rows: np.ndarray | None = None  # which of them
    keys: int | None = None  # of a grouped table: how many leading columns name the group
    first_term_year: int | None = None

    @classmethod
    def of_columns(cls, columns: Sequence[Column], hidden: np.ndarray, keys: int | None = None) -> "TypedTable":
        names = distinct_names([column.name for column in columns])
        return cls(names, [one.called(name) for one, name in zip(columns, names)].__getitem__, hidden, keys=keys)

    def __len__(self) -> int:
        return len(self.hidden)

    @cached_property
    def is_member(self) -> np.ndarray:
        return self.hidden == 0

    @cached_property
    def has_hidden(self) -> bool:
        return not self.is_member.all()

    def revealed(self, bits: np.ndarray | int) -> np.ndarray:
        """`hidden`, without the bits that a condition clears."""
        return self.hidden & ~bits if self.has_hidden else self.hidden

    @property
    def columns(self) -> list[Column]:
        return [self.column(place) for place in range(len(self.names))]

    def place_of(self, name: str) -> int:
        """By its name; or, if that leaves no doubt, by the same in other spacing or without its unit."""
        if name in self.names:
            return self.names.index(name)
        for simplify in (text_key, lambda text: text_key(_BRACKETS.sub("", text))):
            if len(found := [place for place, own in enumerate(self.names) if simplify(own) == text_key(name)]) == 1:
                return found[0]
        near = difflib.get_close_matches(name, self.names, 5, 0.3) or self.names[:5]
        raise KoreapasError(
            f"there is no column {name!r}; there are {', '.join(near)}{' and more' * (len(near) < len(self.names))}"
        )

    @cached_property
    def naming_column(self) -> Column:
        """The one whose cells stand for the rows in a count."""
        leading = [self.column(place) for place in range(min(LABEL_COLUMNS, len(self.names)))]
        return max(leading, key=lambda column: len(column.words) * (column.kind == Kind.TEXT))

    def take(self, rows: np.ndarray) -> "TypedTable":
        source_rows = None if self.source_rows is None else self.source_rows[rows]
        columns: dict[int, Column] = {}

        def taken(place: int) -> Column:
            if place not in columns:
                columns[place] = self.column(place).take(rows)
            return columns[place]

        hidden = self.hidden[rows] if self.has_hidden else np.zeros(len(rows), dtype=self.hidden.dtype)
        return TypedTable(self.names, taken, hidden, self.outline, source_rows, self.keys, self.first_term_year)

    def with_hidden(self, hidden: np.ndarray) -> "TypedTable":
        return self if hidden is self.hidden else replace(self, hidden=hidden)

    def with_column(self, column: Column) -> "TypedTable":
        """In place of the one of its name, or after the others."""
        names = list(dict.fromkeys([*self.names, column.name]))
        place = names.index(column.name)
        keys = self.keys if self.keys and place >= self.keys else None
        return replace(self, names=names, column=lambda at: column if at == place else self.column(at), keys=keys)

    def with_only(self, columns: Sequence[Column]) -> "TypedTable":
        return replace(TypedTable.of_columns(columns, self.hidden), outline=self.outline, source_rows=self.source_rows)


def distinct_names(header: Sequence[str]) -> list[str]:
    """A column with no name is called by its letter, and the second 매출 is 매출 (2)."""
    names: dict[str, None] = {}
    used: Counter[str] = Counter()
    for place, written in enumerate(header):
        name = base = written or column_letters(place)
        while name in names:
            used[base] += 1
            name = f"{base} ({used[base] + 1})"
        names[name] = None
    return list(names)


def type_table(table: Table) -> TypedTable:
    """The table must not be edited afterwards; `typed` is for one that may be."""
    names, count = distinct_names(table.header), table.height

    @cache
    def column(place: int) -> Column:
        found = type_column(table, place, names[place]) if count else Column.of_texts(names[place], [])
        # A row's own code names it in every respect.
        is_identifier = found.kind == Kind.CODE and len(found.words) == found.known.sum()
        reveals = -1 if is_identifier else 1 << place if place < LABEL_COLUMNS else 0
        return found.changed(lineage=Lineage((table, int(place))), path=header_path(table, place), reveals=reveals)

    searched = [column(place) for place in range(min(SEARCHED_COLUMNS, len(names)))] if count else []
    labels = [
        Label(place, one, table.indents(place))
        for place, one in enumerate(searched[:LABEL_COLUMNS])
        if _names_rows(one)
    ]
    outline = find_outline(labels, *summable([one for one in searched if not _names_rows(one)], count))
    if source := table.located:
        outline.correct(labels, source.as_totals, source.as_data)
    finished = cache(lambda place: _with_unrivalled(column(place), outline.hidden))
    term_year = first_term_year(table.title)
    return TypedTable(names, finished, outline.hidden, outline, np.arange(count), first_term_year=term_year)


def _with_unrivalled(column: Column, hidden: np.ndarray) -> Column:
    """If the one row of 세종 is called 소계 in the next column, then 세종 is enough to name it."""
    if column.reveals <= 0 or not (hidden & ~column.reveals).any():
        return column
    text = column.as_text()
    codes, shared = np.where(text.known, text.values, -1).astype(int), np.append(np.full(len(text.words), -1), 0)
    np.bitwise_and.at(shared, codes, hidden)
    return column.changed(unrivalled=shared[codes])


def _names_rows(column: Column) -> bool:
    if column.kind != Kind.NUMBER:
        return column.kind != Kind.YES_NO
    assert column.texts is not None
    return any(map(is_total_name, set(column.texts[~column.known])))


def summable(columns: Sequence[Column], count: int) -> tuple[np.ndarray, np.ndarray]:
    """(rows, columns) of those that a total would add up, as whole numbers; and which rows have any figure."""
    numbers = [column for column in columns if column.kind == Kind.NUMBER and not UNMEASURED.search(column.name)]
    added = [one for one in numbers if not RATE.search(one.name) and not _NOT_ADDED.search(one.name)] or numbers
    added = sorted(added, key=lambda column: -column.known.sum())[:SUMMED_COLUMNS]
    whole = [
        (np.where(column.known, column.values, 0) * 10.0 ** (4 if column.decimals is None else column.decimals)).round()
        for column in added
    ]
    whole = [values for values in whole if np.abs(values).sum() < EXACT_FLOATS]
    has_figure = np.any([np.zeros(count, dtype=bool), *(column.known for column in numbers)], axis=0)
    return np.array(whole).reshape(len(whole), count).T, has_figure


def typed(table: Table) -> TypedTable:
    """Worked out once, and again only after the table has been edited."""
    if table.typed_copy is None or not table.typed_copy[0].is_copy_of(table):
        copy = table.copy()
        table.typed_copy = copy, type_table(copy)
    return table.typed_copy[1]
