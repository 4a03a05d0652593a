"""Training the parser."""

import json

import numpy as np
import pytest
import torch

import koreapas
from koreapas.datasets.example import Example
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.loading.default import DEFAULT_MODEL, default_parser
from koreapas.loading.weights import read_model, restore_network
from koreapas.systems.parser.lessons import searched
from tests.parsing.tables import DAYCARE, LEDGER
from tests.support import cli, killed_at, run, train_here

SMALL = ["+exp=quickstart", "data.generated=40", "data.computed=40", "data.written=120", "trainer.max_epochs=2"]
SMALL += ["loader.batch_size=16", "head.parser.size=16", "head.parser.max_features=1500", "head.parser.members=2"]
MEAN = "토너 매출액 평균은?"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    train_here(*SMALL, f"output_dir={folder}")
    return folder


def test_the_quickstart_needs_no_data_and_no_backbone(trained):
    for name in ("model", "checkpoints/best.ckpt"):
        assert koreapas.load(trained / name).ask(LEDGER, MEAN, decline=False).text == "210000"


def test_its_export_answers_as_it_does(trained, tmp_path):
    cli("export", "-m", trained, "--onnx", "--int8", "--out", tmp_path / "out")
    before, after = (koreapas.load(path).ask(LEDGER, MEAN, decline=False) for path in (trained, tmp_path / "out"))
    assert (after.text, after.confidence) == (before.text, before.confidence)
    assert 'class="answer"' in after._repr_html_()


def test_an_interrupted_run_goes_on(tmp_path):
    arguments = [*SMALL, f"output_dir={tmp_path}", "checkpoint_every=4", "trainer.max_steps=12"]
    with killed_at(6):
        train_here(*arguments)
    assert train_here(*arguments)["run"]["steps"] == 12
    assert koreapas.load(tmp_path).ask(LEDGER, MEAN, decline=False).text == "210000"


def test_two_processes_train_one_parser(trained, tmp_path):
    run("koreapas-train", *SMALL, f"output_dir={tmp_path}", "trainer.devices=2")
    one, two = (json.loads((folder / "metrics.json").read_text()) for folder in (trained, tmp_path))
    assert (two["run"]["devices"], two["count"]) == (2, one["count"])
    assert koreapas.load(tmp_path).ask(LEDGER, MEAN, decline=False).text == "210000"


def test_the_loss_in_torch_is_the_log_of_the_probability_that_numpy_gives(monkeypatch):
    monkeypatch.setattr("koreapas.parsing.parse.VETOED", 1.0)  # vetoes are no part of the loss
    parser, (blueprint, weights) = default_parser(), read_model(DEFAULT_MODEL)
    network = restore_network(blueprint, weights).eval()
    del network.members[1:]
    network.members[0].settings = type(network.settings)(hidden_weight=0.0)
    examples = [
        Example("", "2020년 서울은 몇 개?", DAYCARE, "560"),
        Example("", "21년 제일 많은 곳", DAYCARE, "경기도"),
    ]
    found = list(searched(examples, parser.words, network.for_search(), blueprint.head.parser.training))

    with torch.no_grad():
        loss = network(network.numbered([lesson for *_, lesson in found])).item()

    chances = [next(o.probability for o in parse.outcomes if o.candidate.items == [e.answer]) for e, parse, _ in found]
    assert loss == pytest.approx(-np.log(chances).sum(), abs=1e-3)


def test_the_scores_are_the_mean_of_the_members(trained):
    network = restore_network(*read_model(trained / "model"))
    parser = koreapas.load(trained).answerer
    parse = parser.decide(MEAN, {0: IndexedTable(LEDGER)}, None).likeliest_parse
    members, alone = [*network.members], []
    for member in members:
        network.members = torch.nn.ModuleList([member])
        alone.append(network.for_search().score(parse.pieces).roles)

    assert not np.allclose(*alone)
    assert np.allclose(parse.scores.roles, np.mean(alone, axis=0))
