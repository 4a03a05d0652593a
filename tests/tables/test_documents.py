"""PDF, HWP, DOCX and HTML, as their readers see them."""

from pathlib import Path

import docx
import pytest
from hwpx import HwpxDocument
from PIL import Image, ImageDraw, ImageFont

import koreapas
from koreapas.tables.readers.pdf import ocr
from tests.tables.building import FONT, LEFT, SHOPS, TOP, canvas_at, draw, hwpml, lines_of, only, pdf, rewritten

NANUM = Path("/usr/share/fonts/truetype/nanum/NanumGothic.ttf")
WORDS = [
    ["부서", "부서장", "위치"],
    ["기획과", "오세진", "본관"],
    ["총무과", "한도윤", "별관"],
    ["영업과", "문가율", "본관"],
]


@pytest.mark.parametrize(
    ("rows", "rules"),
    [
        (SHOPS, {"down": [1, 2]}),
        (SHOPS, {"down": []}),
        (SHOPS, {"across": [0, 1, 4]}),
        (SHOPS, {"across": [0, 1, 4], "down": []}),
        (SHOPS, {"across": [], "down": []}),
        ([*SHOPS[:2], ["나루", "", "275"], SHOPS[3]], {"across": [0, 1, 4]}),
        (WORDS, {"down": []}),
        (WORDS, {"across": [0, 1, 4], "down": []}),
    ],
)
def test_a_pdf_table_is_whole_whichever_rules_it_lacks(tmp_path, rows, rules):
    assert lines_of(only(pdf(tmp_path / "a.pdf", rows, **rules))) == rows


def bold(canvas):
    draw(canvas, SHOPS, shift=0.3)


def watermark(canvas):
    canvas.translate(LEFT + 100, TOP - 80)
    canvas.rotate(30)
    canvas.setFont(FONT, 20)
    canvas.drawString(0, 0, "대외비 2025")


def note_mark(canvas):
    canvas.setFont(FONT, 6)
    canvas.drawString(LEFT + 208 + canvas.stringWidth("275", FONT, 10), TOP - 50, "1")


@pytest.mark.parametrize("more", [bold, watermark, note_mark])
def test_what_is_drawn_over_a_pdf_table_is_not_its_text(tmp_path, more):
    assert lines_of(only(pdf(tmp_path / "a.pdf", more=more))) == SHOPS


@pytest.mark.parametrize(("title", "counts"), [("", [5]), ("표 2. 해외 지점", [3, 1])])
def test_a_table_goes_on_overleaf_unless_a_new_title_stands_between(tmp_path, title, counts):
    canvas = canvas_at(tmp_path / "a.pdf")
    for rows, top, across in ((SHOPS, 150, None), ([["라온", "6", "190"], ["마루", "3", "70"]], 740, [1, 2])):
        draw(canvas, rows, across, top=top)
        canvas.drawString(LEFT, 800, "월간 실적 보고서")
        canvas.drawString(280, 30, f"- {canvas.getPageNumber()} -")
        canvas.drawString(LEFT, 750, title * (top > 150))
        canvas.showPage()
    canvas.save()
    assert [len(table.rows) for table in koreapas.read_tables(tmp_path / "a.pdf")] == counts


@pytest.fixture
def picture(tmp_path):
    if not NANUM.exists():
        pytest.skip("the Nanum font is absent")
    image = Image.new("RGB", (620, 220), "white")
    pen = ImageDraw.Draw(image)
    for row, cells in enumerate(
        [["지역", "학생", "예산"], ["서울", "120", "1,340"], ["부산", "85", "275"], ["대전", "64", "410"]]
    ):
        for column, text in enumerate(cells):
            pen.rectangle([40 + 180 * column, 30 + 40 * row, 220 + 180 * column, 70 + 40 * row], outline="black")
            pen.text((55 + 180 * column, 40 + 40 * row), text, "black", ImageFont.truetype(NANUM, 18))
    image.save(tmp_path / "a.png")
    image.save(tmp_path / "a.pdf", resolution=120, quality=95)
    return tmp_path / "a.png"


@pytest.mark.skipif(not ocr.has_ocr(), reason="Tesseract or its Korean data is absent")
@pytest.mark.parametrize("suffix", [".png", ".pdf"])
def test_a_screenshot_or_a_scan_is_read_with_a_warning(picture, suffix):
    table = only(picture.with_suffix(suffix))
    assert (table.header, table.rows[0]) == (["지역", "학생", "예산"], ["서울", "120", "1,340"])
    assert "OCR" in table.source.warnings[0]


