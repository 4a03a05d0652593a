"""Answers and refusals on real files: two sets of model-written, model-labelled questions, and the shared cases."""

import json
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from support import DATA, same_number

import koreapas

model = koreapas.load(*[one for one in sys.argv[1:] if one != "--errors"])
tables_of = cache(lambda name: koreapas.read_tables(DATA / "user_files" / name))


def expected(case):
    """Ours name the answer by its row and column, so that no figure of other people's files is copied here."""
    if "row" not in case:
        return case.get("answer")
    rows = [(table, row) for table in tables_of(case["file"]) if case["column"] in table.header for row in table.rows]
    exact = [(table, row) for table, row in rows if set(case["row"]) <= set(row)]
    found = exact or [(table, row) for table, row in rows if all(word in " ".join(row) for word in case["row"])]
    (answer,) = {row[table.header.index(case["column"])] for table, row in found}
    return answer


for path in (*sorted(Path(__file__).parent.glob("user_questions*.jsonl")), DATA / "../cases/questions.jsonl"):
    asked, right = Counter(), Counter()
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        answer, right_text = model.ask(tables_of(case["file"]), case["question"]), expected(case)
        is_right = (
            same_number(answer.text, float(right_text)) if case["kind"] == "compute" else answer.text == right_text
        )
        asked[case["kind"]] += 1
        right[case["kind"]] += is_right
        if "--errors" in sys.argv and not is_right:
            said = answer.reason or answer.formula or answer.place.cell_name
            print(f"  {case['question']} {said} {answer.confidence:.2f}")
    print(path.name, ", ".join(f"{kind} {right[kind]}/{count}" for kind, count in asked.items()))
