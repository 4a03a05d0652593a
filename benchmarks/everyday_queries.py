"""Run the queries that were written for the questions of $KOREAPAS_DATA/everyday, with no model.

A question that a query answers and the parser does not is the parser's fault, and not the engine's. Each line of
everyday_queries.jsonl has the question's line number, its file and a model-written query.
"""

import json
from functools import cache
from pathlib import Path

from support import DATA

import koreapas
from koreapas.evaluation.everyday import read_cases


def main() -> None:
    cases = [case for (case,) in read_cases(DATA / "everyday/questions.jsonl", DATA / "everyday/files")]
    records = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()]
    read = cache(koreapas.read_tables)
    right = 0
    for record in records:
        case = cases[record["line"] - 1]
        answer = koreapas.run(read(case.file, sheet=case.sheet), koreapas.Query.from_dict(record["query"]))
        right += case.is_right(answer.items)
        if not case.is_right(answer.items):
            print(
                f"line {record['line']}: {case.question} gives {answer.text}, not {case.accepted[0]}", answer.warnings
            )
    answerable = sum(bool(case.accepted) and case.area != "documents" for case in cases)
    print(f"{right} right of {answerable} answerable questions, with {len(records)} queries")


if __name__ == "__main__":
    main()
