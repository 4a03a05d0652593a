import json

import polars as pl
import pytest

from tests.support import assert_one_line_error, run


@pytest.fixture
def fruit_csv(tmp_path):
    (tmp_path / "과일.csv").write_text("과일,가격,산지\n사과,12,나주\n포도,35,청송\n수박,90,부산\n", encoding="utf-8")
    return tmp_path / "과일.csv"


def test_ask_prints_only_json(fruit_run, fruit_csv):
    result = run(
        "koreapas", "ask", fruit_csv, "포도 가격은 얼마?", "수박 산지는 어디?", "--model", fruit_run / "model", "--json"
    )
    first, second = json.loads(result.stdout)
    expected = {"question": "포도 가격은 얼마?", "answer": "35", "unit": None, "operation": "NONE"}
    assert expected.items() <= first.items()
    assert {"table": 0, "row": 2, "column": 2, "text": "부산"}.items() <= second["cells"][0].items()


def test_evaluate_repeats_the_runs_score(fruit_run, fruit_data, tmp_path):
    dev, out = fruit_data / "KorWikiTQ_ko_dev.json", tmp_path / "out.parquet"
    result = run(
        "koreapas", "evaluate", dev, "--format", "korwikitq", "-m", fruit_run / "model", "--json", "--predictions", out
    )
    scores, trained = json.loads(result.stdout), json.loads((fruit_run / "metrics.json").read_text())
    assert [scores[name] for name in ("count", "em", "f1", "by_level")] == [
        21,
        trained["em"],
        trained["f1"],
        trained["by_level"],
    ]
    assert pl.read_parquet(out)["correct"].mean() * 100 == scores["em"]


def test_mistakes_get_one_line(fruit_run, fruit_csv, tmp_path):
    model = ("--model", fruit_run / "model")
    (tmp_path / "header.csv").write_text("과일,가격\n", encoding="utf-8")
    for arguments, cause in [
        (("ask", tmp_path / "absent.csv", "가격은?", *model), "absent.csv does not exist"),
        (("ask", tmp_path / "header.csv", "가격은?", *model), "no rows"),
        (("ask", fruit_csv, " ", *model), "question is empty"),
        (("ask", fruit_csv, "가격은?", "--model", "outputs/absent"), "make quickstart"),
        (("ask", fruit_csv, "가격은?", "--model", "nobody/nothing"), "could not be downloaded"),
        (("ask", fruit_csv, "가격은?"), "--model"),
        (("evaluate", fruit_csv, *model), "not UTF-8 JSON"),
        (("evaluate", fruit_csv, "--format", "excel", *model), "korwikitq"),
    ]:
        assert_one_line_error(run("koreapas", *arguments, check=False, cwd=tmp_path), cause)
