"""Reading a column's cells as figures, in the unit that they or their table state."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from koreapas.tables.column import Column, Kind, settled
from koreapas.tables.stated_units import header_unit, row_unit, table_unit, unit_columns
from koreapas.tables.table import Table
from koreapas.values.codes import dense_codes, distinct_texts, first_rows
from koreapas.values.figures import Figure, read_figure
from koreapas.values.folding import fold
from koreapas.values.texts import Texts
from koreapas.values.units import CLOCK, Unit, stated_unit

SMALL_COUNT = 3  # a column of counts that comes as low as this, and never to 0, prints 0 as a dash
FLOAT_DIGITS = 15
NO_READING = re.compile(r"-9{3,}(?:\.[09]+)?")

_ABBREVIATED = re.compile(r"([\d,.]+) ?([KMB])")
_POWERS = {"K": 3, "M": 6, "B": 9}
_LARGE_COUNTS = re.compile(r"거래량|조회|구독|팔로|좋아요|시가총액|volume|vol\.|views|followers|likes")
_SIGNED_DIGITS = r"-?(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|[0-9]{1,15})(?:\.[0-9]{1,20})?"
_ENDINGS = "%원명개건"


class _Plain(NamedTuple):
    """Of a column's many texts, those that are digits with one ending. They all mean the same but for their size."""

    places: np.ndarray  # among the distinct texts
    values: np.ndarray
    decimals: int
    ending: str


def number_column(table: Table, place: int, name: str, cells: Texts) -> Column:
    stated, stated_of_row = _stated_units(table, place)
    plain = _plain_figures(cells, stated) if cells.is_many else None
    if plain is None:
        column = _read_each(name, cells.distinct, cells.codes, stated, stated_of_row)
    else:
        column = _read_together(name, cells, plain, stated, stated_of_row)
    is_small = column.decimals == 0 and 0 < np.fmin.reduce(column.values, initial=np.inf) <= SMALL_COUNT
    dash_is_nil = bool(is_small and not column.is_full and cells.places_of(["-"]))
    return column.changed(texts=cells.lazy_array, cells=cells, dash_is_nil=dash_is_nil)


def _read_each(
    name: str, texts: list[str], codes: np.ndarray, stated: list[Unit], stated_of_row: np.ndarray | None
) -> Column:
    figures = _figures(fold(name), texts, codes)
    usual = _usual_unit(figures, codes)
    pairs, pair_of_row = [(text, 0) for text in range(len(texts))], codes
    if stated_of_row is not None:  # the same text is another amount in a row with another unit
        pair_of_row, count = dense_codes(codes.astype(np.int64) * len(stated) + stated_of_row)
        rows = first_rows(pair_of_row, count)
        pairs = list(zip(codes[rows].tolist(), stated_of_row[rows].tolist()))
    amounts: list[Decimal | None] = []
    units: dict[Unit, int] = {}
    unit_of_pair = []
    for text, stated_place in pairs:
        figure = figures[text]
        unit = _unit_for(figure, stated[stated_place], usual)
        amounts.append(figure and figure.within(unit))
        unit_of_pair.append(units.setdefault(unit, len(units)) if figure else 0)
    values = np.array([np.nan if amount is None else float(amount) for amount in amounts], dtype=float)
    exact = settled(values, max((_decimals(amount) for amount in amounts if amount is not None), default=0))
    return Column(
        name,
        Kind.NUMBER,
        exact["values"][pair_of_row],
        decimals=exact["decimals"],
        units=tuple(units) or (stated[0],),
        unit_of_row=np.array(unit_of_pair)[pair_of_row] if len(units) > 1 else None,
        precise=lambda row: amounts[pair_of_row[row]] or Decimal(),
    )


