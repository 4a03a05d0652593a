"""No command replaces its input, or anything that it did not write."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import assert_one_line_error, full_disk, run, run_here, snapshot, wait_for

TRAIN, DEV = "data/KorWikiTQ_ko_train.json", "data/KorWikiTQ_ko_dev.json"
MODEL = "-m run/model"
ASK = f"ask files 가격은? {MODEL}"


@pytest.fixture
def desk(fruit_run, fruit_data, backbone, tmp_path):
    for name, folder in {"run": fruit_run, "data": fruit_data, "backbone": backbone}.items():
        shutil.copytree(folder, tmp_path / name)
    for name in (
        "files/과일.csv",
        "q.csv",
        "paper/tables.tex",
        "notes/tables.md",
        "site/report.html",
        "log/errors.csv",
        "d/summary.json",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("질문,가격\n사과,12\n포도,35\n", encoding="utf-8")
    (tmp_path / "source").mkdir()
    shutil.copy(tmp_path / DEV, tmp_path / "source/corpus.json")
    (tmp_path / "link.json").symlink_to(tmp_path / DEV)
    return tmp_path


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"evaluate {DEV} {MODEL} --predictions {TRAIN}", "did not write"),
        (f"evaluate {DEV} {MODEL} --predictions link.json --overwrite", "is an input"),
        (f"evaluate {DEV} {MODEL} --predictions run/model/config.json --overwrite", "is an input"),
        (f"evaluate {DEV} {MODEL} --predictions run/predictions.parquet", "--overwrite"),
        (f"evaluate {DEV} --format 2wiki {MODEL} --predictions {TRAIN}", "did not write"),
        (f"mlm-accuracy {DEV} -m backbone --out {DEV} --overwrite", "is an input"),
        (f"mlm-accuracy {DEV} -m backbone --out {TRAIN}", "did not write"),
        ("corpus build --tabular source/corpus.json --out source", "is an input"),
        (f"corpus build --tabular {DEV} --out d", "summary.json"),
        ("report run --out paper/results.html", "tables.tex"),
        ("report run --out notes", "tables.md"),
        ("report run --out site", "report.html"),
        ("report run --out log", "errors.csv"),
        (f"synthesize {DEV} --out {DEV} --overwrite", "is an input"),
        ("synthesize files --out files/과일.csv --overwrite", "is an input"),
        (f"{ASK} --questions q.csv --out q.csv --overwrite", "is an input"),
        (f"{ASK} --out files/과일.csv --overwrite", "is an input"),
        (f"export {MODEL} --trim-vocabulary --out files", "exists"),
        ("multihop generate --triples q.csv --out files", "exists"),
    ],
)
def test_it_is_refused_and_nothing_changes(desk, command, cause):
    before = snapshot(desk)
    assert_one_line_error(run_here("koreapas", *command.split(), check=False, cwd=desk), cause)
    assert snapshot(desk) == before


@pytest.mark.parametrize(
    "command",
    [
        f"evaluate {DEV} {MODEL} --predictions new.parquet",
        f"evaluate {DEV} {MODEL} --predictions q.csv --overwrite",
        f"mlm-accuracy {DEV} -m backbone --out new.json",
        f"corpus build --tabular {DEV} --out new",
        "report run --out new",
        "report run --out log --overwrite",
        "synthesize files --out files/new.json --overwrite",
        f"{ASK} --out files/new.xlsx --overwrite",
        f"{ASK} --out files/new.csv --overwrite",
    ],
)
def test_our_own_output_is_written_again(desk, command):
    before = snapshot(desk)
    for _ in range(2):
        run_here("koreapas", *command.split(), cwd=desk)
    assert snapshot(desk) != before


def test_tables_that_the_user_has_added_to_are_theirs(desk):
    run_here("koreapas", "report", "run", "--out", "new", cwd=desk)
    with (desk / "new/tables.tex").open("a") as stream:
        stream.write("\\input{my-table}\n")
    assert_one_line_error(run_here("koreapas", "report", "run", "--out", "new", check=False, cwd=desk), "tables.tex")


def test_a_private_file_stays_private_when_it_is_replaced(desk):
    (desk / "q.csv").chmod(0o600)
    run_here("koreapas", *ASK.split(), "--out", "q.csv", "--overwrite", cwd=desk)
    assert (desk / "q.csv").stat().st_mode & 0o777 == 0o600


def test_what_a_killed_export_leaves_is_removed_by_the_next_write(fruit_run, tmp_path):
    command = [Path(sys.executable).parent / "koreapas", "export", "-m", fruit_run, "--onnx", "--out", tmp_path / "a"]
    with subprocess.Popen(command) as process:
        wait_for(lambda: any(path.is_dir() for path in tmp_path.iterdir()), process)
        run_here("koreapas", "export", "-m", fruit_run, "--trim-vocabulary", "--out", tmp_path / "b")
        assert list(tmp_path.glob(".*")), "it is still at work"
        process.kill()
    run_here("koreapas", "export", "-m", fruit_run, "--trim-vocabulary", "--out", tmp_path / "c")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b", "c"]


@pytest.mark.parametrize("option", ["--trim-vocabulary", "--onnx"])
def test_a_full_disk_is_one_line_and_leaves_nothing(fruit_run, tmp_path, option):
    command = ["export", "-m", fruit_run, option, "--out", tmp_path / "out"]
    assert_one_line_error(run("koreapas", *command, check=False, **full_disk(50_000)), "disk space")
    assert not list(tmp_path.iterdir())
