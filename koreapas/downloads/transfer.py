"""One file over HTTP, going on from where an earlier attempt stopped."""

from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

import requests
from tqdm import tqdm

TIMEOUT = 30  # seconds of silence
CHUNK = 1 << 16


def transfer(url: str, partial: Path) -> None:
    """Ends with the whole file in `partial`, or raises and keeps what has come."""
    version = partial.with_name(f"{partial.name}.version")
    headers = {"Accept-Encoding": "identity"}  # a range would count compressed bytes
    if partial.exists() and version.exists():
        # With If-Range, a file that has changed meanwhile comes whole, and is not spliced onto the old one.
        headers |= {"Range": f"bytes={partial.stat().st_size}-", "If-Range": version.read_text(encoding="utf-8")}
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and "Range" in headers:
            version.unlink()
            return transfer(url, partial)
        response.raise_for_status()
        goes_on = response.status_code == HTTPStatus.PARTIAL_CONTENT
        with partial.open("ab" if goes_on else "wb") as stream:
            if not goes_on:
                _note_version(response, version)
            _copy(response, stream, partial.stem)
    version.unlink(missing_ok=True)
    return None


def _note_version(response: requests.Response, path: Path) -> None:
    tag = response.headers.get("ETag", "")
    if version := (tag if not tag.startswith("W/") else "") or response.headers.get("Last-Modified"):
        path.write_text(version, encoding="utf-8")
    else:
        path.unlink(missing_ok=True)


def _copy(response: requests.Response, stream: BinaryIO, name: str) -> None:
    done, left = stream.tell(), int(response.headers.get("Content-Length", 0))
    with tqdm(desc=name, initial=done, total=done + left if left else None, unit="B", unit_scale=True) as progress:
        for chunk in response.iter_content(CHUNK):
            progress.update(stream.write(chunk))
