import datetime
import json
import zipfile

import docx
import openpyxl
import polars as pl
import pytest
from hwpx import HwpxDocument
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import cidfonts, pdfmetrics

from koreapas import KoreapasError, Table, read_tables
from koreapas.tables.readers import containers
from tests.support import shared_data

# One table with a two-row header and a merged group, as each format holds it.
CELLS = [["반", "점수", ""], ["", "국어", "수학"], ["1반", "90", "85"], ["", "70", ""]]
MERGES = [(0, 0, 1, 0), (0, 1, 0, 2), (2, 0, 3, 0)]
EXPECTED = Table(["반", "점수 국어", "점수 수학"], [["1반", "90", "85"], ["1반", "70", ""]], "성적표")


def write_xlsx(path):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet["B2"] = "성적표"
    sheet.merge_cells("B2:D2")
    for row, line in enumerate(CELLS, start=4):
        for column, text in enumerate(line, start=2):
            sheet.cell(row, column, float(text) if text.isdigit() else text or None)
    for top, left, bottom, right in MERGES:
        sheet.merge_cells(None, top + 4, left + 2, bottom + 4, right + 2)
    workbook.save(path)


def write_docx(path):
    document = docx.Document()
    document.add_paragraph("성적표")
    table = document.add_table(4, 3)
    for top, left, bottom, right in MERGES:
        table.cell(top, left).merge(table.cell(bottom, right))
    for row, line in enumerate(CELLS):
        for column, text in enumerate(line):
            table.cell(row, column).paragraphs[0].add_run(text)
    table.cell(2, 1).paragraphs[0].add_run("숨김").font.hidden = True
    document.save(path)


def write_hwp(path):
    document = HwpxDocument.new()
    document.add_paragraph("성적표")
    table = document.add_table(4, 3)
    for row, line in enumerate(CELLS):
        for column, text in enumerate(line):
            table.set_cell_text(row, column, text)
    for merge in MERGES:
        table.merge_cells(*merge)
    document.save_to_path(path)


def write_pdf(path, cells=CELLS, merges=MERGES, **options):
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HYSMyeongJo-Medium"))
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("FONT", (0, 0), (-1, -1), "HYSMyeongJo-Medium")]
    style += [("SPAN", (left, top), (right, bottom)) for top, left, bottom, right in merges]
    title = platypus.Paragraph("성적표", ParagraphStyle("title", fontName="HYSMyeongJo-Medium", spaceAfter=8))
    platypus.SimpleDocTemplate(str(path), **options).build([title, platypus.Table(cells, style=style, repeatRows=1)])


def write_html(path):
    rows = "<tr><td rowspan=2>반<td colspan=2>점수<tr><td>국어<td>수학<tr><td rowspan=2>1반<td>90<td>85<tr><td>70<td>"
    path.write_text(f'<meta charset="euc-kr"><h1>성적표</h1><table>{rows}</table>', encoding="cp949")


def write_markdown(path):
    text = "# 성적표\n\n| 반 | 점수 국어 | 점수<br>수학 |\n|---|--:|--:|\n| **1반** | 90 | 85 |\n| [1반](x) | 70 | |\n"
    path.write_text(f"```\n| 가 | 나 |\n|---|---|\n| 1 | 2 |\n```\n{text}", encoding="utf-8")


BINARY = {"xlsx": write_xlsx, "docx": write_docx, "hwpx": write_hwp, "hwp": write_hwp, "pdf": write_pdf}
WRITERS = BINARY | {"html": write_html, "xls": write_html, "md": write_markdown}


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_table(suffix, tmp_path):
    WRITERS[suffix](tmp_path / f"표 [1].{suffix}")
    assert read_tables(tmp_path / f"표 [1].{suffix}") == [EXPECTED]


def test_a_pdf_table_goes_on_over_pages(tmp_path):
    rows = [[f"학생 {number}", str(number)] for number in range(100)]
    write_pdf(tmp_path / "long.pdf", [["이름", "점수"], *rows], [])
    assert read_tables(tmp_path / "long.pdf") == [Table(["이름", "점수"], rows, "성적표")]


