import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from tests.folders.files import MONTHS, write
from tests.support import snapshot

HOSTILE = "<img src=x onerror=alert(1)>${1+1}{{value}}"
CSV = f"과일 표\n과일,가격(원),산지\n사과,12,나주\n포도,35,청송\n수박,90,{HOSTILE}\n".encode("cp949")


@contextmanager
def serving(model, temporary, *options):
    """The process, and the address that it prints."""
    command = [Path(sys.executable).parent / "koreapas", "serve", "-m", model, "--port", "0", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"TMPDIR": str(temporary)}
    ) as server:
        try:
            yield server, server.stdout.readline().split()[-1]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def temporary(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def url(fruit_run, temporary):
    with serving(fruit_run, temporary, "--max-upload", "1") as (_, address):
        yield address


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"]).new_page()


def upload(url):
    """As the page does. Returns where the server says that it is."""
    return requests.post(f"{url}/gradio_api/upload", files={"files": ("과일.csv", CSV)}, timeout=60).json()[0]


def copies_in(folder):
    return [path for path, content in snapshot(folder).items() if content == CSV]


def post(url, content, name="과일.csv", **options):
    questions = {"question": ["포도 가격은 얼마?", "사과 산지는 어디?"], "decline": False}
    return requests.post(f"{url}/api/ask", questions, files={"file": (name, content)}, timeout=60, **options)


def test_the_http_call_answers_on_loopback(url):
    assert url.startswith("http://127.0.0.1:")
    first, second = post(url, CSV, "../과일.csv").json()
    assert (first["answer"], first["unit"], second["answer"]) == ("35", "원", "나주")
    assert (first["place"]["file"], first["place"]["address"]) == ("과일.csv", "B4")


def test_bad_large_and_foreign_requests_are_refused(url):
    corrupt = post(url, b"PK\x03\x04", "표.xlsx")
    assert (corrupt.status_code, corrupt.json()["error"][:33]) == (400, "cannot read 표.xlsx: it is corrupt")
    assert post(url, b"1,2\n" * 400_000).status_code == 413
    assert post(url, CSV, headers={"Host": "example.org"}).status_code == 403


def test_in_a_browser_a_file_is_read_and_the_answers_cell_is_marked(url, page, temporary):
    foreign = []
    # A request that the page's own policy blocks never gets as far as this.
    page.route(
        lambda address: not address.startswith(url), lambda route: (foreign.append(route.request.url), route.abort())
    )
    page.goto(url)
    expect(page.locator("#ask")).to_have_text("묻기")

    page.locator("#file input[type=file]").set_input_files({"name": "과일.csv", "mimeType": "text/csv", "buffer": CSV})
    expect(page.locator("#preview td").last).to_have_text(HOSTILE)
    page.locator("#question input, #question textarea").fill("포도 가격은 얼마?")
    page.locator("#ask").click()

    expect(page.locator("#answer td.answer")).to_have_text("35")
    expect(page.locator("#answer")).to_contain_text("포도 / 가격(원) (B4)")
    assert page.locator("#answer img, #preview img").count() == 0
    page.locator("#question input, #question textarea").fill("사과 산지는 어디?")
    page.locator("#follow-up").click()
    expect(page.locator("#answer td.answer")).to_have_text("나주")
    page.get_by_label("English").check()
    expect(page.locator("#ask")).to_have_text("Ask")
    expect(page.locator("#preview")).to_contain_text("3 rows, 3 columns")
    assert foreign == []
    assert not copies_in(temporary)


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT])
def test_an_upload_opens_for_no_one_and_goes_with_the_server(fruit_run, tmp_path, ending):
    with serving(fruit_run, tmp_path) as (server, url):
        path = upload(url)
        for route in ("file=", "file/"):
            assert requests.get(f"{url}/gradio_api/{route}{path}", timeout=60).status_code == 403
        assert copies_in(tmp_path)
        server.send_signal(ending)
        server.wait(60)
    assert not copies_in(tmp_path)


def test_beyond_loopback_every_request_needs_the_printed_token(fruit_run, tmp_path, page):
    with serving(fruit_run, tmp_path, "--host", "0.0.0.0") as (_, printed):
        printed = printed.replace("0.0.0.0", "127.0.0.1")
        url, token = printed.split("/?token=")
        assert requests.get(url, timeout=60).status_code == post(url, CSV).status_code == 401
        assert post(url, CSV, headers={"Authorization": f"Bearer {token}x"}).status_code == 401
        assert post(url, CSV, headers={"Authorization": f"Bearer {token}"}).json()[0]["answer"] == "35"

        page.goto(printed)
        expect(page.locator("#ask")).to_have_text("묻기")
        page.locator("#file input[type=file]").set_input_files(
            {"name": "과일.csv", "mimeType": "text/csv", "buffer": CSV}
        )
        expect(page.locator("#preview td").last).to_have_text(HOSTILE)
        assert token not in page.url


def test_several_files_are_asked_as_one_by_the_route_and_on_the_page(page, tmp_path):
    folder = write(tmp_path / "자료", MONTHS | {"메모.md": b"", "사진.heic": b"x"})
    (uploads := tmp_path / "uploads").mkdir()
    with serving("default", uploads) as (_, url):
        files = [("file", (name, (folder / name).read_bytes())) for name in MONTHS]
        (answer,) = requests.post(f"{url}/api/ask", {"question": "가람점 매출 합계"}, files=files, timeout=60).json()
        assert (answer["answer"], [cell["file"] for cell in answer["cells"]]) == ("340", [*MONTHS])

        for box, given in (("#file input", [folder / name for name in MONTHS]), ("input[webkitdirectory]", folder)):
            page.goto(url)
            expect(page.locator("#ask")).to_have_text("묻기")
            page.locator(box).set_input_files(given)
            expect(page.locator("#preview")).to_contain_text("매출_2024년3월.csv")
            page.locator("#question input, #question textarea").fill("가람점 매출 합계")
            page.locator("#ask").click()
            expect(page.locator("#answer h2")).to_have_text("340")
