"""What earlier releases wrote opens, and gives what it gave them. make_fixtures.py made the archives."""

import json
import shutil
from contextlib import chdir

import polars as pl
import pytest
import torch
from safetensors.torch import load_file

import koreapas
from tests.released.make_fixtures import EXPORTS, INTERRUPTED, RUNS, observe
from tests.support import cli, run_here, train_here

MODELS = [
    (version, name, f"runs/{name}/{form}")
    for version in (1, 2)
    for name, (since, _, _) in RUNS.items()
    for form in ("model", "checkpoints/best.ckpt")
    if since <= version and name != "mlm"
] + [(2, name, f"exports/{name}") for name in EXPORTS]
FINE_TUNE = ["+exp=finetune_cpu", "data.root=data/korwikitq", "trainer.max_steps=1"]


def expected(folder):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture(params=[1, 2])
def copy(request, releases, tmp_path):
    with chdir(shutil.copytree(releases[request.param], tmp_path / "copy")):
        yield tmp_path / "copy"


def assert_holds(now, then):
    """All that was there, though there may now be more."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value)
    else:
        assert now == (pytest.approx(then, abs=1e-3) if isinstance(then, float) else then)


@pytest.mark.parametrize(("version", "name", "path"), MODELS)
def test_a_model_answers_as_it_did(releases, version, name, path):
    found = observe(koreapas.load(releases[version] / path), name)
    for now, then in zip(found, expected(releases[version])["models"][path], strict=True):
        if "int8" in name:  # its products differ from one processor to another
            del then["confidence"]
        assert_holds(now, then)


def test_predictions_questions_and_data_sets_are_scored_as_they_were_and_written_again(copy):
    for arguments, printed in expected(copy)["commands"][::-1]:
        if arguments[0] == "mlm-accuracy":  # it runs in bf16 where that is fast
            for region in printed["models"]["runs/mlm/model"].values():
                del region["accuracy"]
        assert_holds(json.loads(cli(*arguments, "--json")), printed)


def test_runs_give_the_report_that_they_gave(copy):
    before = (copy / "report/tables.md").read_text(encoding="utf-8")
    cli("report", "runs/granularity", "runs/tapas", "runs/span", "--mlm", "table5.json", "--out", "report")
    now = (copy / "report/tables.md").read_text(encoding="utf-8")
    rows = [line for line in before.splitlines() if line[:1] == "|"]
    later_rows = iter(now.splitlines())  # with newer tables between them, and newer columns after
    assert rows and [row for row in rows if any(later.startswith(row) for later in later_rows)] == rows


def test_an_old_run_and_a_new_one_are_seeds_of_one_system(copy):
    _, epochs, settings = RUNS["granularity"]
    train_here(*settings, f"trainer.max_epochs={epochs}", "backbone.name=backbone", "output_dir=new", "seed=1")
    cli("report", "runs/granularity", "new", "--out", "both")
    assert "| KOreaPAS | 2 |" in (copy / "both/tables.md").read_text(encoding="utf-8")


def test_an_interrupted_run_goes_on_and_a_finished_one_is_known(copy):
    last = torch.load("interrupted/checkpoints/last.ckpt", weights_only=True)
    assert train_here(*INTERRUPTED, "output_dir=interrupted")["run"]["steps"] == 36 > last["global_step"]
    assert len(list(copy.glob("interrupted/logs/version_*"))) == 2
    with pytest.raises(koreapas.KoreapasError, match="finished run"):
        train_here(*INTERRUPTED, "output_dir=runs/granularity")


def test_a_pretrained_model_fine_tunes_and_claims_no_table_as_unseen(copy):
    metrics = train_here(*FINE_TUNE, "backbone.name=runs/mlm", "output_dir=tuned")
    assert metrics["origin"]["table_pretraining"] and [*metrics["by_table"]] == ["unknown"]


def test_a_head_with_superlatives_exports_and_starts_a_new_run(releases, tmp_path):
    model, data = releases[1] / "runs/surface/model", releases[1] / "data/korwikitq"
    cli("export", "-m", model, "--onnx", "--out", tmp_path / "onnx")
    for now, then in zip(
        observe(koreapas.load(tmp_path / "onnx"), "surface"), expected(releases[1])["models"]["runs/surface/model"]
    ):
        assert_holds(now, then)

    options = [f"data.root={data}", "data.generated=0", "trainer.max_steps=1", "optimizer.head_learning_rate=1e-9"]
    train_here("+exp=best_cpu", f"backbone.name={model}", f"output_dir={tmp_path / 'run'}", *options)

    old, new = (load_file(folder / "model.safetensors") for folder in (model, tmp_path / "run/model"))
    torch.testing.assert_close(new["head.score.weight"], old["head.score.weight"])


def test_a_corpus_trains_and_is_completed_but_not_from_an_edited_source(copy):
    source, shard = copy / "data/korwikitq/KorWikiTQ_ko_train.json", copy / "data/corpus/shard-00000.parquet"
    build, tables = ["corpus", "build", "--tables", source, "--out", "data/corpus"], pl.read_parquet(shard)
    assert train_here("+exp=pretrain_cpu", "backbone.name=backbone", "trainer.max_steps=1")["validation"]["count"] == 8
    text = source.read_text(encoding="utf-8")
    source.write_text(text.replace("나주", "상주"), encoding="utf-8")
    assert "built from other tables" in run_here("koreapas", *build, check=False).stderr
    source.write_text(text, encoding="utf-8")
    cli(*build)
    shard.unlink()
    cli(*build)
    assert pl.read_parquet(shard).equals(tables)


def test_a_tokenizer_of_another_size_is_refused_with_no_checksums(copy):
    path = copy / "runs/granularity/model/tokenizer.json"
    tokenizer = json.loads(path.read_text(encoding="utf-8"))
    del tokenizer["model"]["vocab"]["사"]
    path.write_text(json.dumps(tokenizer))
    with pytest.raises(koreapas.KoreapasError, match="another model's tokenizer"):
        koreapas.load(path.parent)
