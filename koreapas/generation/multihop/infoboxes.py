"""Infobox tables as triples. A row is taken only if it has one clear value."""

import json
import re
from pathlib import Path

from koreapas.generation.multihop.knowledge import Knowledge
from koreapas.generation.multihop.sources import each_line
from koreapas.systems.multihop.comparing import first_date
from koreapas.tables.readers.html import html_grids, parse_html
from koreapas.tables.readers.reading import read_tables
from koreapas.tables.readers.structure import tables_of
from koreapas.tables.table import Table
from koreapas.text import tidy

MAX_NAME_LENGTH = 30

_REMARK = re.compile(r" ?[(\[][^)\]]*[)\]]")
_LANGUAGE_LABEL = re.compile(r" \S+어:.*")
_KOREAN_NAME = re.compile(r"(?:\S+ )*?\S*[가-힣]\S*(?: (?:[A-Z]\. )?\S*[가-힣]\S*| \d+(?!\S))*")
_FIGURE = re.compile(r"(?:약 )?(\d[\d,]*(?:\.\d+)? ?(?:만 ?)?(?:명|쪽|평방도|제곱도)?)")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")


def read_infoboxes(knowledge: Knowledge, path: Path) -> None:
    """JSON Lines of {html, category}, or any file that has two-column tables with titles."""
    if ".jsonl" not in path.suffixes:
        for table in read_tables(path):
            _add(knowledge, table, "")
        return

    def take(line: str) -> None:
        record = json.loads(line)
        for table in [table for grid in html_grids(parse_html(record["html"])) for table in tables_of(grid)][:1]:
            _add(knowledge, table, record.get("category", ""))

    each_line(path, "JSON with the html of an infobox", take)


def _add(knowledge: Knowledge, table: Table, category: str) -> None:
    name, language = tidy(_REMARK.sub("", table.title)), knowledge.language
    if language.code == "ko":  # a caption goes on with the name in its own language
        name = found[0] if (found := _KOREAN_NAME.match(_LANGUAGE_LABEL.sub("", name))) else ""
    if len(table.header) != 2 or not 1 < len(name) <= MAX_NAME_LENGTH:
        knowledge.skipped["infobox_without_a_name"] += 1
        return
    if category:
        knowledge.types[name] = category
    relations = {label: relation for relation, labels in language.lists["infobox"].items() for label in labels}
    for label, text in table.rows:
        if label in relations:
            if value := _value(language.object_type(relations[label]), text, language.code):
                knowledge.add(name, relations[label], value)
            else:
                knowledge.skipped["infobox_value_unclear"] += 1


def _value(kind: str, text: str, code: str) -> str | None:
    text = tidy(_REMARK.sub("", text))
    if kind == "date":
        found = first_date(text) if len(set(_YEAR.findall(text))) == 1 else None
        return found and text[text.lower().find(found[1]) :][: len(found[1])]
    if kind == "number":
        return figure[1].strip() if (figure := _FIGURE.fullmatch(text)) else None
    # Lines of a list arrive joined by spaces, and a Korean country's name has none.
    is_list = re.search("[,/·→]", text) or (kind == "country" and code == "ko" and " " in text)
    return text if 1 < len(text) <= MAX_NAME_LENGTH and not is_list else None
