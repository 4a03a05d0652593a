import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

import koreapas
from koreapas.web import workspaces
from tests.folders.files import MONTHS, write
from tests.support import snapshot
from tests.web.serving import CSV, serving


@pytest.fixture(scope="module")
def temporary(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def url(temporary):
    with serving(temporary, "--max-upload", "1") as address:
        yield address


def post(url, content, name="과일.csv", **options):
    questions = {"question": ["포도 가격은 얼마?", "사과 산지는 어디?"], "decline": False}
    return requests.post(f"{url}/api/ask", questions, files={"file": (name, content)}, timeout=60, **options)


def test_the_http_call_answers_on_loopback_and_leaves_no_file(url, temporary):
    assert url.startswith("http://127.0.0.1:")
    first, second = post(url, CSV, "../과일.csv").json()
    assert (first["answer"], first["unit"], second["answer"]) == ("35", "원", "나주")
    assert (first["place"]["file"], first["place"]["address"]) == ("과일.csv", "B4")
    assert CSV not in snapshot(temporary).values()


def test_several_files_are_asked_as_one(url, tmp_path):
    folder = write(tmp_path / "자료", MONTHS)
    files = [("file", (name, (folder / name).read_bytes())) for name in MONTHS]
    (answer,) = requests.post(f"{url}/api/ask", {"question": "가람점 매출 합계"}, files=files, timeout=60).json()
    assert (answer["answer"], [cell["file"] for cell in answer["cells"]]) == ("340", [*MONTHS])


def test_a_query_is_taken_as_a_field_or_as_a_file(url):
    query, file = json.dumps({"steps": [{"op": "aggregate", "values": [{"op": "sum", "of": "가격"}]}]}), ("a.csv", CSV)
    as_field = requests.post(f"{url}/api/query", {"query": query}, files={"file": file}, timeout=60)
    as_file = requests.post(f"{url}/api/query", files={"file": file, "query": ("q.json", query)}, timeout=60)
    assert as_field.json()[0]["answer"] == as_file.json()[0]["answer"] == str(12 + 35 + 90)


def test_it_says_that_it_is_well_and_describes_its_calls(url):
    assert requests.get(f"{url}/api/health", timeout=60).json()["status"] == "ok"
    assert {*requests.get(f"{url}/openapi.json", timeout=60).json()["paths"]} == {
        "/api/ask",
        "/api/query",
        "/api/health",
    }


def test_every_error_is_one_line_under_the_same_key(url):
    file = {"file": ("a.csv", CSV)}
    replies = {
        "cannot read 표.xlsx: it is corrupt": (400, post(url, b"PK\x03\x04", "표.xlsx")),
        "the file is larger": (413, post(url, b"1,2\n" * 400_000)),
        "this server answers only": (403, post(url, CSV, headers={"Host": "example.org"})),
        "question: Field required": (400, requests.post(f"{url}/api/ask", files=file, timeout=60)),
        "table: ": (400, requests.post(f"{url}/api/ask", {"question": "a", "table": "x"}, files=file, timeout=60)),
        "the query is not": (400, requests.post(f"{url}/api/query", {"query": "{"}, files=file, timeout=60)),
        "Not Found": (404, requests.get(f"{url}/api/nothing", timeout=60)),
        "Method Not Allowed": (405, requests.get(f"{url}/api/ask", timeout=60)),
    }
    for start, (status, reply) in replies.items():
        assert (reply.status_code, [*reply.json()]) == (status, ["error"])
        assert reply.json()["error"].startswith(start)


def test_an_upload_opens_only_with_the_secret_of_the_tab_that_sent_it(url):
    def call(method, path, secret, **more):
        return requests.request(method, f"{url}/page/{path}", headers={"X-Workspace": secret}, timeout=60, **more)

    own, other = (call("POST", "workspace", "none").json()["secret"] for _ in range(2))
    call("POST", "files", own, files={"file": ("과일.csv", CSV)})
    rows = "tables/0/rows?start=0&count=1"
    assert call("GET", rows, own).json()["rows"][0]["cells"][0] == "사과"
    assert [call("GET", rows, secret).status_code for secret in (other, "guess")] == [400, 410]
    call("DELETE", "workspace", own)
    assert call("GET", rows, own).status_code == 410


def test_an_upload_goes_an_hour_after_its_last_use():
    kept = workspaces.Workspaces(koreapas.load(), None)
    used, idle = kept.create(), kept.create()
    kept.get(used).used_at -= 3500
    kept.get(idle).used_at -= 3700
    assert (kept.get(used) is not None, kept.get(idle)) == (True, None)


def test_a_model_with_an_encoder_is_served_too(fruit_run, tmp_path):
    with serving(tmp_path, "--model", fruit_run) as url:
        assert post(url, CSV).json()[0]["answer"] == "35"


def test_a_token_that_is_given_holds_on_loopback_too(tmp_path, monkeypatch):
    monkeypatch.setenv("KOREAPAS_TOKEN", token := "a-token-behind-a-proxy")
    with serving(tmp_path) as address:
        health = f"{address.partition('/?')[0]}/api/health"
        assert requests.get(health).status_code == 401
        assert requests.get(health, headers={"Authorization": f"Bearer {token}"}).ok


def test_clients_at_once_each_get_their_own_answer(url):
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda price: post(url, CSV.replace(b"35", b"%d" % price)).json(), range(100, 124))
    assert [first["answer"] for first, _ in replies] == [*map(str, range(100, 124))]


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
def test_a_worker_that_is_killed_is_replaced_and_none_outlives_the_server():
    def commands():
        children = " ".join(one.read_text() for one in Path(f"/proc/{server.pid}/task").glob("*/children")).split()
        return [Path(f"/proc/{child}/cmdline") for child in children]

    def is_worker(command):
        try:
            return b"spawn_main" in command.read_bytes()
        except OSError:
            return False

    command = [Path(sys.executable).parent / "koreapas", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            assert post(url, CSV).ok
            (worker,) = filter(is_worker, commands())
            os.kill(int(worker.parent.name), signal.SIGKILL)
            assert "send it again" in post(url, CSV).json()["error"]
            assert post(url, CSV).ok
            (worker,) = filter(is_worker, commands())
        finally:
            server.kill()
    deadline = time.monotonic() + 30
    while is_worker(worker) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not is_worker(worker)
