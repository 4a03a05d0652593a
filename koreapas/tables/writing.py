"""Writing rows for a spreadsheet to open, with text that stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from koreapas.atomic import atomic

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"[-+]?[\d,]*\.?\d*%?")

ANSWER_COLUMNS = [
    "question", "answer", "unit", "confidence", "file", "sheet", "table", "cell", "row", "column", "reason",
    "operation", "formula",
]  # fmt: skip


def is_answers_header(header: list[str]) -> bool:
    """Of a sheet that we wrote, which is no data. The earliest had no operation and no formula."""
    return header in (ANSWER_COLUMNS, ANSWER_COLUMNS[: ANSWER_COLUMNS.index("operation")])


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    """With the byte order mark that Excel needs for Korean, and an apostrophe before what it would run."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows([_as_text(cell) for cell in row] for row in rows)


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def write_xlsx(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in rows:
        cells = [
            WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", one) if isinstance(one, str) else one) for one in row
        ]
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"  # openpyxl takes a leading = for a formula
        sheet.append(cells)
    with atomic(path) as scratch:
        workbook.save(scratch)
