"""A model on the questions of $KOREAPAS_DATA/everyday: right, wrong and declined, and the time that one takes.

python benchmarks/everyday.py [MODEL]
"""

import statistics
import sys
import time
from collections import Counter
from functools import cache

from support import DATA

import koreapas
from koreapas.evaluation.everyday import read_cases

AREAS = ("statistics", "records", "business")

model, read, folder = koreapas.load(*sys.argv[1:]), cache(koreapas.read_tables), DATA / "everyday"
for name in ("questions", "conversations"):
    counts, seconds, asked = Counter(), [], set()
    for turns in (turns for turns in read_cases(folder / f"{name}.jsonl", folder / "files") if turns[0].area in AREAS):
        talk = model.conversation(read(turns[0].file, sheet=turns[0].sheet))
        for number, case in enumerate(turns):
            started = time.perf_counter()
            answer = talk.ask(case.question)
            if case.file in asked:
                seconds.append(time.perf_counter() - started)
            asked.add(case.file)
            if number or len(turns) == 1:
                is_right, is_given = case.is_right(answer.items), answer.text is not None
                counts.update(asked=1, right=is_right, given=is_given, wrong=is_given and not is_right)
    print(
        f"{name}: {counts['right'] / counts['asked']:.1%} of {counts['asked']} right, "
        f"{counts['wrong'] / max(1, counts['given']):.1%} of {counts['given']} answers wrong, "
        f"{1000 * statistics.median(seconds):.0f} ms at the median after a file's first"
    )
