"""Sums, counts and the like on real files: 60 model-written, model-labelled questions."""

import json
import operator
import re
import statistics
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from support import DATA, same_number

import koreapas

COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "==": operator.eq}
OPERATIONS = {"SUM": sum, "AVERAGE": statistics.mean, "MAX": max, "MIN": min, "DIFFERENCE": lambda v: abs(v[0] - v[1])}

tables_of = cache(lambda name: koreapas.read_tables(DATA / "user_files" / name))


def numbers(cells):
    return [float(cell.replace(",", "")) for cell in cells if re.fullmatch(r"-?[\d,]+(\.\d+)?", cell)]


def holds(cell, relation, value):
    if relation in COMPARISONS:
        return any(COMPARISONS[relation](number, value) for number in numbers([cell]))
    if relation == "has":
        return any(part in cell for part in ([value] if isinstance(value, str) else value))
    return cell in value if relation == "in" else cell != value


def expected(case):
    """Worked out here from the case's columns and conditions, with none of the library's arithmetic."""
    table = tables_of(case["file"])[0]
    rows = [dict(zip(table.header, row)) for row in table.rows]
    rows = [row for row in rows if all(holds(row[name], *test) for name, *test in case["where"])]
    cells = [row[name] for row in rows for name in case["columns"]]
    return len(rows) if case["operation"] == "COUNT" else OPERATIONS[case["operation"]](numbers(cells))


if __name__ == "__main__":
    model = koreapas.load(*[one for one in sys.argv[1:] if one != "--errors"])
    asked, right = Counter(), Counter()
    for case in map(json.loads, Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()):
        answer = model.ask(tables_of(case["file"]), case["question"])
        is_right = same_number(answer.text, expected(case))
        asked[case["operation"]] += 1
        right[case["operation"]] += is_right
        if "--errors" in sys.argv and not is_right:
            print(f"  {case['question']} {answer.reason or answer.formula or answer.text} {answer.confidence:.2f}")
    print(f"{right.total()}/{asked.total()}:", ", ".join(f"{name} {right[name]}/{n}" for name, n in asked.items()))
