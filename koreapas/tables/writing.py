"""Writing rows for a spreadsheet to open, with text that stays text, and knowing our answers again."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from koreapas.atomic import atomic

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"[-+]?[\d,]*\.?\d*%?")

EXPORT_MARK, MARKED_WITHIN = "KOreaPAS answers 1", 200  # bytes from either end
REPORT_TITLES = ("KOreaPAS: Questions and answers", "KOreaPAS: 질문과 답")
ANSWER_COLUMNS = [
    "question", "answer", "unit", "confidence", "file", "sheet", "table", "cell", "row", "column", "reason",
    "operation", "formula",
]  # fmt: skip


def is_answers_header(header: list[str]) -> bool:
    """Of a sheet that we wrote, which is no data. The earliest had no operation and no formula."""
    return header in (ANSWER_COLUMNS, ANSWER_COLUMNS[: ANSWER_COLUMNS.index("operation")])


def is_marked_export(path: Path) -> bool:
    """A document or a workbook of answers, as we wrote it. The mark is an archive's comment, or a page's generator."""
    if path.suffix.lower() not in (".xlsx", ".docx", ".hwpx", ".html"):
        return False
    with path.open("rb") as stream:
        start = stream.read(MARKED_WITHIN)
        stream.seek(max(0, path.stat().st_size - MARKED_WITHIN))
        return has_export_mark(start + stream.read())


def has_export_mark(content: bytes) -> bool:
    return EXPORT_MARK.encode() in content[:MARKED_WITHIN] + content[-MARKED_WITHIN:]


def as_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    """With the byte order mark that Excel needs for Korean, and an apostrophe before what it would run."""
    csv.writer(stream := io.StringIO(newline="")).writerows([_as_text(cell) for cell in row] for row in rows)
    return stream.getvalue().encode("utf-8-sig")


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(as_csv(rows))


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
