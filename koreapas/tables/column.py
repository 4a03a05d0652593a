"""One column's typed values, whether it was read from a file or worked out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.tables.lineage import Lineage
from koreapas.tables.word_order import text_key, words_in
from koreapas.values.codes import count_distinct, dense_codes, first_rows
from koreapas.values.figures import clock_text, decimal_of, plain_number
from koreapas.values.periods import Grain, Period, shifted
from koreapas.values.texts import Texts
from koreapas.values.truth import NO, YES
from koreapas.values.units import CLOCK, Unit

EXACT_FLOATS = 2.0**52  # below this, a float holds every whole number
MAX_DECIMALS = 12
COMPARED_DIGITS = 13  # of a quotient or a mean, whose last bits depend on the order of the arithmetic


class CellFault(KoreapasError):
    """The query fits the table, but a value that it needs cannot be had."""


class Kind(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    PERIOD = "period"
    CODE = "code"
    YES_NO = "yes/no"

    @property
    def is_words(self) -> bool:
        return self in (Kind.TEXT, Kind.CODE)

    @property
    def is_time(self) -> bool:
        return self in (Kind.DATE, Kind.PERIOD)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    # NaN where there is none. A number is in its unit, a date or period is its start in seconds, yes is 1, and a
    # text is its place in `words`.
    values: np.ndarray
    lineage: Lineage = field(default_factory=Lineage)
    texts: np.ndarray | None = None  # as the file has them; None if the values were worked out
    cells: Texts | None = None  # the same, each held once, for as long as `texts` is their array
    faults: np.ndarray | None = None  # for a row that has no value and must not be passed over, why; otherwise None
    path: tuple[str, ...] = ()  # the header's levels, from the top
    reveals: int = 0  # the bits of TypedTable.hidden that naming one of its values clears
    unrivalled: np.ndarray | None = None  # and for each row, those that all the rows with its value have

    words: Sequence[str] = ()  # of text or codes: the distinct ones, in order
    places: Mapping[str, int] = field(default_factory=dict)  # among them, by text_key

    units: tuple[Unit, ...] = (Unit(),)
    unit_of_row: np.ndarray | None = None  # places in `units`, if there are several
    decimals: int | None = None  # if known, the values are exact to so many
    precise: Callable[[int], Decimal] | None = None  # a row's value where a float cannot hold it
    dash_is_nil: bool = False  # statistics print a count of 0 as a dash
    origins: np.ndarray | None = None  # the same for the rows that one merged cell covers
    is_repeated: bool = False  # a view has copied its cells to several rows

    grains: np.ndarray | None = None  # of dates and periods
    first_term_year: int | None = None  # the year of 제1기, if the table says it

    @classmethod
    def of_texts(cls, name: str, texts: Iterable[str] | Texts, kind: Kind = Kind.TEXT, **more: Any) -> "Column":
        cells = texts if isinstance(texts, Texts) else Texts.of(texts)
        words, places, values = words_in(cells)
        return cls(name, kind, values[cells.codes], texts=cells.array, cells=cells, words=words, places=places, **more)

    @classmethod
    def of_words(cls, name: str, words: Sequence[str], values: np.ndarray, **more: Any) -> "Column":
        """For words with an order of their own, such as weekdays."""
        places = {text_key(word): place for place, word in enumerate(words)}
        return cls(name, Kind.TEXT, values, words=words, places=places, **more)

    def called(self, name: str) -> "Column":
        return self if name == self.name else self.changed(name=name)

    def changed(self, **changes: Any) -> "Column":
        """As dataclasses.replace, in a fifth of its time: a search makes thousands."""
        own = vars(self)
        changed = object.__new__(Column)
        vars(changed).update(zip(_FIELDS, map(own.__getitem__, _FIELDS)), **changes)
        return changed

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def written(self) -> Texts:
        """Its texts, each held once."""
        assert self.texts is not None
        return self.cells if self.cells is not None and self.cells.gave(self.texts) else Texts.of(self.texts)

    @cached_property
    def unit(self) -> Unit:
        """The one that all its figures have, or none."""
        used = {0} if self.unit_of_row is None else set(self.unit_of_row[self.known].tolist())
        return self.units[used.pop()] if len(used) == 1 else Unit()

    @property
    def unit_places(self) -> np.ndarray:
        return np.zeros(len(self), dtype=int) if self.unit_of_row is None else self.unit_of_row

    @cached_property
    def known(self) -> np.ndarray:
        return ~np.isnan(self.values)

    @cached_property
    def faulty(self) -> np.ndarray:
        return np.zeros(len(self), dtype=bool) if self.faults is None else self.faults.astype(bool)

    @cached_property
    def is_full(self) -> bool:
        return bool(self.known.all())

    @cached_property
    def magnitude(self) -> float:
        """No sum of its figures is larger."""
        return float(np.abs(self.values if self.is_full else self.values[self.known]).sum())

    @cached_property
    def listed(self) -> tuple[np.ndarray, int]:
        """Each row's place among its values, or -1 for a blank; and how many those are.

        Names are listed as the file lists them, and all else in its own order.
        """
        codes, count = dense_codes(self.order if self.is_full else self.order[self.known])
        if self.kind.is_words and self.texts is not None:
            codes = first_rows(codes, count).argsort().argsort()[codes]
        if self.is_full:
            return codes, count
        places = np.full(len(self), -1)
        places[self.known] = codes
        return places, count

    @cached_property
    def order(self) -> np.ndarray:
        """Equal where the values are the same, and sorted as they are."""
        if self.grains is not None:
            return self.values * len(Grain) + self.grains
        return self.values if self.kind != Kind.NUMBER or self.decimals is not None else significant(self.values)

    @cached_property
    def ends(self) -> np.ndarray:
        """Of dates and periods: the first second after each."""
        assert self.grains is not None
        return shifted(self.values, self.grains, 1)

    @cached_property
    def is_yearless(self) -> bool:
        """Such as 3월."""
        starts = self.values[self.known] if self.kind.is_time else self.values[:0]
        return len(starts) > 0 and not Period(starts[0], Grain.DAY).has_year

    def count_values(self, rows: np.ndarray | None = None) -> int:
        """How many different ones it has, or has in those rows, which are numbers and do not repeat."""
        if rows is None or len(rows) == len(self):
            return self._value_count
        return count_distinct(self.order[rows if self.is_full else rows[self.known[rows]]])

    @cached_property
    def _value_count(self) -> int:
        return count_distinct(self.order if self.is_full else self.order[self.known])

    def naming(self, rows: np.ndarray) -> np.ndarray:
        """The bits of TypedTable.hidden that are cleared by naming the values in the mask `rows`."""
        return rows * (self.reveals if self.unrivalled is None else self.reveals | self.unrivalled)

    def with_nil(self) -> "Column":
        """With 0 for each dash that stands for it."""
        if not self.dash_is_nil or self.texts is None:
            return self
        return self.changed(values=np.where(self.texts == "-", 0, self.values), dash_is_nil=False)

    def require(self, *kinds: Kind) -> "Column":
        if self.kind not in kinds:
            held = {Kind.TEXT: "text", Kind.YES_NO: "yes and no"}.get(self.kind, f"{self.kind}s")
            held = held if self.known.any() or not len(self) else "nothing"
            raise KoreapasError(f"{self.name} holds {held}, and this needs a {' or a '.join(kinds)}")
        return self

    def check(self, rows: np.ndarray | slice = slice(None)) -> "Column":
        """Refuses to go on if one of those rows has a fault."""
        if self.faults is not None and self.faulty[rows].any():
            raise CellFault(self.faults[rows][self.faulty[rows]][0])
        return self

    def failing(self, rows: np.ndarray, cause: str) -> "Column":
        """Without a value in those rows. It is an error only if one of them is used."""
        if not rows.any():
            return self
        faults = first_faults(self.faults, np.where(rows, cause, None))  # type: ignore[call-overload]
        return self.changed(values=np.where(rows, np.nan, self.values), faults=faults)

    def take(self, rows: np.ndarray) -> "Column":
        """-1 gives a row with no value."""
        has_gaps = bool(len(rows)) and rows.min() < 0

        def taken(array: np.ndarray | None, nothing: Any) -> Any:
            if array is None:
                return None
            return np.append(array, np.array([nothing], dtype=array.dtype))[rows] if has_gaps else array[rows]

        precise = self.precise
        return self.changed(
            values=taken(self.values, np.nan),
            lineage=self.lineage.through(lambda wanted: rows[wanted]),
            texts=taken(self.texts, ""),
            faults=taken(self.faults, None),
            unrivalled=taken(self.unrivalled, 0),
            unit_of_row=taken(self.unit_of_row, 0),
            origins=taken(self.origins, 0),
            grains=taken(self.grains, 0),
            precise=precise and (lambda row: precise(rows[row])),
        )

    def exact(self, row: int) -> Decimal:
        if self.decimals is not None:
            return Decimal(round(self.values[row] * 10**self.decimals)).scaleb(-self.decimals)
        return self.precise(row) if self.precise else decimal_of(self.values[row])

    def shown(self, row: int) -> str:
        """As the file has it or, if it was worked out, plainly. Empty if there is nothing."""
        if self.texts is not None and (self.texts[row] or self.kind != Kind.YES_NO):
            return self.texts[row]
        if not self.known[row]:
            return ""
        if self.grains is not None:
            return str(Period(self.values[row], Grain(self.grains[row])))
        if self.kind == Kind.NUMBER:
            return (clock_text if self.units == (CLOCK,) else plain_number)(self.exact(row))
        return (NO, YES)[int(self.values[row])] if self.kind == Kind.YES_NO else self.words[int(self.values[row])]

    def all_shown(self) -> list[str]:
        if self.texts is not None and self.kind != Kind.YES_NO:
            return self.texts.tolist()
        return [*map(self.shown, range(len(self)))]

    def as_text(self) -> "Column":
        return self if self.kind.is_words else self._as_text

    @cached_property
    def _as_text(self) -> "Column":
        texts = self.written if self.texts is not None else map(self.shown, range(len(self)))
        faults = self.faults if self.texts is None else None
        naming = {"reveals": self.reveals, "unrivalled": self.unrivalled}
        return Column.of_texts(self.name, texts, Kind.TEXT, lineage=self.lineage, faults=faults, **naming)

    def by_word(self, results: Sequence[Any], nothing: Any = np.nan, dtype: type = float) -> np.ndarray:
        """From a result for each of `words` to one for each row."""
        return np.array([*results, nothing], dtype=dtype)[np.where(self.known, self.values, -1).astype(int)]


_FIELDS = [one.name for one in fields(Column)]


def significant(values: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        scale = 10.0 ** (COMPARED_DIGITS - 1 - np.floor(np.log10(np.abs(values)))).clip(0, 200)
    return np.round(values * scale) / scale


def settled(values: np.ndarray, decimals: int | None, bound: float = 0.0) -> dict[str, Any]:
    """The fields `values` and `decimals`: rid of binary noise if they and `bound` are small enough to be exact."""
    largest = max(bound, np.fmax.reduce(np.abs(values), initial=0))
    if decimals is None or decimals > MAX_DECIMALS or largest * 10**decimals >= EXACT_FLOATS / 8:
        return {"values": values, "decimals": None}
    return {"values": np.round(values, decimals) + 0.0, "decimals": decimals}


def first_faults(*faults: np.ndarray | None) -> np.ndarray | None:
    """For each row, the first that there is."""
    found = None
    for some in (some for some in faults if some is not None):
        found = some if found is None else np.where(found.astype(bool), found, some)
    return found
