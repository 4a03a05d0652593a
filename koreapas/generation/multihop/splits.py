"""Splits that share no question entity, with hard and balanced dev and test sets."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from koreapas.datasets.two_wiki import YES_OR_NO, Record
from koreapas.generation.multihop.knowledge import mentions

# Whether a model that reads one paragraph at a time gets the answer.
SingleHop = Callable[[Record], bool]


def solved_by_overlap(record: Record) -> bool:
    """The filter that needs no model: the answer is in the sentence most like the question, but for its subject's."""
    if "comparison" in record.type:
        return False
    asked = _terms(record.question)
    sentences = [one for title, some in record.context if not mentions(record.question, title) for one in some]
    scores = [len(asked & _terms(sentence)) for sentence in sentences]
    best = [sentence for sentence, score in zip(sentences, scores) if score == max(scores)]
    return sum(mentions(sentence, record.answer) for sentence in best) > len(best) / 2


def _terms(text: str) -> set[str]:
    return {*re.findall("(?=([가-힣]{2}))", text), *re.findall(r"[a-z\d]{3,}", text.lower())}


def split(
    records: Sequence[Record],
    subjects: Sequence[Sequence[str]],
    is_easy: Sequence[bool],
    share: float,
    rejected: Counter[str],
) -> dict[str, list[Record]]:
    """Records on the same entities come near each other, so dev is cut from the start and test from the end."""
    hard = [number for number, easy in enumerate(is_easy) if not easy]
    counts = Counter(records[number].type for number in hard)
    # A type too rare to appear in every split stays in train, and does not shrink the others.
    counts = Counter({name: count for name, count in counts.items() if count >= 1 / max(share, 1e-9)})
    quota = min(round(share * len(records) / max(1, len(counts))), min(counts.values(), default=0) // 4)
    taken: dict[str, str] = {}
    held: dict[str, list[int]] = {}
    for name, order in (("dev", hard), ("test", hard[::-1])):
        chosen: dict[str, list[int]] = {kind: [] for kind in counts}
        free = [
            n for n in order if records[n].type in counts and all(taken.get(one, name) == name for one in subjects[n])
        ]
        for number in _alternating(records, free):
            chosen[records[number].type].append(number)
        size = min([quota, *map(len, chosen.values())])
        held[name] = sorted(number for numbers in chosen.values() for number in numbers[:size])
        taken |= {one: name for number in held[name] for one in subjects[number]}
    free = [number for number in range(len(records)) if not any(one in taken for one in subjects[number])]
    rejected["shares_an_entity_with_dev_or_test"] += len(records) - len(free) - sum(map(len, held.values()))
    train = {
        name: _alternating(records, [number for number in free if is_easy[number] == easy])
        for name, easy in (("train_medium", True), ("train_hard", False))
    }
    rejected["yes_and_no_balanced"] += len(free) - sum(map(len, train.values()))
    return {name: [records[number] for number in numbers] for name, numbers in (train | held).items()}


def _alternating(records: Sequence[Record], numbers: Sequence[int]) -> list[int]:
    """In each type, a yes or a no waits for its opposite, and is left out if none comes."""
    waiting: dict[tuple[str, str], list[int]] = {}
    kept = []
    for number in numbers:
        record = records[number]
        if record.answer not in YES_OR_NO:
            kept.append(number)
        elif opposite := waiting.get((record.type, "yes" if record.answer == "no" else "no")):
            kept += [opposite.pop(), number]
        else:
            waiting.setdefault((record.type, record.answer), []).append(number)
    return kept
