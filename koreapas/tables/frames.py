"""polars and pandas frames as tables. Neither library is imported: the frame brings its own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.tables.table import Table, cell_text
from koreapas.text import UNTIDY, compose
from koreapas.values.codes import first_rows
from koreapas.values.texts import MANY, Texts, texts_of_frame


def as_table(source: Any) -> Table:
    if isinstance(source, Table):
        return source
    classes = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(source).__mro__}
    if ("polars", "LazyFrame") in classes:
        return _from_polars(source.collect())
    if ("polars", "DataFrame") in classes:
        return _from_polars(source)
    if ("pandas", "DataFrame") in classes:
        return _from_pandas(source)
    raise KoreapasError(
        f"expected a koreapas.Table or a polars or pandas frame, not {type(source).__name__}; "
        "read a file with koreapas.read_tables"
    )


def _from_polars(frame: Any) -> Table:
    if frame.height < MANY or not frame.width:
        return Table(frame.columns, list(zip(*map(_polars_cells, frame.iter_columns()))))  # type: ignore[arg-type]
    return Table.of_columns(frame.columns, [*map(_polars_texts, frame.iter_columns())])


def _polars_cells(series: Any) -> list[Any]:
    # Through text, a float32 0.1 stays 0.1.
    return (series.cast(str).cast(float) if series.dtype.is_float() else series).to_list()


def _polars_texts(series: Any) -> Texts:
    if series.dtype.is_integer() or series.dtype.to_python() is str:
        (texts,) = texts_of_frame(series.cast(str).to_frame("cells"))
        return texts.with_changes({place: compose(text) for place, text in texts.found(UNTIDY).items()})
    if not series.dtype.is_numeric() and not series.dtype.is_temporal():
        return Texts.of(map(cell_text, series.to_list()))
    codes = series.rank("dense").fill_null(0).to_numpy()
    return _coded(codes, lambda rows: _polars_cells(series.gather(rows)))


def _coded(codes: np.ndarray, cells_at: Callable[[np.ndarray], list[Any]]) -> Texts:
    """Rows with the same code have the same value, which is turned into text once."""
    firsts = first_rows(codes, int(codes.max()) + 1)
    rows = np.sort(firsts[firsts >= 0])
    places = np.zeros(len(firsts), dtype=np.int32)
    places[codes[rows]] = np.arange(len(rows))
    return Texts([""] * len(rows), places[codes]).rewritten([*map(cell_text, cells_at(rows))])


def _from_pandas(frame: Any) -> Table:
    """An index is data if it has a name or holds anything but row numbers."""
    index = frame.index
    is_numbering = index.names == [None] and index.dtype.kind in "iu"
    levels = [] if is_numbering else [index.get_level_values(level).to_series() for level in range(index.nlevels)]
    names = [*index.names[: len(levels)], *frame.columns]
    header, columns = [_joined(name) for name in names], [*levels, *(series for _, series in frame.items())]
    if len(frame) < MANY or not columns:
        return Table(header, list(zip(*map(_pandas_cells, columns))))  # type: ignore[arg-type]
    return Table.of_columns(header, [*map(_pandas_texts, columns)])


def _pandas_texts(series: Any) -> Texts:
    if str(series.dtype) == "object":  # in which 1 and True would be one value
        return Texts.of(map(cell_text, _pandas_cells(series)))
    return _coded(series.factorize()[0] + 1, lambda rows: _pandas_cells(series.iloc[rows]))


def _pandas_cells(series: Any) -> list[Any]:
    narrow = str(series.dtype).lower() in ("float16", "float32")
    values = series.array if narrow else series.tolist()
    pairs = zip(values, series.array.isna().tolist())
    return [None if missing else float(str(value)) if narrow else value for value, missing in pairs]


def _joined(name: Any) -> str:
    parts = map(cell_text, name if isinstance(name, tuple) else [name])
    return " ".join(dict.fromkeys(part for part in parts if part))