def test_parquet_reads_as_its_frame(tmp_path):
    pl.DataFrame({"연도": [2023.0, None], "코드": ["007", "010"]}).write_parquet(tmp_path / "[a].parquet")
    assert read_tables(tmp_path / "[a].parquet") == [Table(["연도", "코드"], [["2023", "007"], ["", "010"]])]


def test_a_workbook_reads_as_it_is_shown_sheet_by_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    for name in ("자료", "숨김"):
        sheet = workbook.create_sheet(name)
        sheet.append(["연도", "코드", "우편", "비율", "날짜", "합"])
        sheet.append([2023, "007", 4524, 0.125, datetime.date(2024, 3, 1), 0.1 + 0.2])
        sheet["C2"].number_format, sheet["D2"].number_format = "00000", "0.0%"
    workbook.active["A1"] = "표지"
    sheet.sheet_state = "hidden"
    workbook.save(tmp_path / "book.xlsx")

    (table,) = read_tables(tmp_path / "book.xlsx")
    assert (table.rows, table.source.sheet) == ([["2023", "007", "04524", "12.5%", "2024-03-01", "0.3"]], "자료")
    assert read_tables(tmp_path / "book.xlsx", sheet="숨김") == read_tables(tmp_path / "book.xlsx", sheet=1) == [table]
    with pytest.raises(KoreapasError, match="no sheet 없음; its sheets are Sheet, 자료, 숨김"):
        read_tables(tmp_path / "book.xlsx", sheet="없음")


@pytest.mark.parametrize("suffix", BINARY)
def test_a_file_that_is_cut_short_is_called_corrupt(suffix, tmp_path):
    path = tmp_path / f"cut.{suffix}"
    BINARY[suffix](path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(KoreapasError, match="corrupt"):
        read_tables(path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b" \r\n,,\r\n", "empty"),
        ("a.csv", bytes(range(256)) * 8, "not text"),
        ("a.csv", b'a,b\n1,"2\n3,4\n', "row 2 is never closed"),
        ("a.csv", b"a," * 20_000, "limit"),
        ("a.xlsx", b"<## DRM FILE ##>" + bytes(50), "DRM"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.gif", b"GIF89a", "not a supported format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(KoreapasError, match=f"cannot read .*{name}: .*{cause}"):
        read_tables(tmp_path / name)


def test_encrypted_documents_are_called_so(tmp_path):
    write_pdf(tmp_path / "a.pdf", encrypt="secret")
    write_hwp(tmp_path / "a.hwp")
    content = bytearray((tmp_path / "a.hwp").read_bytes())
    content[content.index(b"HWP Document File") + 36] |= 2  # the password flag
    (tmp_path / "a.hwp").write_bytes(content)
    for name in ("a.pdf", "a.hwp"):
        with pytest.raises(KoreapasError, match="encrypted"):
            read_tables(tmp_path / name)


def test_sizes_are_checked_before_anything_is_unpacked_or_allocated(tmp_path, monkeypatch):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "멀다"
    workbook.save(tmp_path / "sparse.xlsx")
    with pytest.raises(KoreapasError, match="1,048,576 rows by 16,384 columns"):
        read_tables(tmp_path / "sparse.xlsx")
    with zipfile.ZipFile(tmp_path / "packed.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(2 << 20))
    monkeypatch.setattr(containers, "MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(KoreapasError, match="unpacks to more"):
        read_tables(tmp_path / "packed.docx")


def test_the_shared_cases_hold():
    for line in shared_data("../cases/files.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        values = [
            row[column]
            for table in read_tables(shared_data("user_files") / case["file"])
            for column, name in enumerate(table.header)
            if all(word in name for word in case["column"])
            for row in table.rows
            if all(word in " ".join(row) for word in case["row"])
        ]
        assert case["value"] in values, case


def test_every_real_file_with_a_filled_table_yields_one():
    without = {path.stem for path in shared_data("user_files").iterdir() if not read_tables(path)}
    assert without == {"kowiki_tx_program_no_tables", "table_caption"}
