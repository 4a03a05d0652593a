"""From files and folders to their tables."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

from koreapas.errors import KoreapasError
from koreapas.files import existing_file, visible_files
from koreapas.tables.readers.cache import Entry, cache_file, load_entries, save_entries, stamp_of
from koreapas.tables.readers.containers import SUFFIXES
from koreapas.tables.readers.one_file import read_file
from koreapas.tables.table import Table, UnreadFile
from koreapas.tables.writing import REPORT_TITLES, is_answers_header, is_marked_export
from koreapas.translation.messages import progress_label

MAX_FILES = 50_000
# Starting the other cores takes about a second, which is what these take on one.
PARALLEL_FILES, PARALLEL_BYTES = 300, 3_000_000


def read_tables(
    path: str | Path | Sequence[str | Path],
    *,
    sheet: str | int | None = None,
    table: int | None = None,
    header_rows: int | None = None,
    date_order: str | None = None,
    cache: bool = True,
) -> list[Table]:
    """Every table of a file, of a folder or of a list of them, in order; none for a document that has none.

    Args:
        path: among several files, one that cannot be read is passed over, and every answer warns of it.
        sheet: a name, or a number from 0, in each workbook.
        table: a number from 0, in each file.
        header_rows: how many rows the header has under any title, in place of the guess.
        date_order: ymd, mdy or dmy, for dates such as 03/01/24.
        cache: keep a folder's tables in the user's cache, and read only the files that have changed since.
    """
    paths = [Path(one).expanduser() for one in ([path] if isinstance(path, str | os.PathLike) else path)]
    return read_paths(paths, cache=cache, sheet=sheet, table=table, header_rows=header_rows, date_order=date_order)


def read_paths(
    paths: Sequence[Path], leave_out: Collection[Path] = (), cache: bool = True, **options: Any
) -> list[Table]:
    if len(paths) == 1 and not paths[0].is_dir():
        return read_file(paths[0], **options)
    entries: dict[str, Entry] = {}
    seen = {path.resolve() for path in leave_out}
    for path in paths:
        found = _folder_entries(path, cache, options) if path.is_dir() else _read([existing_file(path)], options)
        for name, entry in found.items():
            if len(paths) == 1 and not leave_out:
                entries[name] = entry
            elif (real := Path(name).resolve()) not in seen:
                seen.add(real)
                entries[name] = entry
    tables = [table for entry in entries.values() for table in entry.tables]
    return with_unread(tables, [UnreadFile(name, entry.cause) for name, entry in entries.items() if entry.cause])


def with_unread(tables: list[Table], unread: Sequence[UnreadFile]) -> list[Table]:
    if unread and not tables:
        raise KoreapasError(unread[0].cause + f" (and {len(unread) - 1:,} more files)" * (len(unread) > 1))
    for table in tables if unread else ():
        table.source = table.source and replace(table.source, unread_files=unread)
    return tables


def table_files(folder: Path) -> list[Path]:
    files = [path for path in visible_files(folder) if path.suffix.lower() in SUFFIXES and not _is_ours(path)]
    if len(files) > MAX_FILES:
        raise KoreapasError(f"{folder} has more than {MAX_FILES:,} files with tables; choose a folder within it")
    return files


def _is_ours(path: Path) -> bool:
    try:
        return is_marked_export(path)
    except OSError:  # reading it will name the cause
        return False


def read_files(paths: Iterable[Path]) -> list[Table]:
    """For training, where an unreadable file is only named."""
    entries = _read(list(paths), {}).values()
    for entry in (entry for entry in entries if entry.cause):
        print(f"warning: {entry.cause}", file=sys.stderr)
    return [table for entry in entries for table in entry.tables]


def _folder_entries(folder: Path, cache: bool, options: dict[str, Any]) -> dict[str, Entry]:
    files, stored = table_files(folder), cache_file(folder, options) if cache else None
    known = load_entries(stored) if stored else {}
    fresh = _read(
        [file for file in files if str(file) not in known or known[str(file)].stamp != stamp_of(file)], options
    )
    entries = {str(file): fresh.get(str(file)) or known[str(file)] for file in files}
    if stored and (any(one.is_worth_keeping for one in fresh.values()) or known.keys() - entries.keys()):
        save_entries(stored, entries)
    return {name: entry._replace(tables=without_answers(entry.tables)) for name, entry in entries.items()}


def without_answers(tables: list[Table]) -> list[Table]:
    """A file's; or none, if it is a workbook or a Word document of our answers that has been saved again."""
    is_report = tables and all(one.source and one.source.context.startswith(REPORT_TITLES) for one in tables)
    return [] if is_report or (tables and is_answers_header(tables[0].header)) else tables


def _read(files: Sequence[Path], options: dict[str, Any]) -> dict[str, Entry]:
    if not files:
        return {}
    from tqdm import tqdm

    entries: Iterator[Entry] = (_entry(file, options) for file in files)
    if len(files) >= PARALLEL_FILES or (len(files) > 1 and sum(stamp_of(one)[0] for one in files) >= PARALLEL_BYTES):
        from joblib import Parallel, delayed

        here = Path.cwd()
        entries = Parallel(n_jobs=-1, return_as="generator")(delayed(_entry_from)(here, one, options) for one in files)
    return dict(
        zip(map(str, files), list(tqdm(entries, progress_label("Reading files"), len(files), leave=False, delay=1)))
    )


def _entry_from(here: Path, file: Path, options: dict[str, Any]) -> Entry:
    """A worker outlives its call, and its caller may have changed folders since."""
    with chdir(here):
        return _entry(file, options)


def _entry(file: Path, options: dict[str, Any]) -> Entry:
    try:
        return Entry(stamp_of(file), read_file(file, **options))  # stamped first, in case it changes meanwhile
    except KoreapasError as error:
        return Entry([], [], str(error))
    except OSError as error:
        return Entry([], [], f"cannot read {file}: {error.strerror}")
