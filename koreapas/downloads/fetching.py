"""Bringing a data set into a folder. Nothing that is already there is replaced."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import requests
from filelock import FileLock, Timeout

from koreapas.atomic import scratch_folder
from koreapas.downloads.catalogue import DataSet
from koreapas.downloads.transfer import TIMEOUT, transfer
from koreapas.errors import KoreapasError, first_line
from koreapas.files import read_text, write_text
from koreapas.storage.digests import file_digest

SUMS_FILE = "SHA256SUMS"  # as sha256sum writes it
_STARTS = {".zip": b"PK", ".json": b"{", ".jsonl": b"{"}


def fetch(data: DataSet, folder: Path, mirror: str | None = None) -> None:
    """A `mirror` serves a folder that this has filled, checksums included."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".koreapas.lock", timeout=0):
            _fetch(data, folder, mirror and mirror.rstrip("/"))
    except Timeout:
        raise KoreapasError(f"another download is writing to {folder}; wait for it") from None
    if lacking := data.lacking(folder):
        raise KoreapasError(f"the download has no {lacking[0]}; get it from {data.home}, and put it in {folder}")


def differing_files(data: DataSet, folder: Path) -> list[str]:
    """Those that are not the copies on which our figures were measured."""
    return [name for name, digest in data.measured_on.items() if file_digest(folder / name) != digest]


def _fetch(data: DataSet, folder: Path, mirror: str | None) -> None:
    record = folder / SUMS_FILE
    sums = _parse_sums(read_text(record)) if record.exists() else {}
    expected = sums | (_mirror_sums(mirror) if mirror else {})
    for url in data.files:
        name = unquote(urlsplit(url).path.rpartition("/")[2])
        path = folder / name
        if not path.exists():
            partial = _download(f"{mirror}/{quote(name)}" if mirror else url, path, data)
            sums[name] = _checked_download(partial, path, expected, data)
            partial.replace(path)
        elif name in expected and file_digest(path) != expected[name]:
            raise KoreapasError(f"{path} does not match its checksum; delete it, and run the same command again")
        if sums:
            write_text(record, "".join(f"{digest}  {file}\n" for file, digest in sums.items()))
        if data.unpack and path.suffix == ".zip" and data.lacking(folder):
            _unpack(path, folder, data)


def _parse_sums(text: str) -> dict[str, str]:
    return {name: digest for digest, _, name in (line.partition("  ") for line in text.splitlines())}


def _mirror_sums(mirror: str) -> dict[str, str]:
    try:
        response = requests.get(f"{mirror}/{SUMS_FILE}", timeout=TIMEOUT)
    except requests.RequestException as error:
        raise KoreapasError(f"the mirror {mirror} cannot be reached ({_cause(error)}); check its address") from error
    return _parse_sums(response.content.decode(errors="replace")) if response.ok else {}


def _download(url: str, path: Path, data: DataSet) -> Path:
    partial = path.with_name(f"{path.name}.part")
    try:
        transfer(url, partial)
    except requests.RequestException as error:
        raise KoreapasError(
            f"{url} could not be downloaded ({_cause(error)}); run the same command to go on, "
            f"or get {path.name} from {data.home} and put it in {path.parent}"
        ) from error
    return partial


def _cause(error: requests.RequestException) -> str:
    return type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"


def _checked_download(partial: Path, path: Path, expected: Mapping[str, str], data: DataSet) -> str:
    """Its digest. A server may send a page that asks for a login, and call that a success."""
    with partial.open("rb") as stream:
        start = stream.read(64).lstrip(b"\xef\xbb\xbf \t\r\n")
    digest, is_its_kind = file_digest(partial), start.startswith(_STARTS[path.suffix])
    if is_its_kind and expected.get(path.name, digest) == digest:
        return digest
    partial.unlink()
    fault = f"does not match its line in {SUMS_FILE}" if is_its_kind else f"is not a {path.suffix} file"
    raise KoreapasError(f"what came as {path.name} {fault}; get it from {data.home}, and put it in {path.parent}")


def _unpack(path: Path, folder: Path, data: DataSet) -> None:
    with scratch_folder(folder) as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                archive.extractall(scratch)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise KoreapasError(f"{path} is damaged ({first_line(error)}); delete it, and run this again") from error
        # An archive may wrap its content in a folder of its own.
        root = min([scratch, *filter(Path.is_dir, scratch.iterdir())], key=lambda one: len(data.lacking(one)))
        _move_new(root, folder)


def _move_new(source: Path, target: Path) -> None:
    for entry in sorted(source.iterdir()):
        if not (target / entry.name).exists():
            entry.replace(target / entry.name)
        elif entry.is_dir():
            _move_new(entry, target / entry.name)
