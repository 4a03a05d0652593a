"""2WikiMultiHopQA's formats: records, predictions and aliases."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from koreapas.errors import KoreapasError, first_line, record_fault
from koreapas.files import read_json, read_text, write_json, write_text
from koreapas.text import compose

YES_OR_NO = ("yes", "no")

Fact = tuple[str, int]  # a title, and a sentence's number
Triple = tuple[str, str, str]
Context = list[tuple[str, list[str]]]


@dataclass(frozen=True)
class Record:
    id: str
    type: str
    question: str
    context: Context
    supporting_facts: list[Fact]
    evidences: list[Triple]
    answer: str
    answer_id: str | None = None
    evidences_id: list[Triple] = field(default_factory=list)
    rendered: list[str] = field(default_factory=list)  # the titles of paragraphs that were made from triples


@dataclass(frozen=True)
class Prediction:
    """A part that is None was not given."""

    answer: str | None
    facts: list[Fact] | None
    evidence: list[Triple] | None


def _facts(given: Any) -> list[Fact]:
    return [(compose(title), int(number)) for title, number in given]


def _triples(given: Any) -> list[Triple]:
    return [(compose(subject), compose(relation), compose(value)) for subject, relation, value in given]


def parse_context(given: Any) -> Context:
    if any(isinstance(sentences, str) for _, sentences in given):
        raise TypeError("a paragraph's sentences are not a list")
    return [(compose(title), [*map(compose, sentences)]) for title, sentences in given]


def read_two_wiki(path: str | Path) -> list[Record]:
    content, records = read_json(Path(path)), []
    try:
        for one in content if isinstance(content, list) else [{}]:
            records.append(
                Record(
                    str(one["_id"]),
                    one.get("type", ""),
                    compose(one["question"]),
                    parse_context(one["context"]),
                    _facts(one.get("supporting_facts", [])),
                    _triples(one.get("evidences", [])),
                    compose(one.get("answer") or ""),
                    one.get("answer_id"),
                    _triples(one.get("evidences_id") or []),
                    one.get("rendered", []),
                )
            )
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise KoreapasError(
            f"record {len(records) + 1} of {path} is not in 2WikiMultiHopQA's format: {record_fault(error)}"
        ) from error
    return records


def write_two_wiki(path: Path, records: Iterable[Record]) -> None:
    kept = ("type", "question", "context", "supporting_facts", "evidences", "answer", "rendered")
    lines = (
        json.dumps({"_id": one.id} | {name: getattr(one, name) for name in kept}, ensure_ascii=False) for one in records
    )
    write_text(path, "[\n" + ",\n".join(lines) + "\n]\n")


def read_predictions(path: Path) -> dict[str, Prediction]:
    content = read_json(path)
    try:
        answers, facts, evidence = content["answer"], content.get("sp", {}), content.get("evidence", {})
        return {
            key: Prediction(
                compose(answers[key]) if key in answers else None,
                _facts(facts[key]) if key in facts else None,
                _triples(evidence[key]) if key in evidence else None,
            )
            for key in answers | facts | evidence
        }
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise KoreapasError(
            f'{path} is not of the form {{"answer": {{id: text}}, "sp": {{id: [[title, sentence]]}}, '
            f'"evidence": {{id: [[subject, relation, object]]}}}}: {first_line(error)}'
        ) from error


def is_predictions(path: Path) -> bool:
    """The official format has no place for a version, so ours is known by its keys and its layout."""
    return list(read_json(path)) == ["answer", "sp", "evidence"] and read_text(path).split('"')[0].endswith("\n  ")


def write_predictions(path: Path, predictions: Mapping[str, Prediction]) -> None:
    parts = {"answer": "answer", "sp": "facts", "evidence": "evidence"}
    write_json(
        path, {key: {name: getattr(one, part) for name, one in predictions.items()} for key, part in parts.items()}
    )


def read_aliases(path: Path) -> dict[str, list[str]]:
    """id_aliases.json, which has a line for each entity."""
    text = read_text(path)
    try:
        lines = [json.loads(line) for line in text.split("\n") if line.strip()]
        return {one["Q_id"]: [*map(compose, one.get("aliases", []) + one.get("demonyms", []))] for one in lines}
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise KoreapasError(f"each line of {path} must be JSON with Q_id, aliases and demonyms") from error
