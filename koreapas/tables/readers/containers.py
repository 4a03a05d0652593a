"""Telling a file's format from its content, since many a download named .xls is really HTML or text."""

import zipfile
from pathlib import Path

from koreapas.errors import KoreapasError
from koreapas.tables.readers.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES

ENCRYPTED = "it is encrypted; open it with its password and save a copy without one"

_OLE = b"\xd0\xcf\x11\xe0"
_BY_MEMBER = {
    "xl/workbook.xml": "xlsx",
    "xl/workbook.bin": "xlsx",
    "content.xml": "ods",
    "word/document.xml": "docx",
    "Contents/header.xml": "hwp",
}
_BY_ROOT = {b"<HWPML": "hwpml", b"<Workbook": "spreadsheetml", b":Workbook ": "spreadsheetml"}
_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods", ".hwp", ".hwpx", ".hml", ".docx", ".pdf", ".parquet")
_TEXT_FORMATS = dict.fromkeys((".csv", ".tsv", ".tab", ".txt", ".dat", ".xls"), "delimited") | {
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".md": "markdown",
    ".markdown": "markdown",
}
SUFFIXES = (*_TEXT_FORMATS, *_BINARY_SUFFIXES)


def file_format(path: Path) -> str:
    size, suffix = path.stat().st_size, path.suffix.lower()
    if not size:
        raise KoreapasError("it is empty")
    if size > MAX_FILE_BYTES:
        raise KoreapasError(
            f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB; keep only the part that you need"
        )
    with path.open("rb") as stream:
        start = stream.read(1024)
    if start.startswith(b"PK\x03\x04"):
        return _zip_format(path)
    if start.startswith(_OLE):
        if (
            suffix in (".docx", ".xlsx", ".xlsm", ".xlsb")
            and "EncryptedPackage".encode("utf-16-le") in path.read_bytes()
        ):
            raise KoreapasError(ENCRYPTED)
        if suffix in (".doc", ".docx", ".ppt"):
            raise KoreapasError("it is in an old Office format; save it as .docx")
        return "hwp" if suffix.startswith(".hwp") else "xls"
    if start.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in start):
        return "pdf"
    if start.startswith((b"\x89PNG", b"\xff\xd8\xff")) and suffix not in SUFFIXES:
        return "picture"
    if start.startswith(b"PAR1") and suffix not in _TEXT_FORMATS:
        return "parquet"
    if found := next((name for mark, name in _BY_ROOT.items() if mark in start.replace(b"\0", b"")), None):
        return found
    if suffix in _BINARY_SUFFIXES:
        raise KoreapasError(
            f"it does not begin as a {suffix} file does, so it is corrupt, of an older format "
            "or encrypted by DRM; save a plain copy"
        )
    if suffix == ".xls" and start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<"):
        return "html"
    if suffix and suffix not in _TEXT_FORMATS:
        raise KoreapasError(
            f"{suffix} is not a supported format; use CSV, Excel, HWP, DOCX, PDF, HTML, Markdown or Parquet"
        )
    return _TEXT_FORMATS.get(suffix, "delimited")


def _zip_format(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise KoreapasError(
                f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MiB; keep only the part that you need"
            )
        names = {member.filename for member in members}
        if any(member.flag_bits & 1 for member in members) or (
            "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml")
        ):
            raise KoreapasError(ENCRYPTED)
    for name, found in _BY_MEMBER.items():
        if name in names:
            return found
    raise KoreapasError("it is a zip archive with no workbook or document of its own; unpack it first")
