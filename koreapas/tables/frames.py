"""polars and pandas frames as tables. Neither library is imported: the frame brings its own."""

from typing import Any

from koreapas.errors import KoreapasError
from koreapas.tables.table import Table, cell_text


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
    # Through text, a float32 0.1 stays 0.1.
    columns = [
        (series.cast(str).cast(float) if series.dtype.is_float() else series).to_list()
        for series in frame.iter_columns()
    ]
    return Table(frame.columns, list(zip(*columns)))  # type: ignore[arg-type]


def _from_pandas(frame: Any) -> Table:
    """An index is data if it has a name or holds anything but row numbers."""
    index = frame.index
    levels = [index.get_level_values(level).to_series() for level in range(index.nlevels)]
    if index.names == [None] and index.dtype.kind in "iu":
        levels = []
    names = [*index.names[: len(levels)], *frame.columns]
    columns = [_pandas_cells(series) for series in [*levels, *(series for _, series in frame.items())]]
    return Table([_joined(name) for name in names], list(zip(*columns)))  # type: ignore[arg-type]


def _pandas_cells(series: Any) -> list[Any]:
    narrow = str(series.dtype).lower() in ("float16", "float32")
    values = series.array if narrow else series.tolist()
    return [
        None if missing else float(str(value)) if narrow else value for value, missing in zip(values, series.isna())
    ]


def _joined(name: Any) -> str:
    parts = map(cell_text, name if isinstance(name, tuple) else [name])
    return " ".join(dict.fromkeys(part for part in parts if part))
