"""An uploaded file, which is kept in memory and is on disk only while it is read."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from koreapas.atomic import scratch_folder
from koreapas.errors import KoreapasError
from koreapas.tables.readers.containers import SUFFIXES
from koreapas.tables.readers.reading import read_tables, with_unread, without_answers
from koreapas.tables.table import Table, UnreadFile
from koreapas.tables.writing import has_export_mark
from koreapas.text import compose


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)

    @classmethod
    def of(cls, sent_name: str | None, content: bytes) -> "Upload":
        """With the folders in its name, since one may be a year."""
        parts = [part for part in PurePath(compose(sent_name or "")).parts if part.strip("./\\")]
        return cls("/".join(parts) or "upload", content)

    @property
    def may_hold_tables(self) -> bool:
        path = PurePath(self.name)
        is_hidden = any(part.startswith((".", "~$")) for part in path.parts)
        return path.suffix.lower() in SUFFIXES and not is_hidden and not has_export_mark(self.content)

    def tables(self, **options: Any) -> list[Table]:
        """Neither they nor an error show where the server put the file."""
        name, suffix = self.name, re.search(r"\.\w{1,10}$", self.name)
        with scratch_folder(Path(tempfile.gettempdir())) as folder:
            path = folder / f"upload{suffix[0] if suffix else ''}"
            path.write_bytes(self.content)
            try:
                tables = read_tables(path, **options)
            except KoreapasError as error:
                raise KoreapasError(str(error).replace(str(path), name)) from error
        for table in tables:
            table.source = table.source and replace(table.source, file=name)
        return tables


def tables_of_uploads(uploads: Sequence[Upload], **options: Any) -> list[Table]:
    """Among several, one that cannot be read does not stop the rest."""
    if len(uploads) == 1:
        return uploads[0].tables(**options)
    tables, unread = [], []
    for upload in uploads:
        try:
            tables += without_answers(upload.tables(**options))
        except KoreapasError as error:
            unread.append(UnreadFile(upload.name, str(error)))
    return with_unread(tables, unread)
