import json

from typer.testing import CliRunner

import koreapas
from koreapas.cli.main import app

QUERY = {"steps": [{"op": "aggregate", "by": ["팀"], "values": [{"op": "sum", "of": "금액"}]}]}


def command(*arguments, **more):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], **more)


def write_orders(folder, name="주문.csv"):
    (folder / name).write_text("팀,금액(원)\n가,100\n나,50\n가,20\n나,\n", "utf-8")
    return folder / name


def test_a_query_gives_one_answer_in_the_form_of_ask(tmp_path):
    (tmp_path / "q.json").write_text(json.dumps(QUERY, ensure_ascii=False), "utf-8-sig")
    (answer,) = json.loads(command("query", write_orders(tmp_path), tmp_path / "q.json", "--json").stdout)
    assert (answer["items"], answer["unit"], answer["unread"]) == (["가: 120", "나: 50"], "원", [])
    assert koreapas.run(tmp_path / "주문.csv", koreapas.Query.from_dict(answer["query"])).text == answer["answer"]


def test_the_terminal_shows_the_explanation_and_the_warnings(tmp_path):
    shown = command("query", write_orders(tmp_path), "-", input=json.dumps(QUERY)).stdout
    assert "팀별 금액 합계를 구했습니다." in shown
    assert "1 blank cell was skipped" in shown


def test_among_several_tables_a_query_must_say_which(tmp_path):
    write_orders(tmp_path, "1월.csv")
    write_orders(tmp_path, "2월.csv")
    assert 'say which with "table"' in str(command("query", tmp_path, "-", input=json.dumps(QUERY)).exception)
    (answer,) = json.loads(
        command("query", tmp_path, "-", "--json", input=json.dumps({**QUERY, "table": "2월.csv"})).stdout
    )
    assert {cell["table"] for cell in answer["cells"]} == {1}


def test_the_schema_is_printed_with_no_file():
    assert json.loads(command("query", "--schema").stdout) == koreapas.Query.json_schema()


def test_read_gives_the_kinds_and_units_of_columns(tmp_path):
    (table,) = json.loads(command("read", write_orders(tmp_path), "--json").stdout)
    assert (table["columns"][1], table["warnings"]) == ({"name": "금액(원)", "kind": "number", "unit": "원"}, [])
