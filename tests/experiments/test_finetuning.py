import json

import polars as pl
import pytest
import torch
from safetensors.torch import load_file

from koreapas.encoding.table_layout import TableLayout
from koreapas.errors import KoreapasError
from tests.support import (
    ROOT,
    assert_one_line_error,
    fruit_records,
    killed_at,
    overrides,
    run,
    run_here,
    train_here,
    write_korwikitq,
)


def weights(output):
    return load_file(output / "model/model.safetensors")


def test_a_tiny_model_overfits_16_questions_with_the_papers_method(backbone, tmp_path):
    records = fruit_records(16)
    data = write_korwikitq(tmp_path / "data", records * 4, records)
    options = ["trainer=cpu", "optimizer.learning_rate=5e-3", "backbone.dropout=0", "loader.batch_size=16"]
    options += ["trainer.max_epochs=100", "trainer.check_val_every_n_epoch=100"]
    assert train_here(*overrides("finetune", backbone, data, tmp_path / "run", *options))["em"] == 100


def test_the_papers_preset_runs_with_other_hardware_and_records_another_start(backbone, fruit_data, tmp_path):
    metrics = train_here(*overrides("finetune", backbone, fruit_data, tmp_path, "trainer=cpu", "trainer.max_steps=3"))
    assert (metrics["run"]["steps"], metrics["count"], metrics["origin"]["paper_start"]) == (3, 21, False)
    assert metrics["validation"]["count"] == 16
    assert {"model", "metrics.json", "config.yaml", "predictions.parquet"} <= {path.name for path in tmp_path.iterdir()}


def test_two_ranks_train_and_score_as_one_does(backbone, fruit_data, tmp_path):
    """21 test questions in batches of 5: the last leaves one rank with nothing."""
    options = ["trainer.max_steps=6", "trainer.precision=32-true", "loader.batch_size=5", "loader.max_batch_tokens=100"]
    one = train_here(*overrides("finetune_cpu", backbone, fruit_data, tmp_path / "one", *options))
    arguments = overrides("finetune_cpu", backbone, fruit_data, tmp_path / "two", *options, "trainer.devices=2")
    run("python", ROOT / "experiments/run.py", *arguments)
    two = json.loads((tmp_path / "two/metrics.json").read_text())

    assert (two["run"]["devices"], two["count"]) == (2, 21)
    assert two.pop("calibration_error") == pytest.approx(one.pop("calibration_error"), abs=1e-4)
    assert two["validation"].pop("calibration_error") == pytest.approx(
        one["validation"].pop("calibration_error"), abs=1e-4
    )
    assert {**two, "run": None} == {**one, "run": None}  # McNemar tests among them
    frames = [pl.read_parquet(tmp_path / name / "predictions.parquet") for name in ("one", "two")]
    assert frames[0].select("id", "prediction").equals(frames[1].select("id", "prediction"))
    assert frames[1]["confidence"].to_list() == pytest.approx(frames[0]["confidence"].to_list(), abs=1e-4)


def test_every_question_counts_and_each_is_encoded_once(backbone, tmp_path, monkeypatch):
    records = fruit_records(20)
    records[0]["QAS"]["answer"] = "가격"
    records[1]["QAS"]["answer"] = "없는 답"
    records[2]["TBL"] += [records[2]["TBL"][row] for row in (1, 2, 3)] * 40
    data = write_korwikitq(tmp_path / "data", records, records)
    calls, encode = [], TableLayout.encode
    monkeypatch.setattr(TableLayout, "encode", lambda *arguments: calls.append(1) or encode(*arguments))
    options = ["trainer.max_epochs=2", "encoding.max_tokens=64", "data.extra_windows=1"]

    metrics = train_here(*overrides("finetune_cpu", backbone, data, tmp_path / "run", *options))

    assert metrics["count"] == 20
    assert metrics["answer_in"] == {"one_cell": 17, "several_cells": 1, "header": 1, "no_cell": 1}
    assert len(calls) == 40


@pytest.mark.parametrize("step", [5, 9, 10, 13])
def test_a_resumed_run_equals_an_unbroken_one(backbone, fruit_data, tmp_path, step):
    """An epoch has 9 steps, so these resume in mid-epoch and from its end."""

    def train(name):
        options = ["trainer.max_epochs=2", "loader.batch_size=16", "backbone.dropout=0.1", "checkpoint_every=3"]
        train_here(*overrides("finetune_cpu", backbone, fruit_data, tmp_path / name, *options))
        return torch.load(tmp_path / name / "checkpoints/last.ckpt", weights_only=True)

    unbroken = train("unbroken")
    with killed_at(step):
        train("broken")
    with pytest.raises(KoreapasError, match="interrupted run with another"):
        train_here(*overrides("finetune_cpu", backbone, fruit_data, tmp_path / "broken"))
    resumed = train("broken")

    assert resumed["global_step"] == 18
    torch.testing.assert_close(resumed["state_dict"], unbroken["state_dict"], rtol=0, atol=0)
    torch.testing.assert_close(weights(tmp_path / "broken"), weights(tmp_path / "unbroken"), rtol=0, atol=0)


def test_frozen_word_embeddings_stay_as_they_were(backbone, fruit_run):
    before = load_file(backbone / "model.safetensors")["bert.embeddings.word_embeddings.weight"]
    assert torch.equal(weights(fruit_run)["encoder.embeddings.words.weight"][: len(before)], before)


def test_a_finished_run_is_replaced_only_when_asked_and_only_by_a_good_one(backbone, fruit_data, tmp_path):
    arguments = overrides("finetune_cpu", backbone, fruit_data, tmp_path, "trainer.max_steps=1")
    train_here(*arguments)
    first = (tmp_path / "metrics.json").read_text()
    with pytest.raises(KoreapasError, match="finished run"):
        train_here(*arguments)
    with pytest.raises(KoreapasError, match="does not exist"):
        train_here(*arguments, "overwrite=true", "data.root=absent")
    assert (tmp_path / "metrics.json").read_text() == first
    assert train_here(*arguments, "overwrite=true", "trainer.max_steps=2")["run"]["steps"] == 2


def test_mistakes_get_one_line(backbone, fruit_data, tmp_path):
    good = [f"data.root={fruit_data}", f"backbone.name={backbone}"]
    for arguments, cause in [
        (["+exp=finetune_cpu", *good, "backbone.name=nobody/nothing"], "could not be downloaded"),
        (["+exp=finetune_cpu", *good, "head.losses=cell+rows"], "cell, row or column"),
        (["+exp=finetune_cpu", *good, "trainer.epochs=1"], "epochs"),
    ]:
        assert_one_line_error(run_here("koreapas-train", *arguments, check=False, cwd=tmp_path), cause)
    assert not list(tmp_path.iterdir())
