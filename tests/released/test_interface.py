"""The names that the released manual shows. To break one, first give the upgrade step in CHANGELOG.md."""

import json
from dataclasses import asdict

import polars as pl
import pytest
from typer.main import get_command

import koreapas
from experiments.configuration import flatten, load_config
from koreapas.cli.main import app
from tests.support import ROOT, cli

READING = "--sheet --table --header-rows"
FLAGS = {
    "ask": f"--model -m --file -f --questions --out --overwrite --decline --no-decline --min-confidence {READING} "
    "--device --json --conversation -c",
    "read": f"{READING} --rows --json",
    "serve": "--model -m --host --port --max-upload --device",
    "synthesize": "--out --count --unanswerable --templates --seed --overwrite --json --computed --parts",
    "evaluate": "--model -m --format --predictions --device --json --parts --aliases",
    "annotate": f"--model -m --subject --vectors {READING} --device --json",
    "export": "--model -m --out --onnx --int8 --check --transformers --trim-vocabulary",
    "compare": "--json",
    "report": "--out --mlm",
    "mlm-accuracy": "--model -m --seed --out --json",
    "corpus build": "--out --tabular --korquad --tables --exclude --articles --embedder --fetch --site --rate --cache "
    "--shard-size --parts --part --json",
    "multihop generate": "--out --triples --paragraphs --names --wikidata --infoboxes --records --language --templates "
    "--count --held-out --filter-model --seed --json",
    "multihop score": "--aliases --json",
    "multihop ask": "--model -m --device --json",
}
DELETED_SETTINGS = {"head.superlatives", "encoding.programs", "encoding.surface_features"}
LIBRARIES, QUESTION = ROOT / "examples/libraries.csv", "별빛도서관의 좌석 수는?"


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_keeps_its_flags(name):
    command = get_command(app)
    for word in name.split():
        command = command.commands[word]
    assert set(FLAGS[name].split()) <= {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}


def test_every_preset_keeps_its_settings_or_the_changelog_names_them(releases):
    presets = json.loads((releases[2] / "expected.json").read_text(encoding="utf-8"))["presets"]
    gone = {key for name, keys in presets.items() for key in set(keys) - flatten(load_config([f"+exp={name}"])).keys()}
    assert len(presets) == 20 and gone == DELETED_SETTINGS
    assert all(key in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8") for key in gone)


def test_an_answer_keeps_its_fields_in_python_json_and_a_sheet(releases, tmp_path):
    model = releases[2] / "runs/quickstart/model"
    (table,) = koreapas.read_tables(LIBRARIES, sheet=None, table=None, header_rows=None)
    answer = koreapas.load(model, device="cpu").ask(table, QUESTION, decline=True, min_confidence=0.0)
    assert isinstance(answer, koreapas.Answer) and answer.cells == [koreapas.Cell(table=0, row=1, column=3, text="260")]
    assert (answer.question, answer.text, answer.operation, answer.reason, answer.formula) == (
        QUESTION,
        "260",
        "NONE",
        None,
        "",
    )
    assert {"file", "sheet", "title", "address", "row_name", "column_name"} <= asdict(answer.place).keys()
    assert {"cell", "confidence", "place", "formula"} <= asdict(answer.alternatives[0]).keys()
    assert answer.heat_map and "260" in answer._repr_html_()

    (printed,) = json.loads(cli("ask", LIBRARIES, QUESTION, "-m", model, "--json", "--out", tmp_path / "a.csv"))
    keys = "question answer unit operation formula confidence cells reason place alternatives"
    assert set(keys.split()) <= printed.keys() == answer.to_dict().keys()
    columns = "question answer unit confidence file sheet table cell row column reason operation formula"
    assert " ".join(pl.read_csv(tmp_path / "a.csv").columns).startswith(columns)


def test_a_tables_lists_can_be_edited_between_questions(releases):
    model = koreapas.load(releases[2] / "runs/quickstart")
    (table,) = koreapas.read_tables(LIBRARIES)
    talk = model.conversation(table, decline=False)
    assert isinstance(model, koreapas.Model) and isinstance(talk, koreapas.Conversation)
    first = talk.ask(QUESTION)
    talk.reset()
    assert talk.ask(QUESTION) == first
    table.rows[1][3] = "275"
    assert model.ask(table, QUESTION, decline=False).text == "275"
