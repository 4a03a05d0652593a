"""Which of many tables have the same columns, and which of those may be counted together."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath

from koreapas.tables.combining.headers import aligned, header_of, sense_of, unpaired
from koreapas.tables.combining.labels import LEVELS, Labels, Naming, labels_of, words_in
from koreapas.tables.header_paths import split_period
from koreapas.tables.table import Table, UnreadFile
from koreapas.values.named_periods import period_in_name

SAME_ROWS = 0.5  # the share of rows that makes one file a version of another
MAX_ODD_COLUMNS = 4
SAMPLE_ROWS = 2000

_COPY = re.compile(
    r"\(\d+\)|복사본|사본|백업|최종본?|수정본?|(?<![a-z])(?:copy|backup|final|old|new|v\d+)(?![a-z])|\W|_"
)


@dataclass(eq=False)
class Family:
    tables: Mapping[int, Table]  # by their place among all
    copies: Sequence[Table] = ()  # that repeat one of them, and are left out

    @cached_property
    def first(self) -> Table:
        """The one whose columns the stack has."""
        return max(self.tables.values(), key=lambda table: len(table.header))

    @cached_property
    def missing(self) -> list[UnreadFile]:
        """The files that could not be read, and may be more of the same."""
        unread = self.first.source.unread_files if self.first.source else ()
        return [one for one in unread if self._may_hold(Naming.of_file(one.file))]

    @cached_property
    def _namings(self) -> list[Naming]:
        return [*map(Naming.of, self.tables.values())]

    @cached_property
    def _own_labels(self) -> Labels:
        return labels_of(self._namings)

    @cached_property
    def labels(self) -> Labels:
        """Of its tables, and then of the missing files."""
        missing = [Naming.of_file(one.file) for one in self.missing]
        return labels_of([*self._namings, *missing], len(self.tables)) if missing else self._own_labels

    def _may_hold(self, other: Naming) -> bool:
        names = {one.levels[1] for one in self._namings}
        if _skeleton(other.levels[1]) in map(_skeleton, names):
            return True
        if len(names) < 2:
            return False
        if len({*map(_skeleton, names)}) == 1 and period_in_name(min(names)).period:
            return False  # they differ only in their periods, and it is called something else
        shared = set.intersection(*({*words_in(name)} for name in names))
        return shared <= {*words_in(other.levels[1])}

    @cached_property
    def is_one_table(self) -> bool:
        """A question is put to its stack, and not to each of its tables."""
        columns, namings = self._own_labels.columns, self._namings
        if len(self.tables) == 1:
            return bool(self.missing)
        if len({one.levels[:3] for one in namings}) < len(namings):  # some stand in one sheet or document
            is_told_apart = len({*zip(*(one.texts for one in columns))}) == len(namings)
            return (
                is_told_apart and len({one.levels[:3] for one in namings}) > 1 and all(one.are_peers for one in columns)
            )
        is_one_book = len({one.levels[:2] for one in namings}) == 1
        if is_one_book and all(one.name in LEVELS and not one.is_numbered for one in columns):
            has_dates = any(sense_of(key) == "날짜" for key in header_of(self.first).keys)
            are_peers = all(one.are_peers for one in columns) and _share_rows(*[*self.tables.values()][:2])
            return has_dates or are_peers  # unlike a company's several statements
        return bool(columns) and self.may_be_stacked

    @property
    def is_dated(self) -> bool:
        return any(one.periods for one in self._own_labels.columns)

    @cached_property
    def may_be_stacked(self) -> bool:
        """None is a draft of another, as 매출.xlsx is of 매출_최종.xlsx."""
        return not any(_share_rows(*pair) for pair in self._alike_in_name())

    def _alike_in_name(self) -> list[tuple[Table, Table]]:
        by_name = defaultdict(list)
        for table in self.tables.values():
            by_name[_without_copy_marks(table)].append(table)
        return [pair for tables in by_name.values() for pair in pairwise(tables)]


def _share_rows(one: Table, other: Table) -> bool:
    own, theirs = ({_names_of(row) for row in table.head(SAMPLE_ROWS)} for table in (one, other))
    return len(own & theirs) > SAME_ROWS * min(len(own), len(theirs))


def _names_of(row: Sequence[str]) -> tuple[str, ...]:
    return tuple(cell for cell in row if not cell.replace(",", "").replace(".", "").lstrip("-").isdecimal())


def _skeleton(name: str) -> str:
    return re.sub(r"[\d\W_]+", "", _COPY.sub("", period_in_name(name).rest.lower()))


def _without_copy_marks(table: Table) -> tuple[object, ...]:
    naming = Naming.of(table)
    return (naming.period, naming.levels[0], *(_COPY.sub("", name.lower()) for name in naming.levels[1:]))


def family_of(tables: Mapping[int, Table]) -> Family:
    """The same table saved twice, as 매출.xlsx and 매출 (1).xlsx or as CSV beside Excel, counts once."""
    kept, copies = {}, []
    seen: dict[tuple[object, ...], list[Table]] = defaultdict(list)
    for place, table in sorted(tables.items(), key=lambda item: len(item[1].source.file if item[1].source else "")):
        stem = PurePath(table.source.file).stem if table.source else ""
        namesakes = seen[_COPY.sub("", stem.lower()), table.height, *table.row(0)]
        if any(table.has_rows_of(other) and _is_copy(table, other) for other in namesakes):
            copies.append(table)
        else:
            kept[place] = table
            namesakes.append(table)
    return Family(dict(sorted(kept.items())), copies)


def _is_copy(table: Table, other: Table) -> bool:
    if not (table.source and other.source) or table.header != other.header:
        return False
    own, theirs = _without_copy_marks(table), _without_copy_marks(other)
    is_other_format = PurePath(table.source.file).suffix != PurePath(other.source.file).suffix
    return own == theirs or (is_other_format and own[:3] == theirs[:3])


def families_of(tables: Mapping[int, Table]) -> list[Family]:
    by_keys: dict[frozenset[str], dict[int, Table]] = defaultdict(dict)
    for place, table in tables.items():
        if table.height and table.header:
            by_keys[frozenset(header_of(table).keys)][place] = table
    counts = Counter(sense for keys in by_keys for sense in {*map(sense_of, keys)})
    groups: list[dict[int, Table]] = []
    holding: dict[str, list[int]] = defaultdict(list)
    for keys, own in sorted(by_keys.items(), key=lambda item: -len(item[0])):
        # Two that are alike share over half of their names, so one of the rarer half.
        senses, table = sorted({*map(sense_of, keys)}, key=counts.__getitem__), next(iter(own.values()))
        near = Counter(number for sense in senses[: len(senses) // 2 + 1] for number in holding[sense][-50:])
        group = next((groups[at] for at, _ in near.most_common(5) if _is_like(groups[at], table)), None)
        if group is None:
            for sense in senses:
                holding[sense].append(len(groups))
            groups.append(group := {})
        group |= own
    return sorted(map(family_of, groups), key=lambda family: min(family.tables))


def _is_like(group: Mapping[int, Table], table: Table) -> bool:
    """Files of one series may gain or rename a column, and must not fall apart for that."""
    first = next(iter(group.values()))
    if len(first.header) - len(table.header) > MAX_ODD_COLUMNS:
        return False
    odd, paired = unpaired(first, table), sum(place >= 0 for place in aligned(first, table))
    return not odd or (len(odd) <= min(paired, MAX_ODD_COLUMNS) and _are_siblings(first, table))


def _are_siblings(one: Table, other: Table) -> bool:
    """Their names differ only in a period or a region, and none of their odd columns is a period."""
    pair = [Naming.of(table) for table in (one, other)]
    if pair[0].levels[:3] == pair[1].levels[:3] or any(split_period([key]) for key in unpaired(one, other)):
        return False
    labels = labels_of([Naming((*naming.levels[:3], "", "")) for naming in pair]).columns
    return bool(labels) and all(label.periods or label.name not in LEVELS for label in labels)