def _plain_figures(cells: Texts, stated: list[Unit]) -> _Plain | None:
    last = cells.text(cells.count // 2)[-1:]
    ending = last if last in _ENDINGS else ""
    if ending and (len(stated) > 1 or stated[0].name not in ("", ending)):  # they may have to be converted
        return None
    # With an ending, a figure is read through a float.
    digits = rf"(?:[^1-9]*[1-9](?:\D*\d){{{FLOAT_DIGITS}}})" if ending else "^$"
    is_plain = cells.matching(f"^{_SIGNED_DIGITS}{ending}$") & ~cells.matching(f"^-999|^{digits}")
    # Two that are far below 0 show that -999 is a figure too.
    is_plain[np.flatnonzero(cells.matching(r"^-[\d,]{3}"))[:2]] = False
    if not is_plain.any():
        return None
    bare = cells.series.filter(is_plain).str.strip_chars_end(ending).str.replace_all(",", "", literal=True)
    fractions = bare.filter(bare.str.contains(".", literal=True)).str.strip_chars_end("0")
    decimals = (fractions.str.len_bytes() - fractions.str.find(".", literal=True) - 1).to_numpy().max(initial=0)
    return _Plain(np.flatnonzero(is_plain), bare.cast(float).to_numpy(), int(decimals), ending)


def _read_together(
    name: str, cells: Texts, plain: _Plain, stated: list[Unit], stated_of_row: np.ndarray | None
) -> Column:
    """The first plain text stands for them all, and the others are read one by one beside it."""
    is_read = np.ones(cells.count, dtype=bool)
    is_read[plain.places[1:]] = False
    places = is_read.cumsum() - 1
    places[plain.places] = places[plain.places[0]]
    column = _read_each(name, cells.texts_at(np.flatnonzero(is_read)), places[cells.codes], stated, stated_of_row)
    own = np.full(cells.count, np.nan)
    own[plain.places] = plain.values
    is_plain = ~np.isnan(own := own[cells.codes])
    if (column.unit_of_row is not None and plain.ending) or column.units[0].name != plain.ending != "":
        return _read_each(name, cells.distinct, cells.codes, stated, stated_of_row)

    def precise(row: int) -> Decimal:
        return Decimal(cells[row].removesuffix(plain.ending).replace(",", "")) if is_plain[row] else column.exact(row)

    decimals = None if column.decimals is None else max(column.decimals, plain.decimals)
    return column.changed(**settled(np.where(is_plain, own, column.values), decimals), precise=precise)


def _figures(header: str, texts: list[str], codes: np.ndarray) -> list[Figure | None]:
    """Each text's, where what it means may depend on the others."""
    rises = any("▽" in text for text in texts)  # beside it, △ points up and is no minus
    figures = [read_figure(text.replace("△", "") if rises else text) for text in texts]
    short = {
        at: found for at, text in enumerate(texts) if text[-1:] in _POWERS and (found := _ABBREVIATED.fullmatch(text))
    }
    if len({found[2] for found in short.values()}) > 1 or _LARGE_COUNTS.search(header):  # alone, 2.2M may be metres
        for at, found in short.items():
            figure = read_figure(found[1])
            figures[at] = figure and Figure(figure.size.scaleb(_POWERS[found[2]]), is_scaled=True)
    if (mark := _mark_of_no_reading(texts, codes)) is not None:
        figures[mark] = None
    return figures


def _mark_of_no_reading(texts: list[str], codes: np.ndarray) -> int | None:
    """An instrument writes -999 for a gap. It is that if it recurs where nothing else comes near it."""
    marks = [at for at, text in enumerate(texts) if text.startswith("-999") and NO_READING.fullmatch(text)]
    is_alone = len(marks) == 1 and sum(bool(re.match(r"-[\d,]{3}", text)) for text in texts) == 1
    return marks[0] if is_alone and (codes == marks[0]).sum() > 1 else None


def _decimals(amount: Decimal) -> int:
    return len(f"{amount:f}".partition(".")[2].rstrip("0"))


def _stated_units(table: Table, place: int) -> tuple[list[Unit], np.ndarray | None]:
    """The distinct ones and, if the rows state them, each row's place among them."""
    own = header_unit(table, place)
    general = own or table_unit(table, place) or ""
    if own or not (telling := unit_columns(table, place)):
        return [stated_unit(general)], None
    codes, count = np.zeros(table.height, dtype=np.int64), 1
    for cells in telling:
        codes, count = dense_codes(codes * cells.count + cells.codes)
    rows = np.sort(first_rows(codes, count))
    names, places = distinct_texts(row_unit(table, row, place) or general for row in rows.tolist())
    return [*map(stated_unit, names)], places[codes[rows].argsort()][codes]


def _usual_unit(figures: Sequence[Figure | None], codes: np.ndarray) -> Unit:
    """The one that most cells are written in. A few in % among bare numbers say nothing of those."""
    written: Counter[Unit] = Counter()
    for figure, count in zip(figures, np.bincount(codes).tolist()):
        if figure:
            written[figure.unit] += count
    bare = written.pop(Unit(), 0)
    usual = max(written, key=lambda unit: (written[unit], -unit.size), default=Unit())
    return Unit() if usual.dimension == "%" and bare > written[usual] else usual


def _unit_for(figure: Figure | None, stated: Unit, usual: Unit) -> Unit:
    """A cell's own unit wins, and is converted to its column's if it can be."""
    if figure is None or not figure.unit.name:
        return stated if stated.name else usual
    if figure.unit == CLOCK:
        return CLOCK
    return next((unit for unit in (stated, usual) if unit.name and unit.mixes_with(figure.unit)), figure.unit)
