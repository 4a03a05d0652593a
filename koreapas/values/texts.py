"""A column's cells, with each distinct text held once, so that what is worked out of a text is worked out once."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from koreapas.values.codes import distinct_texts, first_rows

if TYPE_CHECKING:
    import polars as pl

MANY = 5000  # rows or texts, from which polars repays the time that importing it takes
# Folding changes none but these, apart from case and spacing.
UNUSUAL_LETTER = "[^ -_a-~가-힣]"


class Texts:
    """It is never changed. `distinct` is in order of appearance, and `codes` has each row's place in that."""

    def __init__(self, distinct: "list[str] | pl.Series", codes: np.ndarray) -> None:
        self.codes, self.count = codes, len(distinct)
        vars(self)["distinct" if isinstance(distinct, list) else "series"] = distinct

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Texts":
        return cls(*distinct_texts(cells))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.text(int(self.codes[row]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Texts) and np.array_equal(self.codes, other.codes) and self.distinct == other.distinct

    @cached_property
    def distinct(self) -> list[str]:
        return self.series.to_list()

    @cached_property
    def series(self) -> "pl.Series":
        import polars as pl

        return pl.Series(self.distinct, dtype=pl.String)

    @property
    def is_many(self) -> bool:
        return self.count >= MANY

    @cached_property
    def array(self) -> np.ndarray:
        """Each row's text."""
        return np.fromiter(self.distinct, dtype=object, count=self.count)[self.codes]

    @cached_property
    def lazy_array(self) -> np.ndarray:
        """The same, for a column whose texts are seldom read, as those of figures are."""
        return cast(np.ndarray, _TextsOnUse(self.series, self.codes)) if self.is_many else self.array

    @property
    def lazy_distinct(self) -> Sequence[str]:
        if "distinct" in vars(self):
            return self.distinct
        return cast(Sequence[str], _TextsOnUse(self.series, np.arange(self.count)))

    def gave(self, array: np.ndarray) -> bool:
        return array is vars(self).get("array") or array is vars(self).get("lazy_array")

    def text(self, place: int) -> str:
        return self.distinct[place] if "distinct" in vars(self) else self.series[place]

    def texts_at(self, places: np.ndarray) -> list[str]:
        if "distinct" in vars(self):
            return [*map(self.distinct.__getitem__, places.tolist())]
        return self.series.gather(places).to_list()

    def matching(self, pattern: str) -> np.ndarray:
        """For each distinct text, whether the pattern is found in it. Rust must read it as Python does."""
        if self.is_many:
            import polars as pl

            holds = self.series.to_frame("text").lazy().select(pl.col("text").str.contains(pattern))
            return holds.collect(engine="streaming").to_series().to_numpy()  # on all cores
        return np.fromiter(map(re.compile(pattern).search, self.distinct), dtype=bool, count=self.count)

    def found(self, pattern: str) -> dict[int, str]:
        """Those distinct texts, by their places."""
        places = np.flatnonzero(self.matching(pattern))
        return dict(zip(places.tolist(), self.texts_at(places)))

    def places_of(self, texts: Collection[str]) -> list[int]:
        """Of those that it has."""
        if self.is_many and texts:
            return self.series.is_in([*texts]).arg_true().to_list()
        wanted = set(texts)
        return [place for place, text in enumerate(self.distinct) if text in wanted] if wanted else []

    def rows_matching(self, pattern: str) -> np.ndarray:
        holds = self.matching(pattern)
        return holds[self.codes] if holds.any() else np.zeros(len(self), dtype=bool)

    def take(self, rows: np.ndarray | slice) -> "Texts":
        """A slice has a start, no step, and at least one row."""
        codes = self.codes[rows]
        if isinstance(rows, slice) and (before := self.codes[: rows.start].max(initial=-1) + 1) == codes.min():
            own = slice(int(before), int(codes.max()) + 1)  # no text above those rows recurs, so the order holds
            return Texts(self.distinct[own] if "distinct" in vars(self) else self.series[own], codes - before)
        firsts = first_rows(codes, self.count)
        kept = codes[np.sort(firsts[firsts >= 0])]
        places = np.zeros(self.count, dtype=codes.dtype)
        places[kept] = np.arange(len(kept))
        return Texts(self.texts_at(kept) if "distinct" in vars(self) else self.series.gather(kept), places[codes])

    def rewritten(self, texts: Sequence[str]) -> "Texts":
        """With those in place of the distinct ones. Some may now be the same."""
        if len(set(texts)) == self.count:
            return Texts(list(texts), self.codes)
        distinct, places = distinct_texts(texts)
        return Texts(distinct, places[self.codes])

    def with_changes(self, changes: dict[int, str]) -> "Texts":
        """Of distinct texts, by their places."""
        if all(self.text(place) == text for place, text in changes.items()):
            return self
        return self.rewritten([changes.get(place, text) for place, text in enumerate(self.distinct)])


class _TextsOnUse:
    """As an array of texts, of which none is made a Python string until it is read."""

    dtype = np.dtype(object)

    def __init__(self, distinct: "pl.Series", codes: np.ndarray) -> None:
        self._distinct, self._codes = distinct, codes

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, rows: Any) -> Any:
        if not isinstance(codes := self._codes[rows], np.ndarray):
            return self._distinct[int(codes)]
        taken = _TextsOnUse(self._distinct, codes)
        return taken if len(codes) >= MANY else np.asarray(taken)

    def __array__(self, *_: Any, **__: Any) -> np.ndarray:
        return np.fromiter(self.tolist(), dtype=object, count=len(self))

    def __iter__(self) -> Iterator[str]:
        return iter(self.tolist())

    def __eq__(self, other: Any) -> Any:
        return np.asarray(self) == other

    def tolist(self) -> list[str]:
        return self._distinct.gather(self._codes).to_list()


def texts_of_frame(frame: "pl.DataFrame") -> list[Texts]:
    """Of columns of text, on all cores. A null is empty."""
    import polars as pl

    frame, rows = frame.fill_null(""), np.arange(frame.height, dtype=np.int32)
    numbered = frame.with_row_index(" row")
    firsts = numbered.select(pl.col(" row").first().over(name).alias(name) for name in frame.columns)
    found = []
    for name in frame.columns:
        first = firsts[name].to_numpy()
        is_first = first == rows
        distinct = frame[name].filter(is_first).rechunk()
        codes = (is_first.cumsum(dtype=np.int32) - 1)[first]
        found.append(Texts(distinct if len(distinct) >= MANY else distinct.to_list(), codes))
    return found
