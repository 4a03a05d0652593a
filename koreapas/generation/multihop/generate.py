"""From Knowledge to a data set in the official format."""

import hashlib
import random
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from koreapas.atomic import atomic
from koreapas.datasets.two_wiki import Record, write_two_wiki
from koreapas.errors import KoreapasError
from koreapas.files import write_json
from koreapas.generation.multihop.distractors import contexts
from koreapas.generation.multihop.knowledge import Knowledge
from koreapas.generation.multihop.questions import Builder, Question
from koreapas.generation.multihop.splits import SingleHop, solved_by_overlap, split

FORMAT_VERSION, VERSION_KEY = 1, "koreapas_multihop"


def generate(
    knowledge: Knowledge,
    seed: int = 0,
    count: int = 10_000,
    held_out: float = 0.1,
    single_hop: SingleHop = solved_by_overlap,
) -> tuple[dict[str, list[Record]], dict[str, Any]]:
    """The splits and their statistics. At most `count` each of chains, comparisons and bridge comparisons."""
    rng = random.Random(seed)
    builder = Builder(knowledge, rng)
    kinds = [builder.chains(), builder.comparisons(is_bridged=False), builder.comparisons(is_bridged=True)]
    made = (question for kind in kinds for question in islice(kind, count))
    questions = list({one.text: one for one in tqdm(made, "Building questions", leave=False, delay=2)}.values())
    if not questions:
        reasons = dict((builder.rejected + knowledge.skipped).most_common(4))
        raise KoreapasError(
            f"no question could be made ({reasons or 'no facts join or compare'}); see docs/multihop.md"
        )
    order = {entity: place for place, entity in enumerate(builder.entities)}
    questions.sort(key=lambda one: max(order[subject] for subject in one.subjects))
    found = tqdm(contexts(knowledge, questions, rng), "Finding distractors", len(questions), leave=False, delay=2)
    records = [_record(knowledge, question, entities) for question, entities in zip(questions, found)]
    is_easy = [single_hop(record) for record in tqdm(records, "Trying one hop", leave=False, delay=2)]
    splits = split(records, [question.subjects for question in questions], is_easy, held_out, builder.rejected)
    return splits, {
        VERSION_KEY: FORMAT_VERSION,
        "language": knowledge.language.code,
        "seed": seed,
        "triples": sum(len(values) for facts in knowledge.facts.values() for values in facts.values()),
        "splits": {name: _statistics(some) for name, some in splits.items()},
        "rejected": dict((+builder.rejected).most_common()),
        "skipped": dict(knowledge.skipped.most_common()),
    }


def _record(knowledge: Knowledge, question: Question, entities: list[str]) -> Record:
    paragraphs = [knowledge.paragraph(entity) for entity in entities]
    said = {step.value: step.said for step in question.steps}  # a bridge keeps one name through the evidence
    return Record(
        id=hashlib.sha256(question.text.encode()).hexdigest()[:32],
        type=question.type,
        question=question.text,
        context=[(one.title, one.sentences) for one in paragraphs],
        supporting_facts=[*dict.fromkeys((knowledge.title(step.subject), step.sentence) for step in question.steps)],
        evidences=[
            (said.get(one.subject, knowledge.name(one.subject)), one.relation, one.said) for one in question.steps
        ],
        answer=question.answer,
        rendered=[one.title for one in paragraphs if one.is_rendered],
    )


def _statistics(records: list[Record]) -> dict[str, Any]:
    answers = Counter(record.answer for record in records)
    return {
        "questions": len(records),
        "by_type": dict(sorted(Counter(record.type for record in records).items())),
        "yes": answers["yes"],
        "no": answers["no"],
        "question_words": round(sum(len(record.question.split()) for record in records) / max(1, len(records)), 1),
        "with_rendered_paragraphs": sum(bool(record.rendered) for record in records),
    }


def write_data_set(folder: Path, splits: dict[str, list[Record]], statistics: dict[str, Any]) -> None:
    with atomic(folder) as scratch:
        for name, records in splits.items():
            write_two_wiki(scratch / f"{name}.json", records)
        write_json(scratch / "statistics.json", statistics)
