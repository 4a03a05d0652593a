import json

import openpyxl
import polars as pl
import pytest

from koreapas import read_tables
from tests.support import assert_one_line_error, run, run_here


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
    result = run_here(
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
        (("ask", fruit_csv, "가격은?", "--model", "outputs/absent"), "outputs/absent"),
        (("ask", fruit_csv, "가격은?", "--model", "nobody/nothing"), "could not be downloaded"),
        (("evaluate", fruit_csv, *model), "not UTF-8 JSON"),
        (("evaluate", fruit_csv, "--format", "excel", *model), "korwikitq"),
    ]:
        assert_one_line_error(run_here("koreapas", *arguments, check=False, cwd=tmp_path), cause)


def test_read_prints_the_tables_without_loading_a_model(fruit_csv):
    (table,) = json.loads(run("koreapas", "read", fruit_csv, "--json").stdout)
    assert {key: table[key] for key in ("title", "header", "rows")} == {
        "title": "",
        "header": ["과일", "가격", "산지"],
        "rows": [["사과", "12", "나주"], ["포도", "35", "청송"], ["수박", "90", "부산"]],
    }
    assert "3 rows, 3 columns" in run_here("koreapas", "read", fruit_csv).stdout


def test_the_terminal_marks_the_cell_and_passes_on_no_markup(fruit_run, tmp_path):
    (tmp_path / "a.csv").write_text("과일,가격,산지\n사과,12,나주\n포도,35,[b]청송\x1b[2J\n", encoding="utf-8")
    output = run_here(
        "koreapas", "ask", tmp_path / "a.csv", "포도 가격은 얼마?", "-m", fruit_run, "--no-decline"
    ).stdout
    assert "▶ 35" in output and "(B3)" in output and "[b]청송" in output and "\x1b" not in output


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_questions_from_a_file_are_answered_from_a_folder_into_a_sheet(fruit_run, tmp_path, suffix):
    folder, out = tmp_path / "자료", tmp_path / f"answers.{suffix}"
    folder.mkdir()
    workbook = openpyxl.Workbook()
    workbook.active.title = "봄"
    for row in (
        ["과일 표 (단위: 원)"],
        [],
        [None, "과일", "가격", "산지"],
        [None, "사과", 12, "나주"],
        [None, "포도", 35, "청송"],
    ):
        workbook.active.append(row)
    workbook.save(folder / "과일.xlsx")
    (folder / "도시.csv").write_text("도시,인구\n서울,9\n", encoding="utf-8")
    (folder / "broken.hwp").write_bytes(b"x")
    (tmp_path / "q.csv").write_text("번호,질문\n1,포도 가격은 얼마?\n2,=1+1\n", encoding="cp949")
    command = (
        "koreapas",
        "ask",
        folder,
        "--questions",
        tmp_path / "q.csv",
        "--out",
        out,
        "-m",
        fruit_run,
        "--no-decline",
    )

    assert "warning: cannot read" in run_here(*command).stderr

    first, second = (dict(zip(table.header, row)) for table in read_tables(out)[:1] for row in table.rows)
    assert [first[name] for name in ("answer", "unit", "sheet", "cell", "row", "column")] == [
        "35",
        "원",
        "봄",
        "C5",
        "포도",
        "가격",
    ]
    assert first["file"].endswith("과일.xlsx")
    assert second["question"] == {"csv": "'=1+1", "xlsx": "=1+1"}[suffix]  # a formula would read back as empty
    assert_one_line_error(run_here(*command, check=False), "--overwrite")
