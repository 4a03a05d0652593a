"""Training loses nothing, and never passes off an old result as a new one."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import koreapas
from koreapas.errors import KoreapasError
from tests.support import (
    assert_one_line_error,
    fruit_records,
    full_disk,
    killed_at,
    overrides,
    run,
    run_here,
    snapshot,
    train_here,
    wait_for,
    write_korwikitq,
)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def arguments(backbone, fruit_data, out):
    return overrides("finetune_cpu", backbone, fruit_data, out, "trainer.max_steps=4", "checkpoint_every=2")


def steps(folder):
    return json.loads((folder / "metrics.json").read_text())["run"]["steps"]


@pytest.mark.parametrize("config", ["theme: dark\n", "- not\n- a mapping", "printed by --cfg"])
def test_a_folder_with_the_users_own_config_is_left_alone(arguments, out, config):
    printed = run_here("koreapas-train", *arguments, "--cfg").stdout
    for name in ("config.yaml", "logs/app.log", "checkpoints/mine.pt", "model/weights.bin"):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_text(printed if "--cfg" in config else config)
    before = snapshot(out)
    assert_one_line_error(run_here("koreapas-train", *arguments, check=False), "overwrite=true")
    assert snapshot(out) == before


def test_overwrite_replaces_only_what_has_an_outputs_name(arguments, out):
    train_here(*arguments)
    kept = [out / name for name in ("notes.txt", "logs/app.log", "checkpoints/epoch3.ckpt")]
    for path in kept:
        path.write_text("mine")
    train_here(*arguments, "overwrite=true", "trainer.max_steps=1")
    assert steps(out) == 1 and all(path.read_text() == "mine" for path in kept)
    assert not (out / ".replacement").exists() and len(list(out.glob("logs/version_*"))) == 1


def test_the_old_run_stays_until_the_new_one_is_whole(arguments, out):
    train_here(*arguments)
    before, longer = snapshot(out), [*arguments, "trainer.max_steps=6"]
    refused = run_here("koreapas-train", *longer, "overwrite=true", "trainer.val_check_interval=10000", check=False)
    assert "val_check_interval" in refused.stderr.splitlines()[-1]
    with killed_at(5):
        train_here(*longer, "overwrite=true")
    assert before.items() <= snapshot(out).items()

    with killed_at(4), pytest.MonkeyPatch.context() as patch:  # it goes on from step 4, and does not start again
        patch.setattr("experiments.placement.remove", pytest.fail)
        train_here(*longer, "overwrite=true")
    train_here(*longer)

    assert steps(out) == torch.load(out / "checkpoints/last.ckpt", weights_only=True)["global_step"] == 6


def test_a_replacement_that_is_cut_off_while_it_moves_in_is_completed(arguments, out, monkeypatch):
    train_here(*arguments)
    move = shutil.move
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(shutil, "move", lambda old, new: 1 / 0 if new.name == "config.yaml" else move(old, new))
        train_here(*arguments, "overwrite=true", "trainer.max_steps=1")
    with pytest.raises(KoreapasError, match="finished run"):
        train_here(*arguments)
    assert steps(out) == 1 and koreapas.load(out)


def test_two_ranks_replace_a_run(arguments, out):
    train_here(*arguments)
    run("koreapas-train", *arguments, "overwrite=true", "trainer.devices=2")
    assert json.loads((out / "metrics.json").read_text())["run"]["devices"] == 2


@pytest.mark.parametrize(
    "setting", ["backbone.name={}", "backbone.name={}/checkpoints/best.ckpt", "baseline={}/predictions.parquet"]
)
def test_an_input_is_never_replaced(arguments, out, setting):
    train_here(*arguments)
    with pytest.raises(KoreapasError, match="is an input"):
        train_here(*arguments, setting.format(out), "overwrite=true")


def test_a_second_run_in_the_folder_is_refused_and_a_terminated_one_frees_it(arguments, out):
    endless = [*arguments, "trainer.max_steps=-1", "trainer.max_epochs=10000"]
    with subprocess.Popen([sys.executable, "-m", "experiments.run", *endless], stdout=subprocess.DEVNULL) as first:
        try:
            wait_for((out / "checkpoints/last.ckpt").exists, first)
            for more in ([], ["overwrite=true"]):
                assert_one_line_error(run_here("koreapas-train", *arguments, *more, check=False), "in use")
        finally:
            first.terminate()
    assert first.returncode != 0
    train_here(*arguments, "overwrite=true")


def test_a_full_disk_leaves_the_last_checkpoint_whole(arguments, out):
    with killed_at(3):
        train_here(*arguments)
    last = out / "checkpoints/last.ckpt"
    before = last.read_bytes()
    elsewhere = {"TMPDIR": "/dev/shm"} if Path("/dev/shm").is_dir() else {}

    result = run("koreapas-train", *arguments, check=False, **full_disk(len(before) - 9999, **elsewhere))

    assert "last.ckpt" in result.stderr.splitlines()[-1] and "Traceback" not in result.stderr
    assert last.read_bytes() == before and not list(last.parent.glob(".*"))


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_cut_checkpoint_is_named(arguments, out, share):
    with killed_at(3):
        train_here(*arguments)
    last = out / "checkpoints/last.ckpt"
    os.truncate(last, int(share * last.stat().st_size))
    with pytest.raises(KoreapasError, match=r"last\.ckpt is damaged.*overwrite=true"):
        train_here(*arguments)


@pytest.mark.parametrize(
    ("name", "file", "old", "new"),
    [("data", "data/KorWikiTQ_ko_train.json", "나주", "상주"), ("backbone", "backbone/vocab.txt", "사", "샤")],
)
def test_a_run_does_not_resume_on_other_content_of_the_same_size_and_date(
    backbone, tmp_path, out, name, file, old, new
):
    data = write_korwikitq(tmp_path / "data", fruit_records(40), fruit_records(5, seed=1))
    arguments = overrides("finetune_cpu", shutil.copytree(backbone, tmp_path / "backbone"), data, out)
    with killed_at(5):
        train_here(*arguments)
    path = tmp_path / file
    stat = path.stat()
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    with pytest.raises(KoreapasError, match=f"other content in its {name}"):
        train_here(*arguments)


def test_a_run_written_among_its_data_resumes(backbone, tmp_path, out):
    (tmp_path / "과일.csv").write_text("과일,가격\n사과,12\n포도,35\n수박,90\n", encoding="utf-8")
    options = [
        "data.generated=60",
        "data.computed=20",
        "loader.batch_size=8",
        "trainer.max_steps=4",
        "checkpoint_every=2",
        "trainer.log_every_n_steps=1",
    ]
    with killed_at(3):
        train_here(*overrides("adapt", backbone, tmp_path, out, *options))
    assert list(out.glob("logs/*/metrics.csv"))
    assert train_here(*overrides("adapt", backbone, tmp_path, out, *options))["run"]["steps"] == 4


def test_a_run_that_was_moved_keeps_its_best_epoch(arguments, out, tmp_path):
    """With a rate so low no later epoch is better than the first, of 18 steps."""
    options = [
        *arguments,
        "trainer.max_steps=-1",
        "optimizer.learning_rate=1e-12",
        "optimizer.channel_learning_rate=null",
    ]
    with killed_at(21):
        train_here(*options)
    moved = out.rename(tmp_path / "moved")
    train_here(*options, f"output_dir={moved}")
    assert torch.load(moved / "checkpoints/best.ckpt", weights_only=True)["global_step"] == 18
