"""Tables with labelled columns: SOTAB, DODUO's WikiTable files, our own format, and headers taken as labels."""

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from koreapas.errors import KoreapasError, record_fault
from koreapas.files import existing_file, read_text
from koreapas.tables.table import Table, cell_text
from koreapas.text import tidy

Labels = tuple[str, ...]


@dataclass(frozen=True)
class LabelledTable:
    id: str
    table: Table
    types: dict[int, Labels] = field(default_factory=dict)
    relations: dict[tuple[int, int], Labels] = field(default_factory=dict)

    def __post_init__(self) -> None:
        columns = {*self.types, *(column for pair in self.relations for column in pair)}
        if not self.table.rows or not columns <= set(range(len(self.table.header))):
            raise KoreapasError("it has no rows, or a label for a column that it lacks")
        if any(first == second for first, second in self.relations):
            raise KoreapasError("it relates a column to itself")


def _labels(given: Any) -> Labels:
    return tuple(dict.fromkeys(filter(None, map(cell_text, given if isinstance(given, list) else [given]))))


def _by_column(given: list[Any]) -> dict[int, Labels]:
    if not isinstance(given, list):
        raise TypeError("its labels are not a list")
    return {column: labels for column, labels in enumerate(map(_labels, given)) if labels}


def _sotab(record: Any, name: str, number: int) -> LabelledTable:
    table, labels = Table([], record["rows"]), _by_column(record["labels"])
    if "_CPA" in record["table_id"].upper():
        return LabelledTable(record["table_id"], table, relations={(0, c): one for c, one in labels.items() if c})
    return LabelledTable(record["table_id"], table, labels)


def _turl(record: Any, name: str, number: int) -> LabelledTable:
    """A column is a list of [[row, column], [entity, text]]. In a file of relations, labels start at column 1."""
    table_id, *_, columns, labels = record
    texts = [{row: text for (row, _), (_, text) in column} for column in columns]
    table = Table([], [[column.get(row, "") for column in texts] for row in sorted(set().union(*texts))])
    if "rel_extraction" in name:
        return LabelledTable(str(table_id), table, relations={(0, c + 1): one for c, one in _by_column(labels).items()})
    return LabelledTable(str(table_id), table, _by_column(labels))


def _own(record: Any, name: str, number: int) -> LabelledTable:
    relations = {(first, second): _labels(labels) for first, second, labels in record.get("relations", [])}
    labelled = {pair: labels for pair, labels in relations.items() if labels}
    return LabelledTable(
        str(record.get("id", number)), Table([], record["rows"]), _by_column(record.get("types", [])), labelled
    )


_PARSERS: dict[str, Callable[[Any, str, int], LabelledTable]] = {"sotab": _sotab, "turl": _turl, "columns": _own}


def read_columns(path: str | Path, data_format: str) -> list[LabelledTable]:
    """JSON Lines or, for turl, JSON; gzipped or not."""
    path, tables = existing_file(path), []
    try:
        text = gzip.decompress(path.read_bytes()).decode("utf-8-sig") if path.suffix == ".gz" else read_text(path)
        records = (
            json.loads(text) if data_format == "turl" else (json.loads(one) for one in text.split("\n") if one.strip())
        )
        for number, record in enumerate(records, start=1):
            tables.append(_PARSERS[data_format](record, path.name, number))
    except (ValueError, LookupError, TypeError, AttributeError, OSError, EOFError, RecursionError, zlib.error) as error:
        raise KoreapasError(
            f"record {len(tables) + 1} of {path} is not in the {data_format} format: {record_fault(error)}"
        ) from error
    if not (labelled := [table for table in tables if table.types or table.relations]):
        raise KoreapasError(f"{path} labels no column")
    return labelled


def frequent_headers(tables: Iterable[Table], least: int) -> list[str]:
    counts = Counter(name for table in tables for name in {*_filled_columns(table).values()})
    return sorted(name for name, count in counts.items() if count >= least)


def labelled_by_headers(tables: Iterable[Table], headers: Sequence[str], name: str) -> list[LabelledTable]:
    """The headers become types, and are taken off the tables."""
    labelled = (
        LabelledTable(
            f"{name}-{number}",
            Table([], table.rows),
            {c: (one,) for c, one in _filled_columns(table).items() if one in headers},
        )
        for number, table in enumerate(tables)
    )
    return [table for table in labelled if table.types]


def _filled_columns(table: Table) -> dict[int, str]:
    return {c: tidy(name) for c, name in enumerate(table.header) if tidy(name) and any(map(tidy, table.column(c)))}
