"""The paper's data sets in small, from the tables that ship with the library. Their figures prove nothing."""

import json
import random
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from tqdm import tqdm

from koreapas.atomic import atomic
from koreapas.datasets.korwikitq import DEV_FILE, TRAIN_FILE, write_korwikitq
from koreapas.files import write_json, write_text
from koreapas.generation.questions.embedded import embedded_tables
from koreapas.generation.questions.lookups import generate_questions
from koreapas.generation.questions.wording import Wording
from koreapas.generation.written.reading import blocks, read_block
from koreapas.particles import fill_template
from koreapas.tables.table import Table

MAX_CELLS = 100
DEV_TABLES, QUESTIONS_PER_TABLE = 80, 4
TABLES_PER_PAGE = 4
UNDESCRIBED_SHARE = 0.365  # as in KorWikiTabular


def write_toy_data(folder: Path) -> None:
    """KorWikiTQ's two files, KorWikiTabular, and a dump of the articles that its tables stand in."""
    rng, wording = random.Random(0), Wording.load(seed=0)
    shipped = embedded_tables() + [read_block(block, with_questions=False).table for block in blocks()]
    tables = [one for one in shipped if len(one.header) > 1 and len(one.rows) * len(one.header) <= MAX_CELLS]
    rng.shuffle(tables)
    splits = {DEV_FILE: range(DEV_TABLES), TRAIN_FILE: range(DEV_TABLES, len(tables))}
    pages = {
        f"표 모음 {start // TABLES_PER_PAGE}": tables[start : start + TABLES_PER_PAGE]
        for start in range(0, len(tables), TABLES_PER_PAGE)
    }
    with atomic(folder) as scratch:
        for name, numbers in splits.items():
            made = (
                generate_questions(tables[number], QUESTIONS_PER_TABLE, wording, f"toy{number}", unanswerable=0)
                for number in tqdm(numbers, "Generating questions", leave=False, delay=2)
            )
            write_korwikitq(scratch / name, (example for examples in made for example in examples))
        records = [_tabular_record(page, table, rng) for page, own in pages.items() for table in own]
        write_json(scratch / "KorWikiTabular.json", {"data": records})
        write_text(scratch / "articles.ndjson", "".join(_article(page, own) + "\n" for page, own in pages.items()))


def _tabular_record(page: str, table: Table, rng: random.Random) -> dict[str, Any]:
    description = "" if rng.random() < UNDESCRIBED_SHARE else _paragraph(table)
    return {"T": page, "U": "", "Description": description, "Caption": table.title, "TBL": [table.header, *table.rows]}


def _article(page: str, tables: Sequence[Table]) -> str:
    html = "".join(f"<p>{escape(_paragraph(table))}</p>" for table in tables)
    return json.dumps({"name": page, "article_body": {"html": html}}, ensure_ascii=False)


def _paragraph(table: Table) -> str:
    columns, rows = ", ".join(filter(None, table.header)), ", ".join(row[0] for row in table.rows[:3])
    return fill_template(
        "{title} 표는 {rows} 등의 {columns:을} 싣고 있다.", title=table.title or "이", rows=rows, columns=columns
    )
