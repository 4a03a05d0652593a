"""Reading and writing text and JSON, and the version check of stored formats."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from koreapas.atomic import atomic
from koreapas.errors import KoreapasError, first_line

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_MESS = 10.0  # far above its default, which takes much Hanja for a sign of the wrong encoding
_ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]  # the first that fits is taken: almost any bytes are cp1252
_NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0]{4}")  # two Hangul syllables, read byte by byte


def existing_file(path: str | Path) -> Path:
    path = Path(path).expanduser()
    if not path.is_file():
        cause = "is a folder, not a file" if path.is_dir() else "does not exist"
        raise KoreapasError(f"{path} {cause}; check the path")
    return path


def visible_files(folder: Path) -> list[Path]:
    """At any depth, less hidden ones and Office's locks."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]


def read_text(path: Path) -> str:
    return str(_decoded(path))


def read_utf8(path: Path) -> bytes:
    """The same text, for a parser that takes bytes."""
    decoded = _decoded(path)
    return bytes(decoded.raw) if decoded.encoding == "utf_8" and not decoded.bom else str(decoded).encode()


def _decoded(path: Path) -> "CharsetMatch":
    import charset_normalizer

    fitting = charset_normalizer.from_path(existing_file(path), cp_isolation=_ENCODINGS, threshold=MAX_MESS)
    decoded = min(fitting, key=lambda one: min(map(_ENCODINGS.index, one.could_be_from_charset)), default=None)
    if decoded is None or (decoded.encoding == "cp1252" and _NOT_WESTERN.search(str(decoded))):
        raise KoreapasError(
            f"{path} is damaged, or is not text in UTF-8, cp949, UTF-16 or cp1252; save it again as UTF-8"
        )
    return decoded


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, ensure_ascii=False, indent=2) + "\n")


def read_json(path: Path) -> Any:
    content = existing_file(path).read_bytes()
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise KoreapasError(f"{path} is not valid JSON: {first_line(error)}") from error


def check_version(found: object, supported: int, what: str | Path) -> None:
    if not isinstance(found, int):
        raise KoreapasError(f"{what} has no format version, so KOreaPAS did not write it")
    if found > supported:
        raise KoreapasError(
            f"{what} has format version {found}, and this release reads up to {supported}; upgrade koreapas"
        )
