"""The JSON files of a download, whether or not it has been unpacked."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from koreapas.datasets.json_records import data_records
from koreapas.errors import KoreapasError, first_line
from koreapas.files import existing_file


def download_files(path: Path) -> list[Path]:
    """The file itself, or the zips and JSON files anywhere under a folder."""
    if not path.is_dir():
        return [existing_file(path)]
    found = sorted(file for file in path.rglob("*") if file.is_file() and _is_data(file.name, (".json", ".zip")))
    if not found:
        raise KoreapasError(f"{path} holds no JSON or zip file; check the path")
    return found


def download_records(path: Path, wanted: Callable[[str], bool] = lambda name: True) -> Iterator[tuple[str, int, Any]]:
    """Each record of each wanted JSON file, with the file's name and its own number. A name is read once."""
    seen: set[str] = set()

    def is_new(name: str) -> bool:
        name = Path(name).name
        is_wanted = name not in seen and wanted(name)
        seen.add(name)
        return is_wanted

    for file in download_files(path):
        if file.suffix.lower() != ".zip":
            if file == path or is_new(file.name):
                with file.open("rb") as stream:
                    yield from _numbered(stream, str(file))
            continue
        try:
            with zipfile.ZipFile(file) as archive:
                for member in sorted(archive.namelist()):
                    if _is_data(Path(member).name, (".json",)) and is_new(member):
                        with archive.open(member) as packed:
                            yield from _numbered(packed, f"{file}:{member}")
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise KoreapasError(f"{file} is cut short or damaged ({first_line(error)}); download it again") from error


def _is_data(name: str, suffixes: tuple[str, ...]) -> bool:
    return name.lower().endswith(suffixes) and not name.startswith("._")  # macOS adds a ._ twin of each file


def _numbered(stream: Any, name: str) -> Iterator[tuple[str, int, Any]]:
    for number, record in enumerate(data_records(stream, name), start=1):
        yield name, number, record
