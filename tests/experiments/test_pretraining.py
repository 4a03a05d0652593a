import json
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import koreapas
from datamodules.base import RunContext
from datamodules.corpus import CorpusDataModule
from datamodules.loading import LoaderSettings
from experiments.configuration import load_config
from koreapas.corpus.build import Recipe, build_corpus
from tests.support import (
    CITIES,
    cli,
    fruit_records,
    overrides,
    run_here,
    save_tiny_backbone,
    start,
    train_here,
    write_records,
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    build_corpus(Recipe(tables=[write_records(folder / "t.json", fruit_records(200))], shard_size=20), folder / "out")
    return folder / "out"


def last(output):
    return torch.load(output / "checkpoints/last.ckpt", weights_only=True)


def test_the_pretrain_preset_is_the_papers():
    config = load_config(["+exp=pretrain"])
    assert (config.loader.batch_size, config.optimizer.learning_rate, config.trainer.max_steps) == (
        256,
        5e-5,
        1_500_000,
    )
    assert (config.trainer.devices, config.backbone.name, config.data.bert_mix) == (8, "google/tapas-base", False)
    assert load_config(["+exp=finetune"]).backbone.name == f"{config.output_dir}/model"


def test_an_epoch_has_each_table_once_with_fresh_masks(backbone, corpus, tmp_path):
    context = RunContext(start(backbone, {"kind": "mlm"})[0], LoaderSettings(8, 512), 0, tmp_path)
    data = CorpusDataModule(context, str(corpus), 0.1, 100, 0.15, False)
    assert data.held_out.sum() == 20
    assert sorted(data.order(0)) == sorted(data.order(1)) == np.flatnonzero(~data.held_out).tolist()
    assert (data.order(0) != data.order(1)).any()
    tables = data.masked_tables()
    first, again, second = (
        [tables(index, epoch).masked_tokens.tolist() for index in range(200)] for epoch in (0, 0, 1)
    )
    assert first == again != second


def test_taberts_losses_fall_on_unseen_tables_and_its_weights_fine_tune(backbone, corpus, fruit_data, tmp_path):
    options = ["optimizer.learning_rate=5e-3", "loader.batch_size=8", "backbone.vertical_layers=1"]
    before, after = (
        train_here(
            *overrides("pretrain_tabert", backbone, corpus, tmp_path / name, *options, f"trainer.max_steps={steps}")
        )
        for name, steps in (("before", 1), ("after", 40))
    )
    assert all(after["validation"][name] < 0.9 * before["validation"][name] for name in ("column_loss", "value_loss"))
    assert koreapas.load(tmp_path / "after").encode(CITIES, "부산 인구는?").columns.shape == (3, 32)
    metrics = train_here(
        *overrides("tabert_cpu", tmp_path / "after", fruit_data, tmp_path / "tuned", "trainer.max_steps=2")
    )
    assert metrics["count"] == 21 and metrics["origin"]["table_pretraining"]


def test_the_papers_presets_chain_from_a_tapas_checkpoint(backbone, corpus, fruit_data, tmp_path):
    save_tiny_backbone(tmp_path / "tapas", "tapas", syllables="")
    start = [
        "+exp=pretrain",
        f"backbone.name={tmp_path / 'tapas'}",
        f"backbone.vocabulary={backbone}",
        "loader.workers=0",
    ]
    run_here("koreapas-train", *start, f"data.root={corpus}", "trainer=cpu", "trainer.max_steps=2", cwd=tmp_path)
    pretrained = tmp_path / "outputs/pretrain/model"
    with pytest.raises(koreapas.KoreapasError, match="no trained answer head"):
        koreapas.load(pretrained)

    options = ["trainer=cpu", "trainer.max_steps=1", "optimizer.learning_rate=1e-9"]
    metrics = train_here(*overrides("finetune", pretrained, fruit_data, tmp_path / "tuned", *options))

    assert (metrics["origin"]["table_pretraining"], metrics["origin"]["paper_start"]) == (True, False)
    before, after = (load_file(folder / "model.safetensors") for folder in (pretrained, tmp_path / "tuned/model"))
    for name in (name for name in after if name.startswith("encoder.")):
        torch.testing.assert_close(after[name], before[name], atol=1e-6, rtol=0)


def test_pretraining_raises_accuracy_on_unseen_tables(backbone, corpus, fruit_data, tmp_path):
    options = ["optimizer.learning_rate=5e-3", "backbone.freeze_word_embeddings=false", "trainer.max_epochs=12"]
    train_here(*overrides("pretrain_cpu", backbone, corpus, tmp_path, *options))
    dev = fruit_data / "KorWikiTQ_ko_dev.json"
    result = run_here("koreapas", "mlm-accuracy", dev, "-m", backbone, "-m", tmp_path / "model", "--json")
    before, after = json.loads(result.stdout)["models"].values()
    for region in ("all", "title", "header", "cell"):
        assert after[region]["masked_tokens"] == before[region]["masked_tokens"]
        assert after[region]["accuracy"] > before[region]["accuracy"] + 10


def test_it_stops_when_the_validation_loss_levels_off(backbone, corpus, tmp_path):
    options = ["early_stopping.patience=2", "early_stopping.min_delta=100", "trainer.val_check_interval=3"]
    assert train_here(*overrides("pretrain_cpu", backbone, corpus, tmp_path, *options))["run"]["steps"] == 9


def test_two_nodes_give_the_gradients_of_one_rank(backbone, corpus, tmp_path):
    """After one step Adam's first moment is a tenth of the gradient. The batch of 7 splits unevenly."""
    options = [
        "trainer.max_steps=1",
        "trainer.precision=32-true",
        "loader.batch_size=7",
        "optimizer.max_gradient_norm=null",
    ]
    one = train_here(*overrides("pretrain_cpu", backbone, corpus, tmp_path / "one", *options))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nnodes=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    options += ["trainer.num_nodes=2", "loader.max_batch_tokens=70"]
    arguments = ["-m", "experiments.run", *overrides("pretrain_cpu", backbone, corpus, tmp_path / "two", *options)]
    nodes = [subprocess.Popen([*launcher, f"--node-rank={rank}", *arguments]) for rank in (0, 1)]
    try:
        assert [node.wait(timeout=200) for node in nodes] == [0, 0]
    finally:
        for node in nodes:
            node.terminate()

    two = json.loads((tmp_path / "two/metrics.json").read_text())
    assert two["run"]["devices"] == 2
    assert two["validation"] == pytest.approx(one["validation"], abs=1e-4)
    moments = [
        [state["exp_avg"] for state in last(tmp_path / name)["optimizer_states"][0]["state"].values()]
        for name in ("one", "two")
    ]
    assert max(moment.abs().max() for moment in moments[0]) > 1e-3
    torch.testing.assert_close(moments[1], moments[0], atol=1e-6, rtol=1e-4)


def test_a_run_killed_in_mid_epoch_resumes_to_the_same_weights(backbone, corpus, tmp_path):
    options = ["trainer.max_epochs=2", "loader.batch_size=2", "backbone.dropout=0.1", "checkpoint_every=7"]
    options += ["trainer.val_check_interval=14"]
    train_here(*overrides("pretrain_cpu", backbone, corpus, tmp_path / "whole", *options))
    arguments = overrides("pretrain_cpu", backbone, corpus, tmp_path / "killed", *options)
    with subprocess.Popen([sys.executable, "-m", "experiments.run", *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "killed/checkpoints/best.ckpt").exists():
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert last(tmp_path / "killed")["global_step"] % 95, "the kill came in mid-epoch"

    train_here(*arguments, "loader.workers=1")

    torch.testing.assert_close(
        last(tmp_path / "killed")["state_dict"], last(tmp_path / "whole")["state_dict"], rtol=0, atol=0
    )


def test_tables_of_the_corpus_are_not_reported_as_unseen(backbone, fruit_data, tmp_path):
    dev = fruit_records(21, seed=1)
    leaked = [record | {"TBL": [[f" {cell}" for cell in row] for row in record["TBL"]]} for record in dev[:8]]
    build_corpus(
        Recipe(tables=[write_records(tmp_path / "t.json", fruit_records(30, seed=5) + leaked)]), tmp_path / "c"
    )
    train_here(*overrides("pretrain_cpu", backbone, tmp_path / "c", tmp_path / "pretrained", "trainer.max_steps=1"))
    start = tmp_path / "pretrained/checkpoints/best.ckpt"

    trained = train_here(*overrides("finetune_cpu", start, fruit_data, tmp_path / "tuned", "trainer.max_steps=1"))

    evaluated = json.loads(cli("evaluate", fruit_data / "KorWikiTQ_ko_dev.json", "-m", tmp_path / "tuned", "--json"))
    for metrics in (trained, evaluated):
        assert {name: part["count"] for name, part in metrics["by_table"].items()} == {"seen": 8, "unseen": 13}
