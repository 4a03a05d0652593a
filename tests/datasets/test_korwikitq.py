import json

import pytest

from koreapas.datasets.korwikitq import read_korwikitq
from koreapas.errors import KoreapasError
from tests.support import fruit_records, shared_data, write_records


def test_ragged_and_bodiless_tables_keep_their_questions(tmp_path):
    records = fruit_records(3)
    records[0]["TBL"] = [["가"], ["1", 2], []]
    records[1]["TBL"] = [["가", "나"]]
    records[2]["TBL"] = []
    examples = read_korwikitq(write_records(tmp_path / "data.json", records))
    assert [example.table.rows for example in examples] == [[["1", "2"], ["", ""]], [["", ""]], [[""]]]
    assert [example.level for example in examples] == ["1", "2", "3"]


def test_a_byte_order_mark_changes_nothing(tmp_path):
    clean = write_records(tmp_path / "clean.json", fruit_records(2))
    (tmp_path / "marked.json").write_text(clean.read_text(encoding="utf-8"), encoding="utf-8-sig")
    assert read_korwikitq(tmp_path / "marked.json") == read_korwikitq(clean)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps({"data": fruit_records(3)})[:-30], "cut short.*after 2 records"),
        ('{"data": [{"title": "x"}]}', "record 1 .* not in KorWikiTQ's format"),
        ("[1, 2]", "no records"),
        ("a,b\n1,2", "not UTF-8 JSON"),
    ],
)
def test_a_wrong_file_is_named_as_such(tmp_path, content, cause):
    (tmp_path / "data.json").write_text(content)
    with pytest.raises(KoreapasError, match=cause):
        read_korwikitq(tmp_path / "data.json")


def test_every_question_of_the_published_file_is_read():
    path = shared_data("korwikitq/KorWikiTQ_ko_dev.json")
    published = json.loads(path.read_text(encoding="utf-8"))["data"]
    assert [example.id for example in read_korwikitq(path)] == [record["QAS"]["qid"] for record in published]
