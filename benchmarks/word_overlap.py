"""With no model, on KorWikiTQ dev: EM by word overlap, and how often a snapshot holds the answer's row."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from support import DATA

from koreapas.answers.answer import Choice
from koreapas.datasets.korwikitq import DEV_FILE, read_korwikitq
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.labels import find_label
from koreapas.encoding.shortlist import snapshot, synthetic_row
from koreapas.encoding.view import View
from koreapas.evaluation.predictions import prediction_frame, summarise, write_predictions
from koreapas.language.lexicon import read_lexicon, respell

examples, lexicon = read_korwikitq(DATA / "korwikitq" / DEV_FILE), read_lexicon()
choices, held = [], Counter()
for example in examples:
    table, question = example.table, respell(lexicon, example.question)
    view = View(
        question, table.heading, IndexedTable(table), np.arange(len(table.rows)), np.arange(len(table.header)), lexicon
    )
    # The best row; and in it the best-named column whose cell the question does not already quote.
    row = int(view.overlap.rows.argmax())
    column = int((view.overlap.headers - view.overlap.cells[row]).argmax())
    choices.append({"cell": Choice(row, column, table.rows[row][column], 0.0)})
    answer_row, answer_column = find_label(example).cell
    held["a synthetic row"] += synthetic_row(view)[answer_column] == answer_row
    for size in (2, 3, 5):
        held[f"{size} rows by overlap alone"] += answer_row in snapshot(view, size, with_ends=False)
        held[f"{size} rows with the ends"] += answer_row in snapshot(view, size)

predictions = prediction_frame(examples, choices, "cell")
summary = summarise(predictions)
print(f"word overlap: {summary['em']:.2f} EM, {summary['by_level']['5']['em']:.2f} on level 5")
for name, count in held.items():
    print(f"{name}: holds the answer for {100 * count / len(examples):.1f}%")
if sys.argv[1:]:
    write_predictions(predictions, Path(sys.argv[1]))
