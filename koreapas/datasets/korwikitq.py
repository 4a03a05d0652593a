"""KorWikiTQ, as published: {"data": [{"T", "U", "QAS": {"qid", "question", "answer"}, "TBL"}]}."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from koreapas.answers.answer import Turn
from koreapas.answers.operations import OPERATIONS, Cells
from koreapas.answers.scoring import MISSING_PARTS
from koreapas.atomic import atomic
from koreapas.datasets.example import Example, grid_table
from koreapas.datasets.json_records import data_records
from koreapas.errors import KoreapasError
from koreapas.files import check_version, existing_file
from koreapas.query.query import Query
from koreapas.tables.table import Table, cell_text

TRAIN_FILE, DEV_FILE = "KorWikiTQ_ko_train.json", "KorWikiTQ_ko_dev.json"
FORMAT_VERSION, VERSION_KEY = 3, "koreapas_questions"  # of the files that we write

_VERSION = re.compile(rb'\{\s*"%b":\s*(\d+)' % VERSION_KEY.encode())
_LEVEL = re.compile(r"_([1-5])$")


def read_korwikitq(path: str | Path) -> list[Example]:
    """Questions on one table share one Table, which keeps the official train file small in memory."""
    tables: dict[str, Table] = {}
    examples = []
    for number, record in enumerate(tqdm(_records(path), "Reading", unit=" questions", leave=False, delay=2), start=1):
        try:
            key = repr((record["T"], record["TBL"]))
            if key not in tables:
                tables[key] = grid_table(record["TBL"], record["T"])
            qid, question, answer = (cell_text(record["QAS"][name]) for name in ("qid", "question", "answer"))
            level = _LEVEL.search(qid)
            examples.append(
                _with_labels(Example(qid, question, tables[key], answer, level[1] if level else ""), record["QAS"])
            )
        except (LookupError, TypeError, KoreapasError) as error:
            raise KoreapasError(
                f"record {number} of {path} is not in KorWikiTQ's format ({error!r}); "
                "each needs T, TBL, and QAS with qid, question and answer"
            ) from error
    return examples


def _with_labels(example: Example, qas: dict[str, Any]) -> Example:
    """From the keys that only our own files have."""
    table, missing, operation = example.table, qas.get("missing"), qas.get("operation")
    cell = _cells([qas["cell"]], table)[0] if qas.get("cell") else None
    part = (qas["part"][0], qas["part"][1]) if qas.get("part") else None
    if cell and table.rows[cell[0]][cell[1]][slice(*part or [None])] != example.answer:
        raise KoreapasError("its cell does not hold its answer")
    if missing not in (None, *MISSING_PARTS) or operation not in (None, *OPERATIONS):
        raise KoreapasError(f"missing must be entity or attribute, and operation one of {', '.join(OPERATIONS)}")
    if previous := qas.get("previous"):
        previous = Turn(cell_text(previous["question"]), _cells(previous["cells"], table), previous["operation"])
    cells = _cells(qas.get("cells", ()), table)
    query = Query.from_dict(qas["query"]) if qas.get("query") else None
    example = replace(
        example, query=query, conversation=cell_text(qas.get("conversation", "")), unread=tuple(qas.get("unread", ()))
    )
    return replace(example, cell=cell, missing=missing, part=part, operation=operation, cells=cells, previous=previous)


def _cells(places: Iterable[Any], table: Table) -> Cells:
    cells = tuple((place[0], place[1]) for place in places)
    if not all(row in range(len(table.rows)) and column in range(len(table.header)) for row, column in cells):
        raise KoreapasError("it names a cell that is outside its table")
    return cells


def write_korwikitq(path: Path, examples: Iterable[Example]) -> None:
    """With more keys in QAS, which docs/few-labels.md lists."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8") as stream:
        stream.write(f'{{"{VERSION_KEY}": {FORMAT_VERSION}, "data": [')
        for number, example in enumerate(examples):
            qas = {"qid": example.id, "question": example.question, "answer": example.answer}
            labels = {
                name: getattr(example, name)
                for name in ("cell", "part", "operation", "cells", "missing", "unread", "conversation")
            }
            labels["query"] = example.query and example.query.to_dict()
            labels["previous"] = example.previous and asdict(example.previous)
            place = {name: label for name, label in labels.items() if label}
            table = example.table
            record = {"T": table.title, "U": "", "QAS": qas | place, "TBL": [table.header, *table.rows]}
            stream.write(("," if number else "") + "\n" + json.dumps(record, ensure_ascii=False))
        stream.write("\n]}\n")


def is_generated(path: Path) -> bool:
    return _version(path) is not None


def _version(path: Path) -> int | None:
    with path.open("rb") as stream:
        found = _VERSION.match(stream.read(100))
    return int(found[1]) if found else None


def _records(path: str | Path) -> Iterator[Any]:
    if version := _version(existing_file(path)):
        check_version(version, FORMAT_VERSION, path)
    with existing_file(path).open("rb") as stream:
        yield from data_records(stream, path)
