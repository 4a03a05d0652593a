"""An uploaded file, which is kept in memory and is on disk only while it is read."""

import re
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from koreapas.atomic import scratch_folder
from koreapas.errors import KoreapasError
from koreapas.tables.readers.reading import read_tables
from koreapas.tables.table import Table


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

    def tables(self, **options: Any) -> list[Table]:
        """Neither they nor an error show where the server put the file."""
        name = PurePath(self.name).name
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
