"""What a file of results must not lose, or be taken for."""

import io

import docx
import openpyxl

import koreapas
from koreapas import Query, Table
from koreapas.exports.formats import exported
from koreapas.exports.report import Entry
from koreapas.translation.messages import Language

TABLE = Table(["팀", "매출(원)", "이익률(%)"], [["가람", "30", "5.5"], ["나루", "", "7.5"], ["다솜", "12", "1.5"]])


def answer_to(*steps):
    return koreapas.run(TABLE, Query.from_dict({"steps": [*steps]}))


def test_a_workbook_keeps_an_answers_warnings():
    answer = answer_to({"op": "aggregate", "values": [{"op": "sum", "of": "매출(원)"}]})
    book = openpyxl.load_workbook(io.BytesIO(exported([Entry(answer, [TABLE])], "xlsx", Language.ENGLISH)))
    assert any("1 blank cell was skipped" in str(cell.value) for cell in book.worksheets[1]["A"])


def test_a_chart_names_the_figures_that_it_leaves_out():
    chart = answer_to({"op": "select", "columns": TABLE.header}).chart()
    assert ([*chart.series], chart.undrawn) == (["이익률(%)"], ("매출(원)",))


def test_a_report_that_was_saved_again_is_no_data(tmp_path):
    entry = Entry(answer_to({"op": "select", "columns": ["팀", "이익률(%)"]}), [TABLE])
    docx.Document(io.BytesIO(exported([entry], "docx", Language.KOREAN))).save(tmp_path / "보고.docx")
    (tmp_path / "자료.csv").write_text("팀,인원\n가람,3\n나루,4\n", encoding="utf-8")
    assert [table.header for table in koreapas.read_tables(tmp_path)] == [["팀", "인원"]]
