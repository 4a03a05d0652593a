import time
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote

import polars as pl
import pytest

from koreapas.corpus.build import Recipe, build_corpus
from koreapas.corpus.wikipedia import Wikipedia
from koreapas.errors import KoreapasError
from tests.support import local_server, tabular_record, write_records


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((unquote(self.path), self.headers["User-Agent"], time.monotonic()))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write("<p>사과 이야기</p>".encode())


@pytest.fixture
def server():
    with local_server(Handler, requests=[], statuses=[]) as server:
        yield server


def test_it_waits_as_long_as_retry_after_says(server, tmp_path):
    server.statuses = [429]
    assert Wikipedia(server.url, "me@example.org", tmp_path, rate=100).article("사과 나무") == "<p>사과 이야기</p>"
    (path, agent, first), (_, _, second) = server.requests
    assert path == "/wiki/사과_나무"
    assert agent.startswith("koreapas/") and "me@example.org" in agent
    assert second - first >= 1


def test_it_keeps_its_rate_and_asks_for_each_page_once(server, tmp_path):
    server.statuses = [404]
    for _ in range(2):
        wikipedia = Wikipedia(server.url, "me@example.org", tmp_path, rate=5)
        assert [bool(wikipedia.article(title)) for title in ("없음", "가", "나")] == [False, True, True]
    first, _, third = (moment for _, _, moment in server.requests)
    assert third - first >= 0.4


def test_a_failure_is_an_error_and_is_not_cached(server, tmp_path):
    server.statuses = [503, 503]
    wikipedia = Wikipedia(server.url, "me@example.org", tmp_path, rate=100, retries=1)
    with pytest.raises(KoreapasError, match="resume"):
        wikipedia.article("가")
    assert wikipedia.article("가")


def test_a_build_fetches_only_the_articles_that_it_needs(server, backbone, tmp_path):
    tabular = write_records(tmp_path / "t.json", [tabular_record("가", "사과"), tabular_record("나", "배", "설명")])
    wikipedia = Wikipedia(server.url, "me@example.org", tmp_path / "cache", rate=100)
    build_corpus(Recipe([tabular], embedder=str(backbone), wikipedia=wikipedia), tmp_path / "out")
    assert [path for path, _, _ in server.requests] == ["/wiki/가"]
    rows = pl.read_parquet(tmp_path / "out/*.parquet").select("description", "description_origin").rows()
    assert rows == [("사과 이야기", "wikipedia"), ("설명", "given")]
