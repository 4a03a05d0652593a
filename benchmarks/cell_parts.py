"""The span head beside the whole cell, on 300 generated questions about real cells in unseen tables."""

import sys

from support import DATA

import koreapas
from koreapas.datasets.example import distinct_tables
from koreapas.datasets.korwikitq import DEV_FILE, TRAIN_FILE, read_korwikitq
from koreapas.evaluation.metrics import exact_match, syllable_f1
from koreapas.evaluation.predictions import table_json
from koreapas.generation.questions.parts import generate_parts
from koreapas.generation.questions.wording import Wording

COUNT = 300

train, dev = (distinct_tables(read_korwikitq(DATA / "korwikitq" / name)) for name in (TRAIN_FILE, DEV_FILE))
seen, wording = set(map(table_json, train)), Wording.load(seed=1)
unseen = {table_json(table): table for table in dev if table_json(table) not in seen}.values()
made = [example for n, table in enumerate(unseen) for example in generate_parts(table, 12, wording, str(n))]
examples = wording.rng.sample(made, COUNT)
choices = [by_scores["cell"] for by_scores in koreapas.load(sys.argv[1]).choose_all(examples)]

print(f"{COUNT} questions on {len(distinct_tables(examples))} tables")
print(f"right cell {100 * sum((c.row, c.column) == e.cell for c, e in zip(choices, examples)) / COUNT:.1f}")
whole = [example.table.rows[choice.row][choice.column] for choice, example in zip(choices, examples)]
for name, texts in {"span": [choice.text for choice in choices], "whole cell": whole}.items():
    em, f1 = (sum(map(score, texts, (e.answer for e in examples))) / COUNT for score in (exact_match, syllable_f1))
    print(f"{name}: EM {100 * em:.1f}, F1 {100 * f1:.1f}")
