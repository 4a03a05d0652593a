"""A family of tables as one, with a column for each thing that tells them apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.tables.column import Column, Kind
from koreapas.tables.combining.families import Family
from koreapas.tables.combining.headers import aligned, header_of, is_optional
from koreapas.tables.combining.labels import LEVELS, Label
from koreapas.tables.lineage import Lineage
from koreapas.tables.table import Table, name_of
from koreapas.tables.times import column_of_periods
from koreapas.tables.totals.outline import Outline, Role
from koreapas.tables.typed import LABEL_COLUMNS, TypedTable, distinct_names, summable
from koreapas.tables.views import stacked
from koreapas.tables.word_order import text_key
from koreapas.values.periods import DAY, Grain, truncated, without_year

_STACKED = LABEL_COLUMNS + 1  # the bit of the label columns in TypedTable.hidden
_UNNAMEABLE = _STACKED + 1
MIN_SUMMED = 20  # a smaller figure equals the sum of others by chance


@dataclass(eq=False)
class Stacked:
    family: Family
    _parts: Sequence[TypedTable]  # its tables

    def __post_init__(self) -> None:
        tables, first = [*self.family.tables.values()], self.family.first
        by_header = {tuple(table.header): table for table in tables}
        orders = {header: aligned(first, table) for header, table in by_header.items()}
        self._orders = [orders[tuple(table.header)] for table in tables]
        if odd := next((one for one, order in zip(tables, self._orders) if 2 * order.count(-1) > len(order)), None):
            raise KoreapasError(f"{name_of(odd)} has other columns than {name_of(first)}, so they cannot be stacked")
        self.member = np.repeat(np.arange(len(tables)), [*map(len, self._parts)])
        self.labels = self.family.labels.columns
        is_dated = any(one.periods for one in self.labels)
        own = header_of(first).names if is_dated else distinct_names(first.header)
        self.width, self.names = len(own), distinct_names([*own, *(one.name for one in self.labels)])
        self._column = cache(self._stacked_column)

    @cached_property
    def table(self) -> TypedTable:
        hidden = np.concatenate([self._moved(part.hidden, order) for part, order in zip(self._parts, self._orders)])
        hidden |= self._is_summary[self.member] * (1 << _STACKED)
        years = {part.first_term_year for part in self._parts}
        year = years.pop() if len(years) == 1 else None
        rows = np.arange(len(hidden))
        return TypedTable(self.names, self._column, hidden, self._outline(hidden), rows, first_term_year=year)

    @staticmethod
    def _moved(bits: np.ndarray, order: Sequence[int]) -> np.ndarray:
        """From a table's own order of columns to the stack's."""
        if not bits.any():
            return bits
        moved = np.zeros_like(bits)
        for place in range(LABEL_COLUMNS):
            new = order.index(place) if place in order[:LABEL_COLUMNS] else _UNNAMEABLE
            moved |= (bits >> place & 1) << new
        return moved

    def _stacked_column(self, place: int) -> Column:
        if place >= self.width:
            return self._label_column(place).take(self.member)
        columns = [
            part.column(order[place]) if order[place] >= 0 else self._absent(place, table)
            for table, part, order in zip(self.family.tables.values(), self._parts, self._orders)
        ]
        reveals = -1 if all(one.reveals == -1 for one in columns) else 1 << place if place < LABEL_COLUMNS else 0
        unrivalled = None
        if any(one.unrivalled is not None for one in columns):
            own = [np.zeros(len(one), dtype=int) if one.unrivalled is None else one.unrivalled for one in columns]
            unrivalled = np.concatenate([*map(self._moved, own, self._orders)])
        path = columns[0].path if columns[0].name == self.names[place] else ()
        name = self.names[place]
        return replace(stacked(columns), name=name, path=path or (name,), reveals=reveals, unrivalled=unrivalled)

    def _absent(self, place: int, table: Table) -> Column:
        blank, name = Column.of_texts("", [""] * table.height), self.names[place]
        rows = np.full(len(blank), not is_optional(text_key(name)))
        return blank.failing(rows, f"{name_of(table)} has no column {name}")

    def _label_column(self, place: int) -> Column:
        """With a row for each table, and then for each missing file. A name is no cell, so it rests on the first."""
        label, name = self.labels[place - self.width], self.names[place]
        if label.periods:
            column = column_of_periods(name, label.periods, label.texts)
        else:
            are_codes = all(map(str.isdecimal, label.texts))
            column = Column.of_texts(name, label.texts, Kind.CODE if are_codes else Kind.TEXT)
        firsts = np.searchsorted(self.member, np.arange(len(label.texts)))
        lineage: Lineage = self._column(0).lineage.through(lambda members: firsts[members])
        return replace(column, lineage=lineage, path=(name,), reveals=1 << _STACKED)

    @cached_property
    def _is_summary(self) -> np.ndarray:
        """Of each table: by its name, as a year beside its months, or by its arithmetic."""
        count = len(self._parts)
        found = np.array(self.family.labels.is_summary[:count])
        for label in (one for one in self.labels if one.periods):
            periods = [(at, one) for at, one in enumerate(label.periods[:count]) if one]
            for grain in {one.grain for _, one in periods}:
                held = set(truncated(np.array([one.start for _, one in periods if one.grain > grain]), grain).tolist())
                found[[at for at, one in periods if one.grain == grain and one.start in held]] = True
        if count > 2 and not found.any():
            found = self._adds_up_the_others()
        return found

    def _adds_up_the_others(self) -> np.ndarray:
        figures, _ = summable([self._column(place) for place in range(self.width)], len(self.member))
        counts = np.concatenate([part.hidden == 0 for part in self._parts])
        sums = np.zeros((len(self._parts), figures.shape[1]))
        np.add.at(sums, self.member[counts], figures[counts])
        are_half = (2 * sums == sums.sum(axis=0)).all(axis=1) & (np.abs(sums) >= MIN_SUMMED).any(axis=1)
        return are_half & np.array(
            [self._is_unlike_the_others(at) if own else False for at, own in enumerate(are_half)]
        )

    def _is_unlike_the_others(self, member: int) -> bool:
        """March may sell just what January and February did, and is a month all the same."""
        return not any(
            one.periods[member] if one.periods else one.name not in LEVELS or one.is_numbered for one in self.labels
        )

    def _outline(self, hidden: np.ndarray) -> Outline:
        outlines = [part.outline for part in self._parts if part.outline]
        roles, is_guess, names = (
            np.concatenate([getattr(one, name) for one in outlines]) for name in ("roles", "is_guess", "names")
        )
        whole = Outline(roles, hidden, is_guess, names)
        starts = np.searchsorted(self.member, np.arange(len(outlines) + 1))
        for one, order, start, end in zip(outlines, self._orders, starts, starts[1:]):
            for place, parents in ((p, own) for p, own in one.parents.items() if p in order):
                new = order.index(place)
                if new not in whole.parents:
                    whole.parents[new] = np.full(len(hidden), -1)
                    whole.labels[new] = np.full(len(hidden), "", dtype=object)
                whole.parents[new][start:end] = np.where(parents >= 0, parents + start, -1)
                whole.labels[new][start:end] = one.labels[place]
        if any(one.breakdowns is not None for one in outlines):
            own = [np.full(len(one.roles), "") if one.breakdowns is None else one.breakdowns for one in outlines]
            whole.breakdowns = np.concatenate(own)
        for member in np.flatnonzero(self._is_summary).tolist():
            rows = slice(starts[member], starts[member + 1])
            roles[rows], names[rows] = Role.TOTAL, " ".join(one.texts[member] for one in self.labels).strip()
        return whole

    @cached_property
    def repeated_labels(self) -> dict[int, int]:
        """For each label that only says what a column of the tables says too, that column."""
        pairs = ((at, own) for at in range(self.width, len(self.names)) for own in range(self.width)[::-1])
        return {at: own for at, own in pairs if self._repeats(self.labels[at - self.width], at, self._column(own))}

    def _repeats(self, label: Label, place: int, own: Column) -> bool:
        column = self._column(place)
        rows = own.known & column.known & (self.table.hidden == 0)
        if not rows.any() or not (own.kind.is_time if label.periods else own.kind.is_words):
            return False
        if label.periods and column.grains is not None and own.grains is not None:
            starts = own.values[rows]
            if column.is_yearless and not own.is_yearless:
                starts = without_year(starts)
            is_within = (column.values[rows] <= starts) & (starts < column.ends[rows])
            return bool(is_within.all() and (own.grains[rows] >= column.grains[rows]).all())
        pairs = np.unique(own.values[rows] * len(label.texts) + self.member[rows]).astype(int).tolist()
        texts = ((label.texts[pair % len(label.texts)], own.words[pair // len(label.texts)]) for pair in pairs)
        return all(text_key(name) == text_key(word) for name, word in texts)

    @cached_property
    def missing(self) -> TypedTable | None:
        """What is known of the rows of the files that could not be read. Its last column says why."""
        if not (files := self.family.missing):
            return None
        members = np.arange(len(files)) + len(self._parts)
        labels = {place: self._label_column(place).take(members) for place in range(self.width, len(self.names))}
        causes = Column.of_texts("", [one.cause for one in files])
        twins = [replace(labels[at], name=self.names[own]) for at, own in self.repeated_labels.items()]
        columns = [*labels.values(), *twins, causes]
        if dated := next((one for one in twins if one.kind.is_time and one.known.all()), None):
            columns = _day_by_day(columns, dated)
        return TypedTable.of_columns(columns, np.zeros(len(columns[0]), dtype=np.int64))


def _day_by_day(columns: Sequence[Column], dated: Column) -> list[Column]:
    """A missing month may hold any of its days."""
    days = [np.arange(start, end, DAY) for start, end in zip(dated.values, dated.ends)]
    rows, values = np.repeat(np.arange(len(days)), [*map(len, days)]), np.concatenate(days)
    daily = Column(dated.name, Kind.DATE, values, grains=np.full(len(values), Grain.DAY))
    return [daily if one is dated else one.take(rows) for one in columns]
