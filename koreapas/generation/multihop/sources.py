"""Reading triples, names and paragraphs into Knowledge. docs/multihop.md has the formats."""

import bz2
import calendar
import csv
import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from koreapas.datasets.two_wiki import Context, Record, parse_context
from koreapas.errors import KoreapasError, record_fault
from koreapas.files import existing_file, read_json, read_text
from koreapas.generation.multihop.knowledge import Knowledge, Paragraph
from koreapas.particles import fill_template
from koreapas.systems.multihop.language import Language
from koreapas.systems.multihop.plans import hops_of, without_qualifier
from koreapas.text import tidy

_SENTENCE_END = re.compile(r"(?<=[a-z\d가-힣)\"”]{2}[.?!])\s+(?=[^a-z])")
_WIKIDATA_TIME = re.compile(r"\+(\d+)-(\d\d)-(\d\d)")
_COLUMN_NAMES = {"subject": 0, "relation": 1, "property": 1, "predicate": 1, "object": 2}
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".json": open}


def _lines(path: Path) -> Iterator[str]:
    """A dump or a compressed file is streamed, and is UTF-8."""
    if path.suffix not in _OPENERS:
        yield from io.StringIO(read_text(path), newline=None)
        return
    with _OPENERS[path.suffix](existing_file(path), "rt", encoding="utf-8-sig") as stream:
        yield from stream


def each_line(path: Path, what: str, take: Callable[[str], None]) -> None:
    number = 0
    existing_file(path)
    try:
        for number, line in enumerate(tqdm(_lines(path), f"Reading {path.name}", leave=False, delay=2), start=1):  # noqa: B007
            if line.strip():
                take(line.rstrip("\r\n"))
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        EOFError,
        OSError,
        RecursionError,
        zlib.error,
        csv.Error,
    ) as error:
        raise KoreapasError(f"line {max(number, 1)} of {path} is not {what}: {record_fault(error)}") from error


def read_triples(knowledge: Knowledge, path: Path) -> None:
    """In that order, unless a header names the columns."""
    places: list[int] = []

    def take(line: str) -> None:
        fields = [*map(tidy, next(csv.reader([line], delimiter="\t")) if '"' in line else line.split("\t"))]
        names = [_COLUMN_NAMES.get(field.lower()) for field in fields]
        if {0, 1, 2} <= {*names}:
            places[:] = map(names.index, range(3))
            return
        if len(fields) <= max(places, default=2) or (not places and any(fields[3:])):
            raise ValueError(f"it has {len(fields)} fields")
        subject, relation, value = (fields[place] for place in places or range(3))
        if subject and value:
            knowledge.add(subject, relation, value)

    each_line(path, "a subject, a relation and an object, parted by tabs", take)


def read_names(knowledge: Knowledge, path: Path) -> None:
    found: dict[str, list[str]] = {}

    def take(line: str) -> None:
        record = json.loads(line)
        given = record.get(knowledge.language.code) or []
        if names := [*filter(None, map(tidy, [given] if isinstance(given, str) else given))]:
            found[record["id"]] = names

    each_line(path, "JSON with an id and names", take)
    # The order of aliases means little. The usual one is that which other names are built on: 프랑스의 대통령.
    uses = Counter(
        word for names in found.values() for word in {w.removesuffix("의") for n in names for w in n.split()}
    )
    for entity, names in found.items():
        knowledge.names[entity] = sorted(names, key=lambda name: -max(1, uses[name]))


def read_paragraphs(knowledge: Knowledge, path: Path) -> None:
    def take(line: str) -> None:
        record = json.loads(line)
        title = tidy(record["title"])
        entity = tidy(record.get("id", title))
        sentences = record["sentences"] if "sentences" in record else _SENTENCE_END.split(tidy(record["text"]))
        if isinstance(sentences, str):
            raise TypeError("its sentences are not a list")
        knowledge.articles[entity] = Paragraph(title, [*map(tidy, sentences)])
        known = knowledge.names.get(entity, [])
        knowledge.names[entity] = [
            *dict.fromkeys([without_qualifier(title), *map(tidy, record.get("aliases", [])), *known])
        ]
        if "type" in record:
            knowledge.types[entity] = tidy(record["type"])

    each_line(path, "JSON with a title and its sentences or text", take)


def read_context(path: Path) -> Context:
    """Paragraphs to answer from: as for `read_paragraphs`, or the context of a record."""
    if path.suffix != ".json":
        read_paragraphs(knowledge := Knowledge(Language.load("en")), path)
        return [(one.title, one.sentences) for one in knowledge.articles.values()]
    content = read_json(path)
    try:
        return parse_context(content["context"] if isinstance(content, dict) else content)
    except (LookupError, TypeError, ValueError) as error:
        raise KoreapasError(
            f"{path} must hold a list of [title, [sentences]], or a record with one as its context"
        ) from error


def read_wikidata(knowledge: Knowledge, path: Path) -> None:
    """The JSON dump, which has one entity a line. Only names in the language and known relations are kept."""
    code = knowledge.language.code

    def take(line: str) -> None:
        if line.strip() in ("[", "]"):
            return
        entity = json.loads(line.strip().removesuffix(","))
        labels = entity.get("labels") or {}
        if not (label := labels.get(code) or labels.get("mul")):
            return
        aliases = (entity.get("aliases") or {}).get(code, [])
        knowledge.names[entity["id"]] = [tidy(name["value"]) for name in (label, *aliases)]
        for relation, claims in (entity.get("claims") or {}).items():
            for claim in claims if relation in knowledge.language.by_property else ():
                value = claim["mainsnak"].get("datavalue")
                if value and claim.get("rank") != "deprecated" and (text := _wikidata_value(knowledge, value)):
                    knowledge.add(entity["id"], relation, text)

    each_line(path, "an entity of a Wikidata dump", take)


def _wikidata_value(knowledge: Knowledge, datavalue: dict[str, Any]) -> str | None:
    value = datavalue["value"]
    if datavalue["type"] == "wikibase-entityid":
        return value["id"]
    if datavalue["type"] == "quantity":  # one with a unit could not be compared without converting it
        return value["amount"].lstrip("+") if value.get("unit", "1") == "1" else None
    if datavalue["type"] != "time" or value["precision"] < 9 or not (found := _WIKIDATA_TIME.match(value["time"])):
        return None
    year, month, day = map(int, found.groups())
    frame = knowledge.language.words("frames", ("year", "month", "day")[min(value["precision"] - 9, 2)])[0]
    return fill_template(frame, year=str(year), month=str(month), day=str(day), name=calendar.month_name[month])


def add_records(knowledge: Knowledge, records: Sequence[Record]) -> None:
    """The paragraphs and evidence of questions in the official format. An entity is known by its title."""
    for record in records:
        knowledge.articles |= {title: Paragraph(title, sentences) for title, sentences in record.context}
    for record in records:
        for hop in hops_of(record):
            knowledge.add(hop.title, hop.relation, hop.leads_to or hop.value)
            for entity, name in ((hop.title, hop.subject), (hop.leads_to, hop.value)):
                if entity and name not in knowledge.aliases(entity):
                    knowledge.names[entity] = [*knowledge.aliases(entity), name]
