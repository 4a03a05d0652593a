"""Reshaping a table, so that a query's steps can stay few."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import takewhile

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.tables.column import Column, Kind, settled
from koreapas.tables.header_paths import DatedName, split_period
from koreapas.tables.lineage import Lineage
from koreapas.tables.readers.limits import check_size
from koreapas.tables.stated_units import UNMEASURED
from koreapas.tables.times import column_of_periods
from koreapas.tables.totals.labels import Label
from koreapas.tables.totals.names import is_total_name
from koreapas.tables.totals.outline import find_outline
from koreapas.tables.typed import LABEL_COLUMNS, SUMMED_COLUMNS, TypedTable, distinct_names
from koreapas.values.periods import Period

PERIOD_NAME, ITEM_NAME, VALUE_NAME = "기간", "항목", "값"
_ACROSS = 1 << LABEL_COLUMNS  # the bit of the column that the headers become


def unpivot(table: TypedTable, places: Sequence[int] = (), name: str = "", value: str = "") -> TypedTable:
    """Headers become a column: the periods across the top if there are any, and otherwise the names of the figures.

    지역  2022 인구  2023 인구         지역  기간  인구
    동부        120        130   ->   동부  2022   120
                                      동부  2023   130
    """
    dated = {p: one for p in places or range(len(table.names)) if (one := split_period(table.column(p).path))}
    if len({one.period for one in dated.values()}) > 1 and len(dated) >= len(places):
        return _by_period(table, dated, name or PERIOD_NAME, value or VALUE_NAME, with_totals=not places)
    places = places or [
        p for p, one in enumerate(table.columns) if one.kind == Kind.NUMBER and not UNMEASURED.search(one.name)
    ]
    if not places:
        raise KoreapasError("the table has no columns of figures; name the columns")
    paths = [table.column(place).path or (table.names[place],) for place in places]
    shared = len([*takewhile(lambda level: len({*level}) == 1, zip(*(path[:-1] for path in paths)))]) * (len(paths) > 1)
    names = [" ".join(path[shared:]) if shared else table.names[place] for place, path in zip(places, paths)]
    heads = Column.of_texts(name or ITEM_NAME, names)
    depth = min(LABEL_COLUMNS, max(map(len, paths)))
    levels = [
        Column.of_texts("", [path[level] if level < len(path) else "" for path in paths]) for level in range(depth)
    ]
    return _reshaped(table, heads, {value or VALUE_NAME: list(places)}, levels)


def _by_period(table: TypedTable, dated: dict[int, DatedName], name: str, value: str, with_totals: bool) -> TypedTable:
    """Each thing that is measured stays a column of its own. 2018 합계 beside 2018 1월 is the year's figure."""
    is_plain = any(not one.rest for one in dated.values())
    written: dict[Period | str, str] = {}
    measures: dict[str, dict[Period | str, int]] = {}
    for place, one in dated.items():
        measure = "" if is_plain and is_total_name(one.rest) else one.rest
        if one.period not in measures.setdefault(measure or value, {}):  # a second stays as it is
            measures[measure or value][one.period] = place
            is_bare = table.column(place).path[-1:] == (table.names[place],) and not one.rest  # 3월, after 24.2월
            written.setdefault(one.period, table.names[place] if is_bare else one.written)
    for place, header in enumerate(table.names) if is_plain and with_totals else ():
        if place not in dated and is_total_name(header) and table.column(place).kind == Kind.NUMBER:
            measures[value][header], written[header] = place, header
    periods = [key if isinstance(key, Period) else None for key in written]
    heads = column_of_periods(name, periods, [*written.values()], table.first_term_year)
    places = {measure: [by_period.get(key, -1) for key in written] for measure, by_period in measures.items()}
    return _reshaped(table, heads, places, [heads])


