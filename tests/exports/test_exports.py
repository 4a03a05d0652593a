import base64
import io
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pdfplumber
import pytest
from lxml import etree, html
from PIL import Image

import koreapas
from koreapas.exports.formats import write_answers
from koreapas.exports.report import Entry
from koreapas.translation.messages import Language

HOSTILE = '=1+1 <b>$a$ & "b"\x07'
ROWS = [
    ["2024-01-05", "가람점", "사과", "1,200"],
    ["2024-01-20", "나루점", "사과즙", "300"],
    ["2024-02-03", "가람점", "배", "450"],
    ["2024-03-11", HOSTILE, "사*", "70"],
    ["2024-03-30", "나루점", "배", "2,000"],
    ["합계", "", "", "4,020"],
]
TABLE = koreapas.Table(["날짜", "지점", "품목", "매출(원)"], ROWS, "판매")
SUM = {"op": "sum", "of": "매출(원)"}


def run(*steps, table=TABLE):
    return koreapas.run(table, koreapas.Query.from_dict({"steps": [*steps]}))


def where(op, of, value):
    return {"op": "filter", "where": {"op": op, "of": of, "value": value}}


def summed(*by, value=SUM):
    return {"op": "aggregate", "values": [value], **({"by": [*by]} if by else {})}


def exported(path, *answers):
    write_answers(path, [Entry(answer, [TABLE]) for answer in answers], Language.KOREAN)
    return path


def converted(path, format):
    """By LibreOffice, which recalculates a workbook that another program wrote."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    profile, out = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}", path.parent / "out"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", format, "--outdir", out, path], check=True)
    return out / f"{path.stem}.{format}"


def test_each_formula_gives_the_answer_when_libreoffice_recalculates_it(tmp_path):
    name = {"op": "select", "columns": ["지점"]}
    cases = [
        ([summed()], [1200 + 300 + 450 + 70 + 2000]),
        ([where("=", "지점", "가람점"), summed()], [1200 + 450]),
        ([where("=", "날짜", "1월"), summed(value={"op": "mean", "of": "매출(원)"})], [750]),
        ([where(">=", "날짜", "2024-02"), where("<", "매출(원)", 1000), summed(value={"op": "count"})], [2]),
        ([where("contains", "품목", "사과"), summed(value={"op": "max", "of": "매출(원)"})], [1200]),
        ([where("<=", "날짜", "2024-02"), summed("품목")], [1200, 300, 450]),
        ([where("=", "품목", "사과즙"), name], ["나루점"]),
        ([{"op": "top", "by": "매출(원)"}, name], ["나루점"]),
        ([where("=", "품목", "배"), {"op": "top", "by": "매출(원)", "order": "asc"}, name], ["가람점"]),
    ]
    path = exported(tmp_path / "답.xlsx", *(run(*steps) for steps, _ in cases))
    openpyxl.load_workbook(path).save(path)  # which drops the values that we stored
    book = openpyxl.load_workbook(converted(path, "xlsx"), data_only=True)
    for number, (_, expected) in enumerate(cases, start=1):
        *_, ours, checked = (column for column in book[f"결과 {number}"].iter_cols(values_only=True) if column[0])
        assert checked[0] == "수식으로 확인"
        assert [*ours[1 : 1 + len(expected)]] == [*checked[1 : 1 + len(expected)]] == expected


def test_a_workbook_keeps_its_columns_and_text_and_has_no_formula_that_a_wildcard_would_change(tmp_path):
    answers = run(where("=", "품목", "사*"), summed()), run(summed("지점"))
    book = openpyxl.load_workbook(exported(tmp_path / "답.xlsx", *answers))
    assert [cell.value for cell in book.worksheets[0][1]][:4] == ["question", "answer", "unit", "confidence"]
    assert [cell.value for cell in book["결과 2"][4]] == [HOSTILE.replace("\x07", " "), 70]
    assert not any(cell.data_type == "f" for sheet in book for row in sheet.iter_rows() for cell in row)


@pytest.mark.parametrize("format", ["docx", "hwpx", "html"])
def test_a_document_has_each_table_chart_and_source(tmp_path, format):
    path = exported(tmp_path / f"답.{format}", run(summed("지점")), koreapas.ask(TABLE, "야간 매출은?"))
    (table,) = koreapas.read_tables(path)
    assert table.rows == [["가람점", "1,650"], ["나루점", "2,300"], [HOSTILE[:-1], "70"]]
    if format == "html":
        page = html.parse(path)
        text, picture = (
            page.getroot().text_content(),
            base64.b64decode(page.find(".//img").get("src").partition(",")[2]),
        )
        assert page.find(".//b") is None and etree.fromstring(picture).tag.endswith("svg")
    else:
        with zipfile.ZipFile(path) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        text = "".join("".join(etree.fromstring(parts[name]).itertext()) for name in parts if name.endswith(".xml"))
        assert [
            Image.open(io.BytesIO(parts[name])).width for name in parts if re.search("(media|BinData).*png", name)
        ] == [1200]
    assert all(words in text for words in ("야간 매출은?", "답하지 않았습니다", "출처: 판매"))


def test_libreoffice_shows_the_docx_with_its_chart(tmp_path):
    with pdfplumber.open(converted(exported(tmp_path / "답.docx", run(summed("지점"))), "pdf")) as shown:
        assert "1,650" in shown.pages[0].extract_text() and len(shown.pages[0].images) == 1


def test_exports_in_a_folder_are_never_read_as_its_data(tmp_path):
    (tmp_path / "판매.csv").write_text("지점,매출\n가람점,1\n나루점,2\n")
    for format in ("xlsx", "docx", "hwpx", "html", "csv"):
        exported(tmp_path / f"답.{format}", run(summed("지점")))
    openpyxl.load_workbook(tmp_path / "답.xlsx").save(tmp_path / "다시 저장.xlsx")
    assert [table.header for table in koreapas.read_tables(tmp_path, cache=False)] == [["지점", "매출"]]


def test_periods_are_a_line_in_their_order_and_ranks_are_bars_of_their_figures():
    months = run(summed({"op": "period", "of": "날짜", "span": "month"})).chart()
    assert (months.kind, months.labels, months.unit) == ("line", ["2024-01", "2024-02", "2024-03"], "원")
    assert [*months.series.values()] == [[1500, 450, 2070]]
    ranks = run({"op": "top", "by": "매출(원)", "count": 2}, {"op": "select", "columns": ["품목"]}).chart()
    assert (ranks.kind, ranks.labels, [*ranks.series.values()], ranks.source) == (
        "bar",
        ["배", "사과"],
        [[2000, 1200]],
        "판매",
    )
    with pytest.raises(koreapas.KoreapasError, match="nothing to draw"):
        run({"op": "select", "columns": ["품목"]}).chart()


def test_hangul_is_drawn_from_the_installed_font_and_not_left_to_the_viewer():
    picture = run(summed("지점")).chart().render("svg").decode()
    assert "<text" not in picture and "Last" not in picture  # Matplotlib's font for a missing letter is Last Resort
    assert len(set(re.findall(r'id="(NanumGothic[^"]+)"', picture))) > 20


def test_a_chart_replaces_only_a_chart(tmp_path):
    chart = run(summed("지점")).chart()
    for name in ("a.svg", "a.png", "a.html") * 2:
        chart.save(tmp_path / name)
    (tmp_path / "사진.png").write_bytes(b"mine")
    with pytest.raises(koreapas.KoreapasError, match="did not write"):
        chart.save(tmp_path / "사진.png")
    assert (tmp_path / "사진.png").read_bytes() == b"mine"
