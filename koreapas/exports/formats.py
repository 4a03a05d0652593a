"""The files that answers are written as. Each is marked, so that it is never read back as data."""

import io
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

from koreapas.atomic import atomic
from koreapas.errors import KoreapasError
from koreapas.exports.documents import as_docx, as_html, as_hwpx
from koreapas.exports.report import Entry, Report
from koreapas.exports.summary import summary_rows
from koreapas.tables.readers.one_file import read_grids
from koreapas.tables.writing import EXPORT_MARK, as_csv, is_answers_header, is_marked_export
from koreapas.translation.messages import Language

DOCUMENTS = {"docx": as_docx, "hwpx": as_hwpx, "html": as_html}
FORMATS = ("xlsx", *DOCUMENTS, "csv")


def format_of(path: Path) -> str:
    if (format := path.suffix.lower().lstrip(".")) not in FORMATS:
        raise KoreapasError(f"--out {path} must end in .xlsx, .docx, .hwpx, .html or .csv")
    return format


def can_draw() -> bool:
    return bool(find_spec("matplotlib") and find_spec("koreanize_matplotlib"))


def is_answers(path: Path) -> bool:
    return is_marked_export(path) or is_answers_header(read_grids(path)[0].rows[0])


def exported(entries: Sequence[Entry], format: str, language: Language) -> bytes:
    if format == "csv":
        return as_csv(summary_rows([entry.answer for entry in entries]))
    if format in DOCUMENTS:
        content = DOCUMENTS[format](Report.of(entries, language, can_draw()))
    else:
        from koreapas.exports.workbook import as_xlsx

        content = as_xlsx(entries, language)
    return content if format == "html" else _marked(content)


def _marked(archive: bytes) -> bytes:
    with ZipFile(stream := io.BytesIO(archive), "a") as opened:
        opened.comment = EXPORT_MARK.encode()
    return stream.getvalue()


def write_answers(path: Path, entries: Sequence[Entry], language: Language) -> None:
    content = exported(entries, format_of(path), language)
    with atomic(path) as scratch:
        scratch.write_bytes(content)
