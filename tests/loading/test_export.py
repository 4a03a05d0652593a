import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import koreapas
from koreapas.encoding.batch import collate
from koreapas.language.lexicon import read_lexicon
from koreapas.loading import exporting
from koreapas.loading.backbone import read_backbone
from koreapas.loading.export_trials import trial_for
from koreapas.loading.onnx_backend import OnnxBackend
from koreapas.loading.weights import read_model, save_model
from tests.released.make_fixtures import CONTEXT
from tests.support import CITIES, cli, encode, run, save_tiny_backbone, start

ASK = """
import sys, koreapas
table = koreapas.Table(["과일", "가격", "산지"], [["배", "12", "나주"], ["감", "35", "청송"]])
print(koreapas.load(sys.argv[1]).ask(table, "감 가격은 얼마?", decline=False).text, "torch" in sys.modules)
"""


def test_an_int8_export_answers_without_torch(fruit_run, fruit_data, tmp_path):
    dev = fruit_data / "KorWikiTQ_ko_dev.json"
    assert "21 of 21" in cli("export", "-m", fruit_run, "--onnx", "--int8", "--check", dev, "--out", tmp_path / "out")
    assert run("python", "-c", ASK, tmp_path / "out").stdout.split() == ["35", "False"]
    assert json.loads(cli("evaluate", dev, "-m", tmp_path / "out", "--json"))["count"] == 21
    assert all(sys.prefix.encode() not in path.read_bytes() for path in (tmp_path / "out").iterdir())
    with pytest.raises(koreapas.KoreapasError, match="ONNX export"):
        read_backbone(str(tmp_path / "out"))


def test_the_graphs_take_any_sizes_and_agree_with_torch(backbone, tmp_path):
    settings = {"match_channels": True, "max_tokens": 64}
    blueprint, network = start(backbone, {"kind": "surface_with_programs"}, 1, lexicon=read_lexicon(), **settings)
    sample = collate([encode(blueprint.layout, question) for question in ("인구 합계는?", "인구 평균은?")])
    exporting.write_onnx(tmp_path, blueprint, network, sample, int8=False)
    backend, lone = OnnxBackend(tmp_path), koreapas.Table(["과일"], [["배"]])
    # With no program on offer, with one cell, and several examples that have several windows.
    for asked in (
        [("부산 인구는?", CITIES)],
        [("몇 개?", lone)],
        [("배?", lone), ("인구 합계는?", CITIES), ("서울 몇?", CITIES)],
    ):
        batch = collate([encode(blueprint.layout, *pair) for pair in asked])
        expected, actual = network.predict(batch), backend(batch)
        assert actual.keys() == expected.keys()
        for name in expected:
            np.testing.assert_allclose(actual[name], expected[name], atol=1e-4)


def test_an_export_that_answers_differently_is_not_kept(backbone, tmp_path):
    (blueprint, first), (_, second) = start(backbone, layers=0), start(backbone, layers=0)
    torch.nn.init.normal_(second.head.scorer.weight)
    with pytest.raises(koreapas.KoreapasError, match="not kept"):
        exporting.export_onnx(
            tmp_path / "out", (blueprint, first.state_dict()), (blueprint, second.state_dict()), False
        )
    assert not list(tmp_path.iterdir())


def test_a_trimmed_vocabulary_reads_korean_and_english_exactly_as_before(tmp_path):
    save_tiny_backbone(tmp_path / "source", syllables="도시인구승격일서울부산세종년월я")
    tokens = (tmp_path / "source/vocab.txt").read_text(encoding="utf-8").split()
    tokens[5:9] = ["привет", "##ский", "서울", "##구는"]
    (tmp_path / "source/vocab.txt").write_text("\n".join(tokens) + "\n", encoding="utf-8")
    blueprint, network = start(tmp_path / "source")
    torch.nn.init.normal_(network.head.scorer.weight)
    save_model(tmp_path / "whole", blueprint, network)
    cli("export", "-m", tmp_path / "whole", "--trim-vocabulary", "--out", tmp_path / "trimmed")
    whole, trimmed = (koreapas.load(tmp_path / name) for name in ("whole", "trimmed"))
    assert len(trimmed.blueprint.layout.vocabulary) == len(blueprint.layout.vocabulary) - 2
    assert trimmed.ask(CITIES, "서울 인구는 я OK?") == whole.ask(CITIES, "서울 인구는 я OK?")


def test_the_span_head_exports(releases, tmp_path):
    assert "120 of 120" in cli("export", "-m", releases[2] / "runs/span", "--onnx", "--out", tmp_path / "out")


def test_doduo_exports_and_annotates_tables_of_any_width(releases, tmp_path):
    cli("export", "-m", releases[2] / "runs/columns", "--onnx", "--out", tmp_path / "out")
    original, exported = koreapas.load(releases[2] / "runs/columns"), koreapas.load(tmp_path / "out")
    wide = koreapas.Table([""] * 60, [[f"{column * 1234567}원" for column in range(60)]] * 3)
    for table in (CITIES, koreapas.Table(["과일"], [["배"]]), koreapas.Table(["", ""], [["", "1"]]), wide):
        expected, actual = original.annotate(table), exported.annotate(table)
        np.testing.assert_allclose(actual.vectors, expected.vectors, atol=1e-4)
        for part in ("types", "relations"):
            names = [{key: labels[0].name for key, labels in getattr(one, part).items()} for one in (actual, expected)]
            assert names[0] == names[1]


def test_the_multihop_reader_exports_and_reads_without_torch(releases, tmp_path):
    original, dev = releases[2] / "runs/multihop", releases[2] / "data/multihop/dev.json"
    cli("export", "-m", original, "--onnx", "--out", tmp_path / "out")
    code = f"import sys, koreapas; print(koreapas.load(sys.argv[1]).read('Who?', {CONTEXT}), 'torch' in sys.modules)"
    expected = koreapas.load(original).read("Who?", CONTEXT)
    assert run("python", "-c", code, tmp_path / "out").stdout.strip() == f"{expected} False"
    scores = [
        cli("evaluate", dev, "--format", "2wiki", "-m", model, "--json") for model in (original, tmp_path / "out")
    ]
    assert scores[0] == scores[1]


def test_a_korean_reader_is_checked_on_korean_questions(releases):
    blueprint, _ = read_model(releases[2] / "runs/multihop/model")
    asked = []
    model = SimpleNamespace(read=lambda question, context: asked.append(question) or SimpleNamespace(answer=""))
    trial_for(replace(blueprint, head=replace(blueprint.head, language="ko")), None).run(model)
    assert len(asked) > 30 and not any(question.isascii() for question in asked)