def _reshaped(table: TypedTable, heads: Column, measures: dict[str, list[int]], levels: Sequence[Column]) -> TypedTable:
    """`measures` gives, for each new column, the old one under each head, or -1."""
    melted = {place for places in measures.values() for place in places}
    kept = [place for place in range(len(table.names)) if place not in melted]
    check_size(len(table) * len(heads), len(measures))
    rows, head = np.divmod(np.arange(len(table) * len(heads)), len(heads))
    names = distinct_names([*(table.names[place] for place in kept), heads.name, *measures])

    @cache
    def column(place: int) -> Column:
        if place < len(kept):
            return replace(table.column(kept[place]).take(rows), is_repeated=True)
        if place == len(kept):  # a header is no cell, so it rests on the one below it
            return replace(heads.take(head), name=names[place], lineage=column(place + 1).lineage, reveals=_ACROSS)
        places = np.array(list(measures.values())[place - len(kept) - 1])
        whole = stacked([table.column(old) for old in places[places >= 0]])
        among = np.where(places >= 0, (places >= 0).cumsum() - 1, -1)[head]
        return replace(whole.take(np.where(among >= 0, among * len(table) + rows, -1)), name=names[place], path=())

    is_total = _total_heads(table, next(iter(measures.values())), levels)
    source_rows = rows if table.source_rows is None else table.source_rows[rows]
    return TypedTable(names, column, table.hidden[rows] | _ACROSS * is_total[head], table.outline, source_rows)


def _total_heads(table: TypedTable, places: Sequence[int], levels: Sequence[Column]) -> np.ndarray:
    """By the rule for rows, on the table turned on its side."""
    sample = np.flatnonzero(table.hidden == 0)[:SUMMED_COLUMNS]
    figures = np.zeros((len(places), len(sample)))
    columns = {at: table.column(p) for at, p in enumerate(places) if p >= 0 and table.column(p).kind == Kind.NUMBER}
    scale = 10.0 ** max((column.decimals or 0 for column in columns.values()), default=0)
    for at, column in columns.items():
        figures[at] = np.nan_to_num(column.values[sample] * scale).round()
    labels = [Label(place, level) for place, level in enumerate(levels)]
    return find_outline(labels, figures, np.ones(len(places), dtype=bool)).hidden > 0


def stacked(columns: Sequence[Column]) -> Column:
    """One under another. Columns of different kinds become text, but an empty one goes with any."""
    first = next((column for column in columns if column.known.any()), columns[0])
    starts = np.cumsum([0, *map(len, columns)])

    def joined(arrays: Sequence[np.ndarray | None], nothing: object, dtype: type) -> np.ndarray | None:
        filled = [np.full(len(c), nothing, dtype) if one is None else one for one, c in zip(arrays, columns)]
        return None if all(one is None for one in arrays) else np.concatenate(filled)

    lineage = Lineage(parts=[column.lineage for column in columns], starts=starts)
    faults = joined([column.faults for column in columns], None, object)
    kinds = {Kind.DATE if one.kind.is_time else one.kind for one in columns if one.known.any()}
    if len(kinds) > 1 or first.kind.is_words:
        texts = [text for column in columns for text in column.all_shown()]
        return Column.of_texts(
            first.name, texts, first.kind if len(kinds) == 1 else Kind.TEXT, lineage=lineage, faults=faults
        )
    units = tuple(dict.fromkeys(unit for one in columns if one.known.any() for unit in one.units)) or first.units
    places = [np.array([units.index(unit) if unit in units else 0 for unit in one.units]) for one in columns]
    unit_of_row = np.concatenate([own[one.unit_places] for own, one in zip(places, columns)])
    decimals = [column.decimals for column in columns if column.known.any()]

    def precise(row: int) -> Decimal:
        number = int(np.searchsorted(starts, row, side="right")) - 1
        return columns[number].exact(row - starts[number])

    values = np.concatenate([column.values for column in columns])
    is_written = all(column.texts is not None for column in columns)
    return replace(
        first,
        **settled(values, None if None in decimals else max(filter(None, decimals), default=0)),
        lineage=lineage,
        texts=joined([column.texts for column in columns], "", object) if is_written else None,
        faults=faults,
        grains=joined([column.grains for column in columns], 0, np.int8),
        origins=_origins(columns),
        units=units,
        unit_of_row=unit_of_row if len(units) > 1 else None,
        precise=precise,
        dash_is_nil=any(column.dash_is_nil for column in columns),
        reveals=0,
        unrivalled=None,
    )


def _origins(columns: Sequence[Column]) -> np.ndarray | None:
    if all(column.origins is None for column in columns):
        return None
    own = np.concatenate([np.full(len(one), -1) if one.origins is None else one.origins for one in columns])
    return np.where(own < 0, -1 - np.arange(len(own)), own)