def test_without_ocr_a_scanned_page_is_named(picture, monkeypatch):
    monkeypatch.setattr(ocr, "has_ocr", lambda: False)
    with pytest.raises(koreapas.KoreapasError, match=r"scan.* page 1.*koreapas\[ocr\]"):
        koreapas.read_tables(picture.with_suffix(".pdf"))


def hwpx(path, change, tables=1):
    document = HwpxDocument.new()
    document.add_paragraph("□ 수출 실적")
    for _ in range(tables):
        grid = document.add_table(len(SHOPS), 3)
        for row, cells in enumerate(SHOPS):
            for column, text in enumerate(cells):
                grid.set_cell_text(row, column, text)
    document.save_to_path(path)
    return rewritten(path, "Contents/section0.xml", change)


@pytest.mark.parametrize(
    "edited",
    [
        '<hp:t><hp:deleteBegin Id="1"/>99<hp:deleteEnd Id="1"/><hp:insertBegin/>275<hp:insertEnd/></hp:t>',
        '<hp:ctrl><hp:fieldBegin type="MEMO"><hp:subList><hp:p><hp:run><hp:t>확인</hp:t></hp:run></hp:p></hp:subList>'
        "</hp:fieldBegin></hp:ctrl><hp:t>275</hp:t>",
    ],
)
def test_a_deletion_or_a_memo_is_no_cell_text(tmp_path, edited):
    assert lines_of(only(hwpx(tmp_path / "a.hwpx", lambda xml: xml.replace("<hp:t>275</hp:t>", edited)))) == SHOPS


def test_a_heading_that_shares_a_tables_paragraph_is_the_next_tables(tmp_path):
    path = hwpx(
        tmp_path / "a.hwpx", lambda xml: xml.replace("</hp:tbl>", "</hp:tbl><hp:t>□ 수입 실적</hp:t>", 1), tables=2
    )
    assert [table.title for table in koreapas.read_tables(path)] == ["□ 수출 실적", "□ 수입 실적"]


def test_hwpml_opens_under_the_name_hwp(tmp_path):
    table = only(hwpml(tmp_path / "a.hwp", SHOPS))
    assert (table.title, lines_of(table)) == ("지점별 매출", SHOPS)


def test_docx_drops_hidden_text_and_note_marks_and_keeps_the_rest(tmp_path):
    document = docx.Document()
    for line in ("Ⅱ. 국내 사업", "지점별 매출", "(단위: 천 원)"):
        document.add_paragraph(line)
    grid = document.add_table(len(SHOPS), 3)
    for row, cells in zip(grid.rows, SHOPS):
        for cell, text in zip(row.cells, cells):
            cell.paragraphs[0].add_run(text).font.hidden = False
            cell.paragraphs[0].add_run("1").font.superscript = True
            cell.paragraphs[0].add_run("9").font.hidden = True
    document.save(tmp_path / "a.docx")
    table = only(tmp_path / "a.docx")
    assert (lines_of(table), table.title, table.source.context) == (SHOPS, "지점별 매출 (단위: 천 원)", "Ⅱ. 국내 사업")


@pytest.mark.parametrize(("script", "count"), [("<script>show()</script>", 1), ("", 0)])
def test_a_hidden_html_table_is_a_tab_if_a_script_could_show_it(tmp_path, script, count):
    rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in SHOPS)
    (tmp_path / "a.html").write_text(f'{script}<div style="display:none"><table>{rows}</table></div>', encoding="utf-8")
    assert [*map(lines_of, koreapas.read_tables(tmp_path / "a.html"))] == [SHOPS] * count


def test_a_ledger_in_several_tables_is_one_if_its_numbers_go_on(tmp_path):
    def table(*numbers):
        rows = "".join(f"<tr><td>{number}</td><td>빵</td></tr>" for number in numbers)
        return f"<table><tr><th>순번</th><th>품목</th></tr>{rows}</table>"

    (tmp_path / "a.html").write_text(table(1, 2) + table(3, 4) + table(1, 2), encoding="utf-8")
    assert [table.column(0) for table in koreapas.read_tables(tmp_path / "a.html")] == [[*"1234"], [*"12"]]
