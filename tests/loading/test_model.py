import json
import os
import shutil
from pathlib import Path

import nbformat
import polars as pl
import pytest
import torch
from nbclient import NotebookClient

import koreapas
from koreapas.datasets.korwikitq import read_korwikitq
from koreapas.evaluation.predicting import predict
from tests.support import ROOT, assert_same_answer, run

FRUIT = koreapas.Table(
    ["과일", "가격", "산지"], [["사과", "12", "나주"], ["포도", "35", "청송"], ["수박", "90", "부산"]], "과일 표"
)


@pytest.fixture(scope="module")
def model(fruit_run):
    return koreapas.load(fruit_run / "model")


def test_an_answer_names_its_cell(model):
    answer = model.ask(FRUIT, "포도 가격은 얼마?")
    assert (answer.text, answer.cells, answer.operation) == ("35", [koreapas.Cell(0, 1, 1, "35")], "NONE")
    assert 0.5 < answer.confidence <= 1


def test_a_frame_is_asked_like_a_table(model):
    frame = pl.DataFrame(FRUIT.rows, schema=FRUIT.header, orient="row").cast({"가격": int})
    assert model.ask(frame, "수박 가격은 얼마?").text == "90"


def test_training_predicting_and_asking_agree(model, fruit_run, fruit_data):
    examples = read_korwikitq(fruit_data / "KorWikiTQ_ko_dev.json")
    trained = pl.read_parquet(fruit_run / "predictions.parquet")
    answers = [model.ask(example.table, example.question, decline=False) for example in examples]
    for predictions in (trained, predict(model, examples)):
        assert predictions["prediction"].to_list() == [answer.text for answer in answers]
        assert predictions["confidence"].to_list() == pytest.approx([a.confidence for a in answers], abs=1e-5)


def test_a_lightning_checkpoint_answers_as_the_folder_does(model, fruit_run):
    from_checkpoint = koreapas.load(fruit_run / "checkpoints/best.ckpt")
    assert_same_answer(from_checkpoint.ask(FRUIT, "사과 산지는 어디?"), model.ask(FRUIT, "사과 산지는 어디?"))


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_checkpoint_cannot_run_code(tmp_path):
    torch.save({"koreapas": Payload(tmp_path / "ran")}, tmp_path / "bad.ckpt")
    with pytest.raises(koreapas.KoreapasError, match="not a KOreaPAS checkpoint"):
        koreapas.load(tmp_path / "bad.ckpt")
    assert not (tmp_path / "ran").exists()


def test_a_newer_or_damaged_folder_is_named_as_such(fruit_run, tmp_path):
    folder = shutil.copytree(fruit_run / "model", tmp_path / "model")
    (folder / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(koreapas.KoreapasError, match="damaged"):
        koreapas.load(folder)
    (folder / "config.json").write_text(json.dumps({"koreapas_format": 99}))
    with pytest.raises(koreapas.KoreapasError, match="upgrade koreapas"):
        koreapas.load(folder)


def test_a_backbone_with_no_answer_head_is_refused(backbone):
    with pytest.raises(koreapas.KoreapasError, match="trained answer head"):
        koreapas.load(backbone)


def test_importing_the_library_loads_no_torch():
    code = "import sys, koreapas; koreapas.load, koreapas.read_tables; print('torch' in sys.modules)"
    assert run("python", "-c", code).stdout.strip() == "False"


def test_the_notebook_runs(fruit_run, monkeypatch):
    monkeypatch.setenv("KOREAPAS_MODEL", str(fruit_run / "checkpoints/best.ckpt"))
    notebook = nbformat.read(ROOT / "notebooks/ask.ipynb", as_version=4)
    NotebookClient(notebook, timeout=200, resources={"metadata": {"path": ROOT / "notebooks"}}).execute()
    assert "Cell(table=0" in notebook.cells[-1].outputs[0].text


def zero_the_end(path, skip=0):
    content = path.read_bytes()
    end = len(content) - skip
    path.write_bytes(content[: end - 4096] + bytes(4096) + content[end:])


def test_weights_that_are_zeroed_at_the_end_are_refused(fruit_run, tmp_path):
    folder = shutil.copytree(fruit_run / "model", tmp_path / "model")
    checkpoint = Path(shutil.copy(fruit_run / "checkpoints/best.ckpt", tmp_path))
    zero_the_end(folder / "model.safetensors")
    zero_the_end(checkpoint, skip=checkpoint.stat().st_size // 2)
    for path in (folder, checkpoint):
        with pytest.raises(koreapas.KoreapasError, match="damaged"):
            koreapas.load(path)


def test_another_models_tokenizer_of_the_same_size_is_refused(fruit_run, tmp_path):
    folder = shutil.copytree(fruit_run / "model", tmp_path / "model")
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    ids = tokenizer["model"]["vocab"]
    ids["사"], ids["포"] = ids["포"], ids["사"]
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    with pytest.raises(koreapas.KoreapasError, match=r"tokenizer\.json .* another model's"):
        koreapas.load(folder)
