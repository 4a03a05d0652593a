"""Paragraphs that look relevant and are not: the nearest by bigram tf-idf that have a gold paragraph's type."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from tqdm import tqdm

from koreapas.generation.multihop.knowledge import Knowledge
from koreapas.generation.multihop.questions import Question

PARAGRAPHS = 10
NEAREST = 50
COMMON = 3000  # a term in more paragraphs says little, and would make the search quadratic
CHUNK = 256


def contexts(knowledge: Knowledge, questions: Sequence[Question], rng: random.Random) -> Iterator[list[str]]:
    """For each question, its paragraphs' entities, shuffled."""
    entities = sorted({*knowledge.articles, *filter(knowledge.is_named, knowledge.facts)})
    types = [knowledge.type_of(entity) for entity in entities]
    by_type: dict[str, list[int]] = {}
    for number, name in enumerate(types):
        by_type.setdefault(name, []).append(number)
    # Korean glues particles to words, so its unit is the pair of syllables.
    options = (
        {"analyzer": "char_wb", "ngram_range": (2, 2)} if knowledge.language.code == "ko" else {"ngram_range": (1, 2)}
    )
    hasher = HashingVectorizer(n_features=1 << 22, alternate_sign=False, norm=None, dtype=np.float32, **options)
    paragraphs = map(knowledge.paragraph, tqdm(entities, "Indexing paragraphs", leave=False, delay=2))
    counts = hasher.transform(" ".join([one.title, *one.sentences]) for one in paragraphs)
    weighting = TfidfTransformer(sublinear_tf=True).fit(counts)
    weights = weighting.transform(counts, copy=False)
    weights.data[np.bincount(weights.indices)[weights.indices] > COMMON] = 0
    weights.eliminate_zeros()
    by_term = weights.T.tocsr()

    for start in range(0, len(questions), CHUNK):
        some = questions[start : start + CHUNK]
        for question, scores in zip(some, weighting.transform(hasher.transform(q.text for q in some)) @ by_term):
            gold = {knowledge.title(step.subject): step.subject for step in question.steps}
            wanted = sorted({knowledge.type_of(entity) for entity in gold.values()})
            nearest = scores.indices[np.lexsort((scores.indices, -scores.data))[:NEAREST]].tolist()
            # Where too few of those have the type: others that have it, and then any.
            drawn = [
                n
                for pool in (*(by_type[name] for name in wanted), range(len(entities)))
                for n in rng.sample(pool, min(len(pool), 2 * PARAGRAPHS))
            ]
            for number in [n for n in nearest if types[n] in wanted] + drawn:
                if len(gold) < PARAGRAPHS and knowledge.paragraph(entities[number]).sentences:
                    gold.setdefault(knowledge.title(entities[number]), entities[number])
            yield rng.sample([*gold.values()], len(gold))
