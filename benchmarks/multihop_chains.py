"""How many of 2WikiMultiHopQA's two-hop chains the generator finds again, from their own paragraphs and triples."""

import random
from collections import Counter

from support import DATA

from koreapas.datasets.two_wiki import read_two_wiki
from koreapas.generation.multihop.knowledge import Knowledge
from koreapas.generation.multihop.questions import Builder, Rejected
from koreapas.generation.multihop.sources import add_records
from koreapas.systems.multihop.language import Language
from koreapas.systems.multihop.plans import hops_of

records = read_two_wiki(DATA / "multihop/2wiki_dev_350.json")
add_records(knowledge := Knowledge(Language.load("en")), records)
builder = Builder(knowledge, random.Random(0))
found = {tuple((step.subject, step.relation) for step in question.steps) for question in builder.chains()}

for name, types in {
    "chains": ("compositional", "inference"),
    "within bridge comparisons": ("bridge_comparison",),
}.items():
    outcomes = Counter()
    for hops in (hops_of(record) for record in records if record.type in types):
        for first, second in zip(hops, hops[len(hops) // 2 :]):
            outcome = "found" if ((first.title, first.relation), (second.title, second.relation)) in found else None
            try:
                builder.chain(first.title, first.relation, second.relation)
            except Rejected as reason:
                outcome = str(reason)
            outcomes[outcome or "no_template"] += 1
    print(f"{name}: {100 * outcomes['found'] / outcomes.total():.1f}% of {outcomes.total()}", outcomes.most_common())
