"""KorWikiTQ, as published: {"data": [{"T", "U", "QAS": {"qid", "question", "answer"}, "TBL"}]}."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from koreapas.answers.scoring import MISSING_PARTS
from koreapas.datasets.example import Example, grid_table
from koreapas.datasets.json_records import data_records
from koreapas.errors import KoreapasError
from koreapas.files import atomic, existing_file
from koreapas.tables.table import Table, cell_text

TRAIN_FILE, DEV_FILE = "KorWikiTQ_ko_train.json", "KorWikiTQ_ko_dev.json"
FORMAT_VERSION, VERSION_KEY = 1, "koreapas_questions"  # of the files that we write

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
            cell, missing = record["QAS"].get("cell"), record["QAS"].get("missing")
            if missing not in (None, *MISSING_PARTS) or (cell and tables[key].rows[cell[0]][cell[1]] != answer):
                raise KoreapasError("its cell does not hold its answer, or missing is not entity or attribute")
        except (LookupError, TypeError, KoreapasError) as error:
            raise KoreapasError(
                f"record {number} of {path} is not in KorWikiTQ's format ({error!r}); "
                "each needs T, TBL, and QAS with qid, question and answer"
            ) from error
        level = _LEVEL.search(qid)
        examples.append(
            Example(qid, question, tables[key], answer, level[1] if level else "", cell and (cell[0], cell[1]), missing)
        )
    return examples


def write_korwikitq(path: Path, examples: Iterable[Example]) -> None:
    """With two more keys in QAS: cell, the answer's row and column; or missing, what the table lacks."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8") as stream:
        stream.write(f'{{"{VERSION_KEY}": {FORMAT_VERSION}, "data": [')
        for number, example in enumerate(examples):
            qas = {"qid": example.id, "question": example.question, "answer": example.answer}
            place = {"missing": example.missing} if example.missing else {"cell": example.cell}
            table = example.table
            record = {"T": table.title, "U": "", "QAS": qas | place, "TBL": [table.header, *table.rows]}
            stream.write(("," if number else "") + "\n" + json.dumps(record, ensure_ascii=False))
        stream.write("\n]}\n")


def _records(path: str | Path) -> Iterator[Any]:
    with existing_file(path).open("rb") as stream:
        yield from data_records(stream, path)
