"""The tables of the folders that have been read, so that only a changed file is read again.

Each folder has one file of compressed JSON. One that is damaged, or that another version of the readers wrote, is
ignored.
"""

import hashlib
import json
import os
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from koreapas.atomic import atomic
from koreapas.errors import KoreapasError
from koreapas.tables.readers.containers import SUFFIXES
from koreapas.tables.table import Source, Table

VERSION = 1
DEFAULT_MEGABYTES = 1000
COARSEST_TICK = 3  # seconds
SUFFIX = ".tables"

_BY_PLACE = ("indents", "moved", "exact", "merged")  # fields of Source whose keys JSON cannot hold


class Entry(NamedTuple):
    stamp: list[int]
    tables: list[Table]
    cause: str = ""  # if it could not be read; this is not kept, since the cause may pass

    @property
    def is_worth_keeping(self) -> bool:
        """A long table is read sooner from its own file."""
        return not self.cause and not any(table.by_columns for table in self.tables)


def stamp_of(path: str | Path) -> list[int]:
    """It changes whenever the file does. Where times are in whole seconds, that of a new file never repeats."""
    status = os.stat(path)  # noqa: PTH116
    is_unsettled = not status.st_mtime_ns % 10**9 and abs(time.time() - status.st_mtime) < COARSEST_TICK
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino, is_unsettled and time.time_ns()]


def stamps_within(folder: Path) -> list[tuple[str, list[int]]]:
    files = (f"{parent}{os.sep}{name}" for parent, _, names in os.walk(folder) for name in names)
    return [(file, stamp_of(file)) for file in files if os.path.splitext(file)[1].lower() in SUFFIXES]  # noqa: PTH122


def _limit() -> float:
    given = os.environ.get("KOREAPAS_CACHE_MB") or DEFAULT_MEGABYTES
    try:
        return float(given) * 1e6
    except ValueError:
        raise KoreapasError(f"KOREAPAS_CACHE_MB must be a number, or 0 for no cache, not {given}") from None


def cache_file(folder: Path, options: Mapping[str, Any]) -> Path | None:
    """None if the cache is turned off."""
    home = Path(os.environ.get("KOREAPAS_CACHE_DIR") or platformdirs.user_cache_dir("koreapas")) / "folders"
    key = json.dumps([str(folder.resolve()), str(folder), sorted(options.items())])
    return home / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}{SUFFIX}" if _limit() > 0 else None


@cache
def _readers_digest() -> str:
    package = Path(__file__).parents[2]
    files = sorted(file for name in ("tables", "values") for file in (package / name).rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in [package / "files.py", *files])).hexdigest()


def load_entries(file: Path) -> dict[str, Entry]:
    with suppress(OSError, ValueError, TypeError, KeyError, zlib.error):
        stored = json.loads(zlib.decompress(file.read_bytes()))
        if (stored["version"], stored["readers"]) == (VERSION, _readers_digest()):
            file.touch()  # the longest unused goes first
            return {name: Entry(stamp, [*map(_table, tables)]) for name, (stamp, tables) in stored["files"].items()}
    return {}


def save_entries(file: Path, entries: Mapping[str, Entry]) -> None:
    """A cache that cannot be written is no error."""
    files = {name: (one.stamp, [*map(_record, one.tables)]) for name, one in entries.items() if one.is_worth_keeping}
    content = zlib.compress(json.dumps({"version": VERSION, "readers": _readers_digest(), "files": files}).encode(), 1)
    with suppress(OSError, KoreapasError):
        file.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.parent.mkdir(mode=0o700, exist_ok=True)
        file.parent.chmod(0o700)
        file.unlink(missing_ok=True)
        if len(content) <= _limit():
            _make_room(file.parent, _limit() - len(content))
            with atomic(file) as scratch:
                scratch.write_bytes(content)
                scratch.chmod(0o600)


def _make_room(home: Path, room: float) -> None:
    for file in sorted(home.glob(f"*{SUFFIX}"), key=lambda file: -file.stat().st_mtime):
        if (room := room - file.stat().st_size) < 0:
            file.unlink()


def _record(table: Table) -> list[Any]:
    source = {one.name: getattr(table.source, one.name) for one in fields(Source)}
    source |= {name: [*source[name].items()] for name in _BY_PLACE}
    source |= {name: [*source[name]] for name in ("rows", "columns")}
    return [table.header, table.rows, table.title, source]


def _table(record: list[Any]) -> Table:
    header, rows, title, source = record
    source |= {name: {tuple(place): _tupled(value) for place, value in source[name]} for name in _BY_PLACE}
    source["header_paths"] = {name: tuple(path) for name, path in source["header_paths"].items()}
    source |= dict.fromkeys(("unread_files", "as_totals", "as_data"), ())
    return Table(header, rows, title, Source(**source))


def _tupled(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
