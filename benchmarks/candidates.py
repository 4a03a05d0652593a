"""How often a parser's search finds the right answer at all. Its arguments: MODEL, wtq or sqa, and a dev file.

A follow-up goes on from a right reading of the turn before. With none, it counts as missed.
"""

import sys
from pathlib import Path

from tqdm import tqdm

import koreapas
from koreapas.datasets.sqa import read_sqa
from koreapas.datasets.wtq import read_wtq
from koreapas.systems.parser.lessons import Label, searched

parser = koreapas.load(sys.argv[1]).answerer
examples = {"wtq": read_wtq, "sqa": read_sqa}[sys.argv[2]](Path(sys.argv[3]))
by_table = {}
for example in examples:
    by_table.setdefault(id(example.table), []).append(example)
found = [
    Label.RIGHT in lesson.labels
    for own in tqdm(by_table.values(), "Searching")
    for *_, lesson in searched(own, parser.words, parser.network, parser.settings.parser.training)
]
print(f"{sum(found) / len(examples):.1%} of {len(examples):,}; {sum(found) / len(found):.1%} of those searched")
