"""Questions on real files, with their expected answers: reading them, and judging an answer."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from koreapas.tables.column import text_key
from koreapas.values.figures import read_figure
from koreapas.values.periods import read_period

TOLERANCE = 0.0055  # an expected figure has two decimals

_UNIT_AFTER = re.compile(r"(?<=\d)[^\d십백천만억조]{1,4}$")


@dataclass(frozen=True)
class Case:
    file: Path
    question: str
    accepted: list[Any]  # each a text or a list of them; none if the right thing is to decline
    is_ordered: bool = False
    sheet: int | str | None = None
    area: str = ""
    kind: str = ""

    def is_right(self, items: Sequence[str]) -> bool:
        if not self.accepted:
            return not items
        return any(self._matches(list(items), one if isinstance(one, list) else [one]) for one in self.accepted)

    def _matches(self, items: list[str], expected: list[str]) -> bool:
        if len(items) != len(expected):
            return False
        if self.is_ordered:
            return all(map(same_item, items, expected))
        return all(sum(same_item(item, one) for item in items) == expected.count(one) for one in expected)


def read_cases(folder: Path, name: str = "questions.jsonl") -> list[Case]:
    with (folder / name).open(encoding="utf-8") as lines:
        return [case_of(json.loads(line), folder) for line in lines]


def case_of(record: dict[str, Any], folder: Path) -> Case:
    return Case(
        folder / "files" / record["file"],
        record["question"],
        [] if record["answer"] is None else [record["answer"], *record.get("also", [])],
        bool(record.get("ordered")),
        record.get("sheet"),
        record.get("area", ""),
        record.get("kind", ""),
    )


def same_item(given: str, expected: str) -> bool:
    first, second = given.rsplit(": ", 1), str(expected).rsplit(": ", 1)
    return len(first) == len(second) and all(map(_same_value, first, second))


def _same_value(given: str, expected: str) -> bool:
    if text_key(given) == text_key(expected):
        return True
    first, second = (read_figure(_UNIT_AFTER.sub("", text)) for text in (given, expected))
    if first and second and abs(first.size - second.size) <= TOLERANCE:
        return True
    return read_period(given) is not None and read_period(given) == read_period(expected)
