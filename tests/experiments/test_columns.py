import gzip
import json
import random

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

import koreapas
from koreapas.datasets.columns import read_columns
from koreapas.evaluation.columns import summarise_columns
from tests.support import NAMES, cli, overrides, shared_data, start, train_here

MAKERS = {
    "fruit": lambda rng: rng.choice(NAMES),
    "price": lambda rng: f"{rng.randrange(100, 999)}원",
    "date": lambda rng: f"20{rng.randrange(10, 25)}-0{rng.randrange(1, 9)}-1{rng.randrange(9)}",
}


def records(count, seed):
    rng = random.Random(seed)
    for number in range(count):
        kinds = ["fruit", *rng.sample(["price", "date"], 2)]
        rows = [[MAKERS[kind](rng) for kind in kinds] for _ in range(3)]
        relations = [[0, column, {"price": "costs", "date": "picked"}[kinds[column]]] for column in (1, 2)]
        yield {"id": f"{seed}-{number}", "rows": rows, "types": kinds, "relations": relations}


@pytest.fixture(scope="module")
def run(backbone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("columns")
    for name, count in (("train", 40), ("dev", 10)):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records(count, count))))
    options = ["data.format=columns", "loader.batch_size=4", "trainer.max_epochs=3"]
    train_here(*overrides("doduo_cpu", backbone, folder, folder / "run", *options))
    return folder


def test_both_tasks_are_learnt_from_a_users_labels_and_evaluate_agrees(run):
    metrics = json.loads((run / "run/metrics.json").read_text())
    scores = json.loads(cli("evaluate", run / "dev.jsonl", "--format", "columns", "-m", run / "run", "--json"))
    assert (metrics["count"], metrics["type_f1"], metrics["relation_f1"]) == (50, 100, 100)
    assert all(scores[name] == metrics[name] for name in ("count", "type_f1", "relation_f1"))


def test_a_file_is_annotated(run, tmp_path):
    (tmp_path / "표.csv").write_text("가,나,다\n사과,2020-03-14,450원\n포도,2019-01-12,320원\n", encoding="cp949")
    (table,) = json.loads(cli("annotate", tmp_path / "표.csv", "-m", run / "run", "--vectors"))
    assert [column["types"][0]["name"] for column in table["columns"]] == ["fruit", "date", "price"]
    assert [(one["object"], one["relations"][0]["name"]) for one in table["relations"]] == [(1, "picked"), (2, "costs")]
    assert len(table["columns"][0]["vector"]) == 32 + 128
    assert "picked" in cli("annotate", tmp_path / "표.csv", "-m", run / "run")


@pytest.mark.parametrize(
    ("single_column", "expected"),
    [(False, ["[CLS]ab[CLS]123[SEP]"]), (True, ["[CLS]123[SEP]", "[CLS]ab[SEP]123[SEP]"])],
)
def test_each_column_has_a_mark_and_a_budget(backbone, single_column, expected):
    layout = start(backbone, {"kind": "columns"}, layout="columns", cell_tokens=3, single_column=single_column)[
        0
    ].layout
    encoded = layout.encode_columns(koreapas.Table(["x", "y"], [["a", "12"], ["", "34"], ["b", "5"]]), [1], [(0, 1)])
    tokens = [layout.vocabulary.tokenizer.id_to_token(token).removeprefix("##") for token in encoded.token_ids]
    assert ["".join(part) for part in np.split(tokens, encoded.lengths.cumsum()[:-1])] == expected
    assert [tokens[at + 1] for at in encoded.extras["relation_tokens"].values[0]] == ["a", "1"]


def test_a_wide_table_is_split_and_not_cut(run):
    rng = random.Random(1)
    kinds = ["fruit", *rng.choices(["price", "date"], k=120)]
    annotation = koreapas.load(run / "run").annotate(
        koreapas.Table([], [[MAKERS[k](rng) for k in kinds] for _ in range(3)])
    )
    assert [labels[0].name for labels in annotation.types.values()] == kinds and len(annotation.relations) == 120


def test_the_doduo_preset_learns_several_labels_to_a_column_from_wikitable_files(backbone, tmp_path):
    columns = [[[[0, 0], [1, "사과"]], [[2, 0], [2, "배"]]], [[[2, 1], [3, "나주"]]]]
    for split in ("train", "dev"):
        for kind, labels in (("col_type", [["food", "fruit"], ["place"]]), ("rel_extraction", [["from"]])):
            tables = [[f"{n}", "page", None, "", "", ["a", "b"], columns, labels] for n in range(6)]
            (tmp_path / f"{split}.table_{kind}.json.gz").write_bytes(gzip.compress(json.dumps(tables).encode()))
    assert read_columns(tmp_path / "dev.table_col_type.json.gz", "turl")[0].table.rows == [["사과", ""], ["배", "나주"]]
    options = [
        "optimizer.learning_rate=2e-2",
        "loader.batch_size=2",
        "trainer.max_epochs=12",
        "trainer.enable_checkpointing=false",
    ]
    metrics = train_here(*overrides("doduo", backbone, tmp_path, tmp_path / "run", *options))
    assert (metrics["count"], metrics["type_f1"], metrics["relation_f1"]) == (18, 100, 100)


def test_micro_and_macro_f1_match_scikit_learn():
    rng = random.Random(0)
    wanted, found = ([rng.sample("abcdef", rng.randint(1, 3)) for _ in range(50)] for _ in range(2))
    summary = summarise_columns(pl.DataFrame({"task": "type", "answer": wanted, "labels": found}))
    marks = [MultiLabelBinarizer(classes=list("abcdef")).fit_transform(one) for one in (wanted, found)]
    assert summary["type_f1"] == pytest.approx(100 * f1_score(*marks, average="micro"))
    assert summary["type_macro_f1"] == pytest.approx(100 * f1_score(*marks, average="macro"))
    assert summary["relation_f1"] is None


def test_the_public_sotab_files_have_their_published_numbers_of_labels():
    cta, cpa = (read_columns(shared_data(f"columns/sotab_{task}_train.jsonl.gz"), "sotab") for task in ("cta", "cpa"))
    assert len({labels for table in cta for labels in table.types.values()}) == 82
    assert len({labels for table in cpa for labels in table.relations.values()}) == 108


def test_a_bad_record_is_named(tmp_path):
    (tmp_path / "dev.jsonl").write_text('{"rows": [["a"]], "types": ["x"]}\n{"rows": [["a"]], "types": ["x", "y"]}\n')
    with pytest.raises(koreapas.KoreapasError, match=r"record 2 of .* a column that it lacks"):
        read_columns(tmp_path / "dev.jsonl", "columns")
