import json

import pytest

from koreapas.answers.hitab import same_list, unrounded
from koreapas.datasets.hitab import read_hitab
from koreapas.query.executor import Executor
from koreapas.query.query import Query
from koreapas.query.result import Result
from tests.query.building import aggregate, equals, op, total
from tests.support import cli, train_here


def node(row, column, *children):
    return {"row_index": row, "column_index": column, "children": list(children)}


def write_hitab(folder, tables=1):
    (folder / "tables/raw").mkdir(parents=True)
    lines = []
    for number in range(tables):
        raw = {
            "title": "farms by crop",
            "texts": [
                ["crop", "farms", ""],
                ["", "2011", "2016"],
                ["fruit", "", ""],
                ["pears", "10", f"{number + 20}"],
                ["plums", "5", "1,010"],
            ],
            "top_root": node(-1, -1, node(0, 1, node(1, 1), node(1, 2))),
            "left_root": node(-1, -1, node(2, 0, node(3, 0), node(4, 0))),
            "top_header_rows_num": 3,
            "left_header_columns_num": 1,
        }
        (folder / f"tables/raw/{number}.json").write_text(json.dumps(raw))
        line = {"id": f"q{number}", "table_id": str(number), "question": "how many farms grew plums in 2016?"}
        lines.append(json.dumps(line | {"answer": [1010.0], "aggregation": ["none"]}))
    for name in ("train", "dev"):
        (folder / f"{name}_samples.jsonl").write_text("\n".join(lines))
    return folder / "dev_samples.jsonl"


def test_a_table_has_a_row_for_each_figure_under_all_its_names(tmp_path):
    (example,) = read_hitab(write_hitab(tmp_path))
    assert example.table.rows == [
        ["fruit", "pears", "farms", "2011", "10"],
        ["fruit", "pears", "farms", "2016", "20"],
        ["fruit", "plums", "farms", "2011", "5"],
        ["fruit", "plums", "farms", "2016", "1,010"],
    ]


def test_a_share_is_scored_as_an_unrounded_fraction(tmp_path):
    (example,) = read_hitab(write_hitab(tmp_path))
    share = op("share", part=total("value", where=equals("crop", "pears")), whole=total("value"))
    result = Result.of(Query.from_dict({"steps": [aggregate(share)]}), Executor([example.table]))
    assert unrounded(result) == pytest.approx([30 / 1045], abs=1e-12)


@pytest.mark.parametrize(
    ("values", "targets", "expected"),
    [
        (["Ontario", "1,010"], ["ontario", 1010.0], True),
        (["1,010", "Ontario"], ["ontario", 1010.0], False),
        ([31 / 15], [2.066667], True),
        ([2.0667], [2.066667], False),
    ],
)
def test_lists_match_in_order_and_numbers_within_a_hundred_thousandth(values, targets, expected):
    assert same_list(values, targets) == expected


def test_the_preset_trains_and_the_command_scores_it(tmp_path):
    dev = write_hitab(tmp_path / "hitab", tables=14)
    train_here("+exp=hitab_cpu", f"data.root={dev.parent}", f"output_dir={tmp_path / 'run'}", "trainer.max_epochs=20")
    scores = json.loads(cli("evaluate", dev, "--format", "hitab", "--model", tmp_path / "run", "--json"))
    assert (scores["count"], scores["accuracy"]) == (14, 100)
