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
from koreapas.tables.readers.reading import read_tables, with_unread
from koreapas.tables.table import Table, UnreadFile
from koreapas.tables.writing import is_answers_header


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)

    @classmethod
    def take(cls, path: Path) -> "Upload":
        """From where Gradio has put it, which anyone who knows its address could ask Gradio for."""
        upload = cls(path.name, path.read_bytes())
        path.unlink()
        return upload

    @property
    def may_hold_tables(self) -> bool:
        return PurePath(self.name).suffix.lower() in SUFFIXES and not self.name.startswith((".", "~$"))

    def tables(self, **options: Any) -> list[Table]:
        """Neither they nor an error show where the server put the file."""
        name = "/".join(part for part in PurePath(self.name).parts if part.strip("./\\"))  # a folder may be a year
        suffix = re.search(r"\.\w{1,10}$", name)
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
            tables += [table for table in upload.tables(**options) if not is_answers_header(table.header)]
        except KoreapasError as error:
            unread.append(UnreadFile(upload.name, str(error)))
    return with_unread(tables, unread)
