"""Questions on real files, with their expected answers: reading them, and judging an answer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from koreapas.answers.items import same_item
from koreapas.files import read_text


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


def read_cases(path: Path, files: Path) -> list[list[Case]]:
    """A list of turns for each line; a plain question is one turn. `files` is the folder that they are about."""
    records = map(json.loads, read_text(path).splitlines())
    return [[case_of(record | turn, files) for turn in record.get("turns", [{}])] for record in records]


def case_of(record: dict[str, Any], files: Path) -> Case:
    return Case(
        files / record["file"],
        record["question"],
        [] if record["answer"] is None else [record["answer"], *record.get("also", [])],
        bool(record.get("ordered")),
        record.get("sheet"),
        record.get("area", ""),
        record.get("kind", ""),
    )
