"""KorWikiTQ, as published: {"data": [{"T", "U", "QAS": {"qid", "question", "answer"}, "TBL"}]}."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from koreapas.datasets.example import Example, grid_table
from koreapas.datasets.json_records import data_records
from koreapas.errors import KoreapasError
from koreapas.files import existing_file
from koreapas.tables.table import Table, cell_text

TRAIN_FILE, DEV_FILE = "KorWikiTQ_ko_train.json", "KorWikiTQ_ko_dev.json"

_LEVEL = re.compile(r"_([1-5])$")


def read_korwikitq(path: str | Path) -> list[Example]:
    """Questions on one table share one Table, which keeps the official train file small in memory."""
    tables: dict[str, Table] = {}
    examples = []
    for number, record in enumerate(_records(path), start=1):
        try:
            key = repr((record["T"], record["TBL"]))
            if key not in tables:
                tables[key] = grid_table(record["TBL"], record["T"])
            qid, question, answer = (cell_text(record["QAS"][name]) for name in ("qid", "question", "answer"))
        except (LookupError, TypeError, KoreapasError) as error:
            raise KoreapasError(
                f"record {number} of {path} is not in KorWikiTQ's format ({error!r}); "
                "each needs T, TBL, and QAS with qid, question and answer"
            ) from error
        level = _LEVEL.search(qid)
        examples.append(Example(qid, question, tables[key], answer, level[1] if level else ""))
    return examples


def _records(path: str | Path) -> Iterator[Any]:
    with existing_file(path).open("rb") as stream:
        yield from data_records(stream, path)
