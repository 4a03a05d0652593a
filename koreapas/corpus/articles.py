"""Articles from a local folder or a Wikimedia HTML dump."""

import json
import tarfile
import zlib
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from koreapas.corpus.pages import page_key, page_title
from koreapas.errors import KoreapasError, first_line
from koreapas.files import existing_file, read_text


def local_articles(path: Path, wanted: Container[str]) -> Iterator[tuple[str, str]]:
    """The key and HTML of each wanted page.

    A folder holds TITLE.html files. A dump is a .tar.gz of JSON lines, or one file of such lines.
    """
    if path.is_dir():
        for file in sorted(path.rglob("*.htm*")):
            # A title may hold a slash, saved as %2F or as a subfolder.
            keys = (
                page_key(page_title(name)) for name in (file.relative_to(path).with_suffix("").as_posix(), file.stem)
            )
            if key := next((key for key in keys if key in wanted), None):
                yield key, read_text(file)
        return
    try:
        if not tarfile.is_tarfile(existing_file(path)):
            with path.open("rb") as lines:
                yield from _dump_articles(lines, wanted)
            return
        with tarfile.open(path, "r|*") as archive:
            for member in archive:
                if stream := archive.extractfile(member):
                    yield from _dump_articles(stream, wanted)
    except (tarfile.TarError, EOFError, zlib.error, json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
        raise KoreapasError(f"{path} is cut short or is not a Wikimedia HTML dump ({first_line(error)})") from error


def _dump_articles(lines: Iterable[bytes], wanted: Container[str]) -> Iterator[tuple[str, str]]:
    for article in map(json.loads, filter(bytes.strip, lines)):
        if (key := page_key(page_title(article["name"]))) in wanted:
            yield key, article.get("article_body", {}).get("html", "")
