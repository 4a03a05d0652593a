"""2WikiMultiHopQA's measures: of the answer, the supporting facts, the evidence, and all three jointly."""

import math
import re
import string
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from koreapas.datasets.two_wiki import Prediction, Record, Triple
from koreapas.errors import KoreapasError

Aliases = Mapping[str, Sequence[str]]

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_VERDICTS = ("yes", "no", "noanswer")


class Score(NamedTuple):
    em: float = 0
    precision: float = 0
    recall: float = 0

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def _plain(text: str) -> str:
    return " ".join(text.lower().translate(_NO_PUNCTUATION).split())


def answer_score(predicted: str, expected: str) -> Score:
    ours, theirs = (re.sub(r"\b(?:a|an|the)\b", " ", _plain(text)).split() for text in (predicted, expected))
    if ours != theirs and any(" ".join(words) in _VERDICTS for words in (ours, theirs)):
        return Score()
    return _overlap((Counter(ours) & Counter(theirs)).total(), len(ours), len(theirs))._replace(em=ours == theirs)


def _overlap(right: int, predicted: int, expected: int) -> Score:
    return Score(right == predicted == expected, right / (predicted or 1), right / (expected or 1))


def _evidence_score(predicted: Sequence[Triple], record: Record, aliases: Aliases) -> Score:
    ours = {tuple(map(_plain, triple)) for triple in predicted}
    ids = (
        record.evidences_id
        if len(record.evidences_id) == len(record.evidences)
        else [("", "", "")] * len(record.evidences)
    )
    spellings = {
        tuple(map(_plain, triple)): [{*map(_plain, [name, *aliases.get(key, ())])} for name, key in zip(triple, keys)]
        for triple, keys in zip(record.evidences, ids)
    }
    # Two spellings of one triple are right only once.
    found = sum(
        any(all(name in names for name, names in zip(one, allowed)) for one in ours) for allowed in spellings.values()
    )
    return _overlap(min(found, len(ours)), len(ours), len(spellings))


def record_scores(record: Record, prediction: Prediction, aliases: Aliases) -> dict[str, Score]:
    """By the prefix of their names. A part that is not predicted scores nothing."""
    answer = facts = evidence = Score()
    if prediction.answer is not None:
        names = [record.answer, *aliases.get(record.answer_id or "", ())]
        answer = max((answer_score(prediction.answer, name) for name in names), key=lambda one: (one.f1, one.em))
    if prediction.facts is not None:
        ours, theirs = (
            {(title.lower(), n) for title, n in some} for some in (prediction.facts, record.supporting_facts)
        )
        facts = _overlap(len(ours & theirs), len(ours), len(theirs))
    if prediction.evidence is not None:
        evidence = _evidence_score(prediction.evidence, record, aliases)
    return {"": answer, "sp_": facts, "evi_": evidence, "joint_": Score(*map(math.prod, zip(answer, facts, evidence)))}


def summarise_multihop(
    records: Sequence[Record], predictions: Mapping[str, Prediction], aliases: Aliases | None = None
) -> dict[str, Any]:
    if not any(record.answer for record in records):
        raise KoreapasError("those records have no answers to score against")
    scores = [
        record_scores(one, predictions.get(one.id, Prediction(None, None, None)), aliases or {}) for one in records
    ]

    def means(some: list[dict[str, Score]]) -> dict[str, Any]:
        return {"count": len(some)} | {
            prefix + name: 100 * sum(getattr(one[prefix], name) for one in some) / len(some)
            for prefix in some[0]
            for name in ("em", "f1")
        }

    types = sorted({record.type for record in records})
    return means(scores) | {
        "unpredicted": sum(record.id not in predictions for record in records),
        "by_type": {
            name: means([one for one, record in zip(scores, records) if record.type == name]) for name in types
        },
    }
