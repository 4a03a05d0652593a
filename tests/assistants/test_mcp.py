"""The server, as a process, with the SDK's own client."""

import asyncio
import json
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

LONG = "번호,지역,금액\n" + "".join(f"N{row},{'동서'[row % 2]}부,{row}\n" for row in range(250))
COUNT = {"steps": [{"op": "aggregate", "values": [{"op": "count"}]}]}


@pytest.fixture(scope="module")
def replies(tmp_path_factory):
    top = tmp_path_factory.mktemp("top")
    (folder := top / "자료").mkdir()
    (folder / "안").mkdir()
    (folder / "안" / "과일.csv").write_text("과일,가격(원)\n사과,12\n포도,35\n합계,47\n")
    (folder / "거래.csv").write_text(LONG)
    (top / "비밀.csv").write_text("이름,급여\n가온,999\n나래,888\n")
    (folder / "연결.csv").symlink_to(top / "비밀.csv")
    (folder / "밖").symlink_to(top)
    outside = ["../비밀.csv", str(top / "비밀.csv"), "연결.csv", "밖/비밀.csv", "밖"]
    listing = {"steps": [{"op": "select", "columns": ["번호"]}]}
    calls = {
        "list": ("list_tables", {}),
        "describe": ("describe_table", {"file": "안/과일.csv"}),
        "search": ("describe_table", {"file": "거래.csv", "containing": "N249"}),
        "ask": ("ask", {"question": "포도 가격은?"}),
        "decline": ("ask", {"question": "가온의 급여는?"}),
        "no column": ("ask", {"question": "포도 당도는?", "file": "안/과일.csv"}),
        "last page": ("run_query", {"query": listing, "file": "거래.csv", "offset": 200}),
        "first page": ("run_query", {"query": listing, "file": "거래.csv"}),
        "bad query": ("run_query", {"query": {"steps": [{"op": "select", "columns": ["값"]}]}, "file": "거래.csv"}),
        **{f"outside {name}": ("run_query", {"query": COUNT, "file": name}) for name in outside},
    }

    async def talk():
        command = str(Path(sys.executable).parent / "koreapas")
        async with Client(StdioServerParameters(command=command, args=["mcp", str(folder)])) as client:
            found = {name: await client.call_tool(*call) for name, call in calls.items()}
            return found | {"tools": (await client.list_tools()).tools}

    return asyncio.run(talk())


def content(reply):
    return json.loads(reply.content[0].text)


def test_it_has_the_four_tools_and_answers(replies):
    assert {tool.name for tool in replies["tools"]} == {"list_tables", "describe_table", "ask", "run_query"}
    answer = content(replies["ask"])
    assert (answer["answer"], answer["unit"], answer["place"]["file"]) == ("35", "원", "안/과일.csv")
    assert content(replies["describe"])["rows"] == [["사과", "12"], ["포도", "35"], {"only_if_named": ["합계", "47"]}]
    assert "columns" not in answer and content(replies["no column"])["columns"] == ["과일", "가격(원)"]
    assert content(replies["search"])["rows"] == [["N249", "서부", "249"]]
    assert replies["bad query"].is_error and "there is no column '값'" in replies["bad query"].content[0].text


def test_it_reads_nothing_outside_its_folder(replies):
    assert [one["file"] for one in content(replies["list"])["tables"]] == ["거래.csv", "안/과일.csv"]
    assert content(replies["decline"])["answer"] is None
    assert [reply.is_error for name, reply in replies.items() if name.startswith("outside")] == [True] * 5


def test_a_long_result_comes_in_pages(replies):
    first, last = content(replies["first page"]), content(replies["last page"])
    assert (len(first["items"]), first["count"], first["next_offset"]) == (100, 250, 100)
    assert (last["items"][0], len(last["items"]), last["next_offset"]) == ("N200", 50, None)
