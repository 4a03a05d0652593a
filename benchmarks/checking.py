"""What the default parser's check does to another model's answers. Its arguments: MODEL, and everyday or korwikitq."""

import sys
from collections import Counter
from functools import cache

from support import DATA

import koreapas
from koreapas.datasets.korwikitq import read_korwikitq
from koreapas.evaluation.everyday import read_cases

model, read = koreapas.load(sys.argv[1]), cache(koreapas.read_tables)
if sys.argv[2] == "everyday":
    cases = [turns[0] for turns in read_cases(DATA / "everyday/questions.jsonl", DATA / "everyday/files")]
    asked = [(read(one.file, sheet=one.sheet), one.question, one.is_right) for one in cases]
else:
    examples = read_korwikitq(DATA / "korwikitq/KorWikiTQ_ko_dev.json")
    asked = [([one.table], one.question, [one.answer].__eq__) for one in examples]

counts = {"unchecked": Counter(), "checked": Counter()}
for tables, question, is_right in asked:
    indexed, threshold = model._index(tables), model.blueprint.head.decline_below
    for name, answerer in (("unchecked", model.answerer.model), ("checked", model.answerer)):
        answer = answerer.answer(question, indexed, threshold, None).answer
        if answer.text is not None:
            counts[name].update(given=1, right=is_right(answer.items or [answer.text]))
for name, own in counts.items():
    wrong = 1 - own["right"] / own["given"]
    print(f"{name}: {own['right']} of {len(asked)} right ({own['right'] / len(asked):.1%}); {wrong:.1%} wrong")
