"""Each row's role, from its name, its place and its arithmetic.

지역   구      인구
전국   소계    1320     a total: called one, with regions beside it
동부   동부    1020     a subtotal: it repeats its group's name, and is the sum of the rows below
동부   가람구   120     data
       그중 섬   20     a part
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from koreapas.tables.column import Kind
from koreapas.tables.totals.labels import Label, has_members, series_of
from koreapas.tables.totals.names import Claim, is_note
from koreapas.tables.totals.nesting import nested_parents
from koreapas.tables.totals.places import places_with_districts
from koreapas.tables.totals.sums import MIN_PATTERN, Figures, Span, possible_totals, unnamed_totals
from koreapas.values.periods import Grain, truncated

MAX_SEARCHED_ROWS = 50_000  # in a longer table, a row with an ordinary name is not tried as a sum, or as a part
MIN_DISTINCT_SHARE = 0.8  # of the names in a list of places; those of a ledger recur
_NAMELESS = 1 << 62  # the bit of no column
_RATINGS = ("등급", "관람")  # under these, 전체 is for all ages


class Role(IntEnum):
    DATA = 0
    TOTAL = 1
    SUBTOTAL = 2
    PART = 3
    NOTE = 4


@dataclass
class Outline:
    roles: np.ndarray
    hidden: np.ndarray  # for each row, a bit for each column in which a question must name it
    is_guess: np.ndarray  # its name alone does not give it its role
    names: np.ndarray  # of the rows that are not data
    parents: dict[int, np.ndarray] = field(default_factory=dict)  # by column: the row that each is within, or -1
    labels: dict[int, np.ndarray] = field(default_factory=dict)  # by column: its texts
    breakdowns: np.ndarray | None = None  # such as 성별 and 연령별, each of which counts everyone

    def mark(self, label: Label, rows: np.ndarray | int, role: Role, is_guess: bool = False) -> None:
        if not len(rows := np.atleast_1d(rows)):
            return
        is_first = self.roles[rows] == Role.DATA
        self.roles[rows] = np.where(is_first, role, np.maximum(self.roles[rows], role))
        self.names[rows] = np.where(is_first, label.texts[rows], self.names[rows])
        self.is_guess[rows] |= is_guess
        self.hidden[rows] |= 1 << label.place

    def correct(self, labels: Sequence[Label], as_totals: Sequence[int], as_data: Sequence[int]) -> None:
        """The user's word goes before the rule's."""
        for row in (*as_totals, *as_data):
            self.roles[row], self.hidden[row], self.is_guess[row] = Role.DATA, 0, False
            for parents in self.parents.values():
                parents[parents == row] = -1
        for row in as_totals:
            if label := next((one for one in labels if one.texts[row]), None):
                self.mark(label, row, Role.TOTAL)
            else:
                self.roles[row], self.hidden[row] = Role.TOTAL, _NAMELESS

    def marked(self, label: Label) -> np.ndarray:
        return self.hidden & (1 << label.place) > 0

    def parents_in(self, label: Label) -> np.ndarray:
        return self.parents.setdefault(label.place, np.full(len(self.roles), -1))

    def double_count(self, rows: np.ndarray) -> str | None:
        """Why those rows cannot be added up, if some of them hold others."""
        if self.breakdowns is not None and len(kinds := sorted(set(self.breakdowns[rows]) - {""})) > 1:
            return f"the rows of {kinds[0]} and of {kinds[1]} count the same things; choose one of them"
        for parents in self.parents.values() if self.roles[rows].any() else ():
            inner, outer = rows, parents[rows]
            while (outer >= 0).any():
                inner, outer = inner[outer >= 0], outer[outer >= 0]
                if (both := np.isin(outer, rows) & (self.roles[outer] != Role.NOTE)).any():
                    name = self.names[outer[both][0]] or self.names[inner[both][0]]
                    return f"{name} holds or is held in another of the rows, which would count twice"
                outer = parents[outer]
        return None


def find_outline(labels: Sequence[Label], figures: np.ndarray, has_figure: np.ndarray) -> Outline:
    """`figures` is (rows, columns), of the columns that could add up; `has_figure` is of all."""
    count = len(has_figure)
    zeros = np.zeros(count, dtype=np.int64)
    outline = Outline(zeros.astype(np.int8), zeros.copy(), zeros.astype(bool), np.full(count, "", dtype=object))
    if count < 2:
        return outline
    outline.labels = {label.place: label.texts for label in labels}
    possible = {label.place: _mark_named(outline, label, labels) for label in labels}
    for label in labels[::-1]:
        _mark_long_periods(outline, label, labels)
        _mark_parts_and_notes(outline, label, labels, figures, has_figure)
        spans = _mark_sums(outline, label, labels, figures, possible[label.place])
        _link(outline, label, labels, figures, spans)
    for label in labels[:-1][::-1]:
        if label.makes_groups and len(kinds := [*label.cells.found("별$").values()]) > 1:
            outline.breakdowns = np.where(label.named(kinds), label.texts, "")
    if outline.hidden.all():  # then no row is told from another
        outline.roles[:], outline.hidden[:] = Role.DATA, 0
    return outline


def _mark_named(outline: Outline, label: Label, labels: Sequence[Label]) -> np.ndarray:
    """Marks those whose names are enough. Returns those that are totals if they add up."""
    groups = [one for one in labels if one.place < label.place and one.makes_groups]
    naming = [one for one in labels if one is not label and one.column.kind not in (Kind.CODE, Kind.NUMBER)]
    is_total = label.claims >= Claim.LIKELY
    if any(word in label.column.name for word in _RATINGS):
        is_total &= label.claims == Claim.CERTAIN
    if len(rows := np.flatnonzero(is_total)):
        is_total[rows] = has_members(label, rows, groups, open_cells=False)
    if len(rows := np.flatnonzero(is_total & (label.claims == Claim.LIKELY))):
        is_total[rows] = has_members(label, rows, naming, open_cells=True)
    outline.mark(label, np.flatnonzero(is_total | label.overlapping), Role.SUBTOTAL)

    is_unnamed = label.is_blank if label.is_blank.mean() < 0.5 else np.zeros_like(label.is_blank)
    if is_unnamed.any():
        is_unnamed = is_unnamed & _has_no_other_name(label, labels)
    return (label.claims > Claim.NONE) | is_unnamed | _repeats_its_group(label, labels)


def _has_no_other_name(label: Label, labels: Sequence[Label]) -> np.ndarray:
    """The other labels only say which group, year or measure the row belongs to."""
    shared = [one for one in labels if (one.makes_groups if one.place < label.place else one.crosses(label))]
    naming = [one for one in labels if one is not label and one not in shared and one.column.kind == Kind.TEXT]
    return np.all([np.ones_like(label.is_blank), *(one.is_open | one.is_same_as(label) for one in naming)], axis=0)


def _repeats_its_group(label: Label, labels: Sequence[Label]) -> np.ndarray:
    before = [one for one in labels if one.place < label.place and one.makes_groups and one.column.kind == Kind.TEXT]
    repeats = label.is_same_as(before[-1]) & ~label.is_blank if before else np.zeros_like(label.is_blank)
    return repeats & (repeats.any() and repeats.mean() <= 0.5 and _has_no_other_name(label, labels))


def _mark_long_periods(outline: Outline, label: Label, labels: Sequence[Label]) -> None:
    """A year among its own months. Among the months of other years it is a member like them."""
    column = label.column
    if (
        column.grains is None
        or len(grains := np.flatnonzero(np.bincount(np.minimum(column.grains[column.known], Grain.DAY)))) < 2
    ):
        return
    for rows in series_of(label, labels):
        rows = rows[column.known[rows]]
        for grain in grains[:-1].tolist():
            long, short = rows[column.grains[rows] == grain], rows[column.grains[rows] > grain]
            holder = dict(zip(column.values[long].tolist(), long.tolist()))
            parents = np.array(
                [holder.get(start, -1) for start in truncated(column.values[short], Grain(grain)).tolist()], dtype=int
            )
            outline.mark(label, np.unique(parents[parents >= 0]), Role.SUBTOTAL)
            outline.parents_in(label)[short[parents >= 0]] = parents[parents >= 0]


def _mark_parts_and_notes(
    outline: Outline, label: Label, labels: Sequence[Label], figures: np.ndarray, has_figure: np.ndarray
) -> None:
    if has_figure.any() and len(rows := np.flatnonzero(~has_figure)):
        for one in (one for one in labels if one is not label):
            rows = rows[one.is_blank[rows] | (one.texts[rows] == label.texts[rows])]
        outline.mark(label, np.array([row for row in rows.tolist() if is_note(label.texts[row])], dtype=int), Role.NOTE)
    if label.column.kind != Kind.TEXT or len(figures) > MAX_SEARCHED_ROWS or not has_figure.any():
        return
    parents = nested_parents(
        label.texts, label.indents or [0] * len(figures), figures if figures.size else has_figure[:, None] * 1.0
    )
    if (parents < 0).all():
        return
    outline.parents_in(label)[:] = parents
    holders = np.unique(parents[parents >= 0])
    outline.mark(label, holders[~has_figure[holders]], Role.NOTE)  # a heading
    outline.mark(label, holders[_repeats_its_group(label, labels)[holders]], Role.SUBTOTAL, is_guess=True)
    if (parents < 0).sum() == 1 and (parents == 0).sum() > 1 and has_figure[0]:
        outline.mark(label, 0, Role.TOTAL, is_guess=True)  # all the others are within it
    is_counted = ~outline.marked(label) & (outline.roles != Role.NOTE) & ~label.is_open
    outline.mark(label, np.flatnonzero((parents >= 0) & is_counted[parents]), Role.PART, is_guess=True)


def _mark_sums(
    outline: Outline, label: Label, labels: Sequence[Label], figures: np.ndarray, possible: np.ndarray
) -> dict[int, np.ndarray]:
    """Marks the totals that need arithmetic, and returns the rows that each covers."""
    searches = label.column.kind == Kind.TEXT and len(figures) <= MAX_SEARCHED_ROWS and bool(figures.size)
    if not searches and not possible.any():
        return {}
    possible = possible & ~outline.marked(label) & figures.any(axis=1)
    if label is not labels[-1]:
        possible &= outline.roles == Role.DATA
    else:  # 전국 / 소계 is a total already, and needs no second name
        possible &= (label.claims == Claim.POSSIBLE) | (outline.roles == Role.DATA)
    covered: dict[int, np.ndarray] = {}

    def accept(rows: np.ndarray, spans: dict[int, Span]) -> None:
        for row, span in spans.items():
            outline.mark(label, rows[row], Role.SUBTOTAL, is_guess=True)
            covered[int(rows[row])] = rows[span.start : span.end]

    series = [rows for rows in series_of(label, labels) if len(rows) > 1] if possible.any() or searches else []
    is_member = ~outline.marked(label)
    for rows in series:
        accept(rows, possible_totals(figures[rows], is_member[rows], possible[rows], len(covered)))
    if (left := possible & (outline.roles == Role.DATA)).any():  # such as a last row that is in no group
        accept(np.arange(len(figures)), possible_totals(figures, outline.roles == Role.DATA, left, 0))
    is_member, found = ~outline.marked(label), 0
    for rows in series if searches and not (outline.roles == Role.PART).any() else ():
        if len(set(names := label.texts[rows])) >= MIN_DISTINCT_SHARE * len(rows):
            spans = unnamed_totals(figures[rows], is_member[rows], has_groups=found >= MIN_PATTERN)
            accept(rows, spans | places_with_districts(names, figures[rows], spans))
            found += len(spans)
    return covered


def _link(
    outline: Outline, label: Label, labels: Sequence[Label], figures: np.ndarray, covered: dict[int, np.ndarray]
) -> None:
    """Gives each row its nearest total as its parent, and tells totals from subtotals."""
    is_total = ((outline.roles == Role.TOTAL) | (outline.roles == Role.SUBTOTAL)) & outline.marked(label)
    if not is_total.any():
        return
    parents, is_side_by_side = outline.parents_in(label), label.overlapping
    is_nested = any(
        one.place < label.place and one.makes_groups and len(one.names) > 1 and not label.crosses(one) for one in labels
    )
    has_children, is_member = np.isin(np.arange(len(parents)), parents), ~outline.marked(label)
    for rows in (rows for rows in series_of(label, labels) if is_total[rows].any()):
        sums, members = Figures(figures[rows], is_member[rows]), is_member[rows].sum()
        named = np.flatnonzero(is_total[rows] & ~is_side_by_side[rows]).tolist()
        for place in named:
            row = int(rows[place])
            if row not in covered and not has_children[row]:
                span = sums.summed_span(place) or _span_by_place(sums, place, named)
                covered[row] = rows[span.start : span.end]
            if row in covered and len(covered[row]) <= len(rows) and is_member[covered[row]].sum() == members:
                outline.roles[row], covered[row] = Role.SUBTOTAL if is_nested else Role.TOTAL, rows
            elif row in covered and len(covered[row]) == len(parents):
                outline.roles[row] = Role.TOTAL
    sizes = np.zeros(len(parents), dtype=int)
    sizes[[*covered]] = [*map(len, covered.values())]
    for row, rows in sorted(covered.items(), key=lambda item: len(item[1])):
        # A grand total and a mean cover the same rows, and neither is within the other.
        parents[rows[(rows != _root_of(row, parents)) & (parents[rows] < 0) & (sizes[rows] < len(rows))]] = row


def _root_of(row: int, parents: np.ndarray) -> int:
    """An indented 소계 is within its heading, so that heading cannot also be within it."""
    while parents[row] >= 0:
        row = int(parents[row])
    return row


def _span_by_place(sums: Figures, place: int, named: list[int]) -> Span:
    """Totals stand before their rows if the first row is one, and otherwise after them."""
    spans = sums.spans(place)
    span = spans["below" if named[0] == 0 and named[-1] < len(sums.values) - 1 else "above"]
    return span if span.end > span.start and len(named) > 1 else spans["all"]
