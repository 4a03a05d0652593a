"""Fetching articles from Wikipedia, politely, and only when asked."""

import gzip
import hashlib
import time
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter, Retry

from koreapas.atomic import atomic
from koreapas.errors import KoreapasError, first_line

TIMEOUT_SECONDS = 30


class Wikipedia:
    """Asks only `site`, whatever address a record gives."""

    def __init__(self, site: str, contact: str, cache: Path, rate: float, retries: int = 5) -> None:
        self._site, self._cache, self._interval = site.rstrip("/"), cache, 1 / rate
        self._next_request = 0.0
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"koreapas/{version('koreapas')} ({contact})"
        # urllib3 waits as long as Retry-After says, and otherwise backs off.
        retry = Retry(retries, backoff_factor=max(1.0, self._interval), status_forcelist=(429, 500, 502, 503, 504))
        self._session.mount(self._site, HTTPAdapter(max_retries=retry))

    def article(self, title: str) -> str:
        """Empty if there is no such page."""
        url = f"{self._site}/wiki/{quote(title.replace(' ', '_'), safe='')}"
        name = hashlib.sha256(url.encode()).hexdigest()
        cached = self._cache / name[:2] / f"{name}.html.gz"
        if not cached.exists():
            content = self._download(url)
            with atomic(cached) as scratch:
                scratch.write_bytes(gzip.compress(content))
        return gzip.decompress(cached.read_bytes()).decode("utf-8", "replace")

    def _download(self, url: str) -> bytes:
        time.sleep(max(0, self._next_request - time.monotonic()))
        try:
            response = self._session.get(url, timeout=TIMEOUT_SECONDS)
            if response.status_code in (400, 404, 410, 414):  # no such page, or no such title
                return b""
            response.raise_for_status()
        except requests.RequestException as error:
            raise KoreapasError(
                f"{url} could not be fetched ({first_line(error)}); run the same command again to resume"
            ) from error
        finally:
            self._next_request = time.monotonic() + self._interval
        return response.content
