import json
import shutil
from dataclasses import replace

import polars as pl
import pytest

import koreapas
from koreapas.answers.answer import Turn
from koreapas.datasets.sqa import read_sqa
from koreapas.datasets.wtq import read_wtq
from tests.support import cli, overrides, train_here

QUICK = ["trainer.max_epochs=4", "loader.batch_size=8", "backbone.name=null"]
LEAGUE = "Team,Goals\nOwls,20\nFoxes,71\nBears,45\nCrows,33\n"


def test_wtq_is_learnt_from_answers_alone_and_evaluate_agrees(backbone, english_data, tmp_path):
    metrics = train_here(*overrides("wtq_cpu", backbone, english_data, tmp_path, *QUICK))
    dev, out = english_data / "data/random-split-1-dev.tsv", tmp_path / "out.parquet"
    scores = json.loads(cli("evaluate", dev, "--format", "wtq", "-m", tmp_path, "--json", "--predictions", out))
    assert (scores["count"], scores["accuracy"]) == (30, metrics["accuracy"]) and metrics["accuracy"] > 80
    assert pl.read_parquet(out).schema["prediction"] == pl.List(pl.String)


@pytest.fixture(scope="module")
def sqa_run(backbone, english_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sqa")
    train_here(*overrides("sqa_cpu", backbone, english_data, folder, *QUICK))
    return folder


def test_sqa_is_scored_with_the_models_own_previous_answers(sqa_run, english_data):
    model, examples = koreapas.load(sqa_run), read_sqa(english_data / "random-split-1-dev.tsv")
    misled = [replace(one, previous=Turn("?", ((0, 0),))) for one in examples]
    assert [one["cell"].cells for one in model.choose_all(misled)] == [one.cells for one in examples]
    assert json.loads((sqa_run / "metrics.json").read_text())["sequence_accuracy"] == 100


def test_follow_ups_can_be_given_or_typed(sqa_run, tmp_path):
    (tmp_path / "league.csv").write_text(LEAGUE)
    questions = ["the teams?", "who scored most?", "their goals?"]
    command = ["ask", tmp_path / "league.csv", "-m", sqa_run, "--conversation", "--json"]
    given, typed = json.loads(cli(*command, *questions)), json.loads(cli(*command, stdin="\n".join(questions)))
    assert [answer["answer"] for answer in given] == ["Owls, Foxes, Bears, Crows", "Foxes", "71"] and typed == given


def test_the_sqa_preset_trains_tapas(backbone, english_data, tmp_path):
    options = ["trainer=cpu", "trainer.max_steps=2", "loader.batch_size=8"]
    metrics = train_here(*overrides("sqa", backbone, english_data, tmp_path, *options))
    assert {name: part["count"] for name, part in metrics["by_position"].items()} == {"1": 10, "2": 10, "3": 10}


def test_wtq_escapes_are_undone_and_a_tagged_file_gives_the_value(tmp_path):
    for name, text in {
        "csv/0.tsv": 'A\tB\nx\\py\tone\\n"two"\\\\n\n',
        "data/q.tsv": "id\tutterance\tcontext\ttargetValue\nq\twhat?\tcsv/0.csv\tx\\py|a dozen\n",
        "tagged/data/q.tagged": "id\ttargetCanon\nq\tx\\py|12.0\n",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    (example,) = read_wtq(tmp_path / "data/q.tsv")
    assert example.table.rows == [["x|y", 'one\n"two"\\n']]
    assert [(target.text, target.number) for target in example.targets] == [("x|y", None), ("a dozen", 12)]


def test_a_file_of_another_format_or_away_from_its_tables_is_named(english_data, tmp_path):
    with pytest.raises(koreapas.KoreapasError, match="has no utterance"):
        read_wtq(english_data / "random-split-1-dev.tsv")
    with pytest.raises(koreapas.KoreapasError, match="csv/"):
        read_wtq(shutil.copy(english_data / "data/random-split-1-dev.tsv", tmp_path))
