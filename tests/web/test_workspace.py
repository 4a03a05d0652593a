"""One tab's files and conversation, with no browser."""

from importlib.resources import files

import koreapas
from koreapas.web.uploads import Upload
from koreapas.web.workspaces import Workspace


def month(number, sales=None):
    text = f"지점,매출\n가람점,{sales}\n나루점,5\n" if sales else ""
    return Upload(f"2024-{number:02}.csv", text.encode())


def test_a_file_that_cannot_be_read_counts_until_it_is_mended_whenever_it_was_added():
    workspace = Workspace(koreapas.load(), None)
    workspace.open([month(1, 10), month(2, 20)], adds=False)
    workspace.open([month(3, 30), month(4)], adds=True)
    assert workspace.model.ask(workspace.tables, "매출 합계는?").reason == "incomplete"
    workspace.open([month(4, 40)], adds=True)
    assert workspace.model.ask(workspace.tables, "매출 합계는?").text == "120"


def test_a_talk_may_turn_to_another_sheet():
    talk = koreapas.load().conversation(koreapas.read_tables(files("koreapas") / "examples/sales.xlsx"))
    questions = ["강남점 직원은 몇 명이야?", "판교점 3월 매출은?", "강남점은?"]
    assert [talk.ask(one).text for one in questions] == ["14", "4449000", "8667000"]
