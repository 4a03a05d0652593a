"""The one folder that an assistant may read."""

from copy import copy
from dataclasses import replace
from pathlib import Path

from koreapas.errors import KoreapasError
from koreapas.tables.readers.cache import stamp_of
from koreapas.tables.readers.one_file import read_file
from koreapas.tables.readers.reading import table_files, with_unread, without_answers
from koreapas.tables.table import Table, UnreadFile
from koreapas.text import compose


class Folder:
    """Files are known by their paths within it. A file is read again when it changes."""

    def __init__(self, root: Path) -> None:
        if not root.expanduser().is_dir():
            raise KoreapasError(f"{root} is not a folder")
        self.root = root.expanduser().resolve()
        self._read: dict[str, tuple[object, list[Table] | KoreapasError]] = {}

    def files(self, within: str | None = None) -> list[str]:
        """Of the whole folder, or of one within it; or that one file. A link that leads outside is not listed."""
        inside = (path for path in table_files(self.root) if path.resolve().is_relative_to(self.root))
        names = [path.relative_to(self.root).as_posix() for path in inside]
        wanted = compose(Path(within or "").as_posix())
        found = [name for name in names if wanted in (".", compose(name)) or compose(name).startswith(f"{wanted}/")]
        if within and not found:
            raise KoreapasError(f"the folder has no file {within}; list_tables gives the paths")
        return found

    def tables(self, within: str | None = None) -> list[Table]:
        tables, unread = self.read(within)
        if not tables and not unread:
            raise KoreapasError(f"{within or 'the folder'} has no table")
        return with_unread([*map(copy, tables)], unread)

    def read(self, within: str | None = None) -> tuple[list[Table], list[UnreadFile]]:
        tables, unread = list[Table](), list[UnreadFile]()
        for name in self.files(within):
            stamp = stamp_of(self.root / name)
            if name not in self._read or self._read[name][0] != stamp:
                self._read[name] = stamp, self._tables_of(name)
            if isinstance(found := self._read[name][1], KoreapasError):
                unread.append(UnreadFile(name, str(found)))
            else:
                tables += found
        return tables, unread

    def _tables_of(self, name: str) -> list[Table] | KoreapasError:
        try:
            tables = without_answers(read_file(self.root / name))
        except (KoreapasError, OSError) as error:
            return KoreapasError(str(error).replace(str(self.root / name), name))
        for table in tables:
            table.source = table.source and replace(table.source, file=name)
        return tables
