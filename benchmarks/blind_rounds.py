"""The blind rounds again, as a regression benchmark. Only a round's first try, in docs/results.md, was blind.

python benchmarks/blind_rounds.py [MODEL]
"""

import csv
import io
import json
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from support import DATA

import koreapas
from koreapas.evaluation.everyday import read_cases
from koreapas.files import read_text

FILES = (DATA / "korean_files").resolve()


def write_csv(path: Path, rows: list[list[str]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def make_file(line: dict, path: Path) -> None:
    """A folder of several files, a copy with English headers, or a file cut up by one column."""
    if "members" in line:
        path.mkdir(parents=True)
        for member in line["members"]:
            shutil.copy(FILES / member, path)
    elif "source" in line:
        header, *rows = filter(None, csv.reader(io.StringIO(read_text(FILES / line["source"]).lstrip("\ufeff"))))
        if "header" in line:
            return write_csv(path, [line["header"], *rows])
        at, parts = header.index(line["split_by"]), defaultdict(list)
        for row in rows:
            parts[row[at]].append(row[:at] + row[at + 1 :])
        for name, own in parts.items():
            write_csv(path / f"{name}.csv", [header[:at] + header[at + 1 :], *own])
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(FILES / line["file"], path)
    return None


model, read = koreapas.load(*sys.argv[1:]), cache(koreapas.read_tables)
for questions in sorted(Path(__file__).parent.glob("questions/blind-*.jsonl")):
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for line in map(json.loads, questions.read_text(encoding="utf-8").splitlines()):
            if not Path(folder, line["file"]).exists():
                make_file(line, Path(folder, line["file"]))
        for turns in read_cases(questions, Path(folder)):
            talk = model.conversation(read(turns[0].file, sheet=turns[0].sheet, cache=False))
            answers = [(talk.ask(case.question), case) for case in turns]
            for answer, case in answers[len(turns) > 1 :]:
                is_right, is_given = case.is_right(answer.items), answer.text is not None
                counts.update(asked=1, right=is_right, given=is_given, wrong=is_given and not is_right)
    right, wrong = counts["right"] / counts["asked"], counts["wrong"] / max(1, counts["given"])
    print(f"{questions.stem}: {right:.1%} of {counts['asked']} right, {wrong:.1%} of {counts['given']} answers wrong")
