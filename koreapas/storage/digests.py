"""Knowing files by their content, whatever their names, sizes and dates say."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from koreapas.files import visible_files


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def content_digest(paths: Iterable[Path]) -> str:
    """Of those files, and of all under those folders. Where they stand does not matter, so a copy has the same."""
    digest = hashlib.sha256()
    for path in paths:
        for file in visible_files(path) if path.is_dir() else [path]:
            name = file.relative_to(path).as_posix()
            digest.update(f"{name!a} {file_digest(file) if file.is_file() else 'absent'}\n".encode())
    return digest.hexdigest()
