import hashlib
import io
import json
import zipfile
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote

import pytest

from koreapas.datasets.wtq import DEV_FILE, read_wtq
from tests.support import assert_one_line_error, cli, fruit_records, local_server, run_here, snapshot

TRAIN, DEV = "KorWikiTQ_ko_train.json", "KorWikiTQ_ko_dev.json"
WTQ = "WikiTableQuestions-1.0.2-compact.zip"


def questions(seed):
    return json.dumps({"data": fruit_records(900, seed)}).encode()


class Files(BaseHTTPRequestHandler):
    """It serves ranges, and breaks off its next answer after `cut` bytes."""

    def do_GET(self):
        server, name = self.server, unquote(self.path[1:])
        if name not in server.files:
            return self.send_error(404)
        content = server.files[name]
        tag = f'"{hashlib.sha1(content).hexdigest()}"'
        start = int(self.headers["Range"][6:-1]) if self.headers["If-Range"] == tag else 0
        server.starts.append((name, start))
        self.send_response(206 if start else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start : server.cut])
        server.cut = None
        return None


@pytest.fixture
def server():
    with local_server(Files, files={TRAIN: questions(0), DEV: questions(1)}, starts=[], cut=None) as server:
        yield server


def get(name, server, folder):
    return run_here("koreapas", "data", "get", name, "--mirror", server.url, cwd=folder, check=False)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def is_present(name, folder):
    return next(one for one in json.loads(cli("data", "list", "--json", cwd=folder)) if one["name"] == name)["present"]


def test_a_set_is_fetched_once_to_where_the_presets_look(server, tmp_path):
    assert not is_present("korwikitq", tmp_path)
    assert [get("korwikitq", server, tmp_path).returncode for _ in range(2)] == [0, 0]
    assert is_present("korwikitq", tmp_path) and server.starts == [(TRAIN, 0), (DEV, 0)]
    assert (tmp_path / "data/korwikitq" / DEV).read_bytes() == questions(1)
    assert (
        f"{hashlib.sha256(questions(1)).hexdigest()}  {DEV}\n" in (tmp_path / "data/korwikitq/SHA256SUMS").read_text()
    )


@pytest.mark.parametrize("changes", [False, True])
def test_a_broken_download_goes_on_unless_the_file_has_changed(server, tmp_path, changes):
    server.cut = 200_000
    broken = get("korwikitq", server, tmp_path)
    assert broken.returncode and "run the same command to go on" in broken.stderr
    assert not (tmp_path / "data/korwikitq" / TRAIN).exists()
    server.files[TRAIN] = questions(2 if changes else 0)

    assert get("korwikitq", server, tmp_path).returncode == 0

    assert (tmp_path / "data/korwikitq" / TRAIN).read_bytes() == server.files[TRAIN]
    assert (server.starts[1][1] == 0) if changes else (server.starts[1][1] > 100_000)


@pytest.mark.parametrize(
    ("files", "cause"),
    [({"SHA256SUMS": f"{'0' * 64}  {TRAIN}\n".encode()}, "does not match"), ({TRAIN: b"<html>Log in"}, "not a .json")],
)
def test_a_wrong_file_is_not_kept(server, tmp_path, files, cause):
    server.files |= files
    result = get("korwikitq", server, tmp_path)
    assert result.returncode and cause in result.stderr and "github.com/LG-NLP" in result.stderr
    assert not snapshot(tmp_path)


def test_a_file_that_was_damaged_later_is_named_and_left(server, tmp_path):
    get("korwikitq", server, tmp_path)
    (tmp_path / "data/korwikitq" / DEV).write_text("{}")
    assert_one_line_error(get("korwikitq", server, tmp_path), DEV, "checksum")
    assert (tmp_path / "data/korwikitq" / DEV).read_text() == "{}"


def test_an_address_that_has_moved_says_where_to_look(server, tmp_path):
    assert_one_line_error(get("hitab", server, tmp_path), "HTTP 404", "github.com/microsoft/HiTab", "data/hitab")


def test_an_archive_is_unpacked_out_of_its_wrapper_and_over_nothing(server, english_data, tmp_path):
    members = {f"Wrapper/{path.relative_to(english_data)}": text for path, text in snapshot(english_data).items()}
    server.files[WTQ] = zipped(members | {"Wrapper/README.md": "theirs", "../../escaped": "!"})
    (tmp_path / "data/wtq").mkdir(parents=True)
    (tmp_path / "data/wtq/README.md").write_text("mine")

    result = get("wtq", server, tmp_path)

    assert len(read_wtq(tmp_path / "data/wtq" / DEV_FILE)) == 30
    assert (tmp_path / "data/wtq/README.md").read_text() == "mine" and not list(tmp_path.rglob("escaped"))
    assert result.returncode == 0 and "differs from the copy on which our figures were measured" in result.stderr


def test_an_archive_of_one_needed_folder_keeps_it(server, tmp_path):
    server.files = {"train_samples.jsonl": b"{}", "dev_samples.jsonl": b"{}"}
    server.files["tables.zip"] = zipped({"tables/raw/1.json": "{}"})
    assert get("hitab", server, tmp_path).returncode == 0 and (tmp_path / "data/hitab/tables/raw/1.json").exists()


@pytest.mark.parametrize(("name", "words"), [("admin", ["aihub.or.kr", "TL_tableqa", "data/admin"]), ("kor", ["wtq"])])
def test_what_cannot_be_fetched_says_what_to_do(name, words, tmp_path):
    assert_one_line_error(run_here("koreapas", "data", "get", name, cwd=tmp_path, check=False), *words)
