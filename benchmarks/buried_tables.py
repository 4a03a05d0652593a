"""EM on KorWikiTQ when each table's rows are buried, as one block, among 500 rows of other tables of its width."""

import argparse
import random
from dataclasses import replace

import numpy as np
from support import DATA

import koreapas
from datamodules.questions import split_validation
from koreapas.datasets.korwikitq import DEV_FILE, TRAIN_FILE, read_korwikitq
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.labels import find_label
from koreapas.encoding.shortlist import shortlist
from koreapas.evaluation.predicting import predict
from koreapas.evaluation.predictions import summarise
from koreapas.language.matching import measure_overlap

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("--validation", action="store_true", help="use finetune_cpu's validation split, for tuning")
options = parser.parse_args()

train, dev = (read_korwikitq(DATA / "korwikitq" / name) for name in (TRAIN_FILE, DEV_FILE))
examples = split_validation(train, 0.1, "table", 0)[1] if options.validation else dev
tables = list({id(example.table): example.table for example in train + dev}.values())
rng = random.Random(0)
buried, held, is_clear = [], 0, []
for example in examples:
    own = example.table
    pool = [
        row for table in tables if len(table.header) == len(own.header) for row in table.rows if row not in own.rows
    ]
    others, start = rng.sample(pool, 500) if len(pool) >= 500 else rng.choices(pool, k=500), rng.randrange(501)
    table = koreapas.Table(own.header, others[:start] + own.rows + others[start:], own.title)
    buried.append(replace(example, table=table))
    held += start + find_label(example).cell[0] in shortlist(example.question, IndexedTable(table), table.heading)[0]

    scores = measure_overlap(example.question, table.header, table.rows, table.heading).rows
    others_best = np.delete(scores, np.s_[start : start + len(own.rows)]).max()
    is_clear.append(scores[start + find_label(example).cell[0]] > others_best)

model = koreapas.load(options.model)
print(f"the shortlist holds the answer's row for {100 * held / len(examples):.1f}%")
print(f"that row matches the question better than any foreign row for {100 * np.mean(is_clear):.1f}%")
for name, questions in (("alone", examples), ("buried", buried)):
    predictions = predict(model, questions)
    summary, clear = summarise(predictions), summarise(predictions.filter(np.array(is_clear)))
    levels = " ".join(f"{part['em']:.1f}" for part in summary["by_level"].values())
    print(f"{name:7}{summary['em']:.2f} EM; by level {levels}; {clear['em']:.2f} on those")
