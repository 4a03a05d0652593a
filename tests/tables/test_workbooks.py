"""A sheet is read as Excel shows it. The expected texts are what Excel's documentation says of each format."""

import datetime
import re
import time

import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

import koreapas
from koreapas.tables.readers.workbooks.number_formats import shown
from tests.query.building import aggregate, equals, items, op, run, select, total, where
from tests.support import cli
from tests.tables.building import SHOPS, lines_of, ods, only, rewritten, spreadsheetml, sum_of, workbook

SALES = [["지점", "매출"], ["가람", 120], ["나루", 340], ["다솜", 560]]
FORMATS = [
    (0.125, "0%", "13%"),
    (0.025, "0%", "3%"),
    (2.675, "0.00", "2.68"),
    (2023.1, "0.00", "2023.10"),
    (0.125, "+0.0%;-0.0%", "+12.5%"),
    (-0.034, "+0.0%;-0.0%", "-3.4%"),
    (-0.034, '[Red]"▲"0.0%;[Blue]"▼"0.0%', "▼3.4%"),
    (0.456, "0.#%", "45.6%"),
    (1_200_500, "#,##0,", "1201"),
    (3_400_000, '0.0,,"백만"', "3.4백만"),
    (-1200, "#,##0.0_);(#,##0.0)", "(1200.0)"),
    (0, '_-* #,##0_-;\\-* #,##0_-;_-* "-"_-;_-@_-', "-"),
    (1200, '#,##0"원"', "1200원"),
    (1200, "[$₩-412]#,##0", "₩1200"),
    (1000001111, "000-0000-0000", "010-0000-1111"),
    (5551234, "[<=9999999]###-####;(0##) ###-####", "555-1234"),
    (7, "00000", "00007"),
    (41 / 24, "[h]:mm", "41:00"),
    (9.5 / 24, "h:mm", "09:30"),
]


@pytest.mark.parametrize("suffix", [".xlsx", ".xls"])
def test_each_format_shows_what_excel_shows(tmp_path, suffix):
    path, rows = tmp_path / f"a{suffix}", [[f"항목{n}", value, code] for n, (value, code, _) in enumerate(FORMATS)]
    if suffix == ".xlsx":

        def apply(sheet):
            for number, row in enumerate(rows, start=2):
                sheet.cell(number, 2).number_format = row[2]

        workbook(path, [["이름", "값"], *(row[:2] for row in rows)], apply)
    else:
        book = xlwt.Workbook()
        sheet = book.add_sheet("표")
        for number, (name, value, code) in enumerate([["이름", "값", "General"], *rows]):
            sheet.write(number, 0, name)
            sheet.write(number, 1, value, xlwt.easyxf(num_format_str=code))
        book.save(path)
    assert only(path, header_rows=1).column(1) == [text for *_, text in FORMATS]


@given(st.decimals(-(10**9), 10**9, places=4), st.integers(0, 3))
def test_a_shown_figure_is_within_half_a_digit_and_the_exact_one_is_kept(value, places):
    text, exact = shown(float(value), f"#,##0.{'0' * places}".rstrip("."))
    assert abs(type(value)(text) - value) <= type(value)(5).scaleb(-places - 1)
    assert type(value)(exact or text) == value


def formatted(path, values, code):
    def apply(sheet):
        for cell in sheet["B"][1:]:
            cell.number_format = code

    return only(workbook(path, [["지점", "값"], *zip("가나다", values)], apply))


def test_it_computes_with_the_unrounded_value_in_the_scale_shown(tmp_path):
    rates = formatted(tmp_path / "a.xlsx", [0.121, 0.124, 0.118], "0%")
    assert rates.column(1) == ["12%"] * 3 and items(rates, op("top", by="값"), select("지점")) == ["나"]
    assert sum_of(formatted(tmp_path / "b.xlsx", [1400, 1400, 1400], "#,##0,"), "값") == "4.2"
    assert sum_of(formatted(tmp_path / "c.xlsx", [5, -3, 1], "0;[Red]0"), "값") == "3"
    rates.rows[1][1] = "1%"
    assert items(rates, op("top", by="값"), select("지점")) == ["가"]


def test_a_date_is_no_finer_than_its_format(tmp_path):
    days = [datetime.date(2023, month, 1) for month in (9, 10, 11)]
    assert formatted(tmp_path / "a.xlsx", days, 'yyyy"년" m"월"').column(1) == ["2023-09", "2023-10", "2023-11"]


@pytest.mark.parametrize(("cell", "cause"), [("=B2*2", "no saved value"), ("#DIV/0!", "#DIV/0!")])
def test_an_unsaved_formula_or_an_error_is_no_blank(tmp_path, cell, cause):
    table = only(workbook(tmp_path / "a.xlsx", [*SALES, ["라온", cell]]))
    with pytest.raises(koreapas.KoreapasError, match=f"(?=.*B5).*{cause}"):
        sum_of(table, "매출")
    assert items(table, where(equals("지점", "나루")), select("매출")) == ["340"]


def test_cells_with_no_address_and_a_prefix_keep_their_formats(tmp_path):
    def change(xml):
        return re.sub(r"<(/?)(?=\w)", r"<\1x:", re.sub(r' r="\w+"', "", xml)).replace("xmlns=", "xmlns:x=")

    formatted(path := tmp_path / "a.xlsx", [0.1, 0.2, 0.3], "0%")
    assert only(rewritten(path, "xl/worksheets/sheet1.xml", change)).column(1) == ["10%", "20%", "30%"]


def test_what_was_hidden_by_hand_is_left_out_and_said(tmp_path):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["B"].hidden = True

    path = workbook(tmp_path / "a.xlsx", [[name, "옛 값", value] for name, value in SALES], hide)
    answer = run(only(path), aggregate(total("매출")))
    assert (answer.text, answer.place.address) == ("680", "C2")
    assert [text.partition(";")[0] for text in answer.warnings] == [
        "hidden rows are left out (3)",
        "hidden columns are left out (B)",
    ]
    assert "hidden rows" in cli("read", path) and "hidden rows" in cli("read", path, "--json")


def test_rows_that_a_filter_hides_are_kept_and_said(tmp_path):
    def hide(sheet):
        sheet.auto_filter.ref, sheet.row_dimensions[3].hidden = "A1:B4", True
        sheet.auto_filter.add_filter_column(0, ["가람", "다솜"])

    answer = run(only(workbook(tmp_path / "a.xlsx", SALES, hide)), aggregate(total("매출")))
    assert answer.text == "1020" and "filter" in answer.warnings[0]


def test_a_merged_number_counts_once_and_answers_for_each_row(tmp_path):
    rows = [
        ["사업", "내용", "예산"],
        ["도로", "포장", 700],
        ["도로", "보도", None],
        ["공원", "식재", 200],
        ["조명", "교체", 200],
    ]
    table = only(workbook(tmp_path / "a.xlsx", rows, lambda sheet: sheet.merge_cells("C2:C3")))
    assert sum_of(table, "예산") == "1100"
    assert items(table, where(equals("내용", "보도")), aggregate(total("예산"))) == ["700"]


def test_kosis_xml_opens_with_its_merges_and_formats(tmp_path):
    def cell(value, more=""):
        return f'<Cell {more}><Data ss:Type="{"String" if isinstance(value, str) else "Number"}">{value}</Data></Cell>'

    rows = [
        cell("지역", 'ss:MergeDown="1"') + cell("인구", 'ss:MergeAcross="1"'),
        cell("남", 'ss:Index="2"') + cell("여"),
        cell("동부") + cell(1200, 'ss:StyleID="a"') + cell(7),
    ]
    style = '<Style ss:ID="a"><NumberFormat ss:Format="#,##0.0"/></Style>'
    path = spreadsheetml(tmp_path / "a.xls", "".join(f"<Row>{row}</Row>" for row in rows), style)
    assert lines_of(only(path)) == [["지역", "인구 남", "인구 여"], ["동부", "1200.0", "7"]]


def test_ods_has_its_shown_texts_and_its_hidden_rows(tmp_path):
    def row(name, text, value="", more=""):
        kind = f'office:value-type="percentage" office:value="{value}"' if value else ""
        cell = "<table:table-cell {}><text:p>{}</text:p></table:table-cell>"
        rest = '<table:table-cell table:number-columns-repeated="16000"/>'
        return f"<table:table-row {more}>{cell.format('', name)}{cell.format(kind, text)}{rest}</table:table-row>"

    rows = (
        row("지점", "비율")
        + row("가", "12%", "0.124")
        + row("나", "9%", "0.09", 'table:visibility="collapse"')
        + row("다", "3%", "0.025")
    )
    table = only(ods(tmp_path / "a.ods", rows + '<table:table-row table:number-rows-repeated="1048000"/>'))
    assert (table.rows, sum_of(table, "비율")) == ([["가", "12%"], ["다", "3%"]], "14.9")


def test_an_xls_with_one_far_cell_is_quick(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("표")
    for number, row in enumerate(SHOPS):
        for column, text in enumerate(row):
            sheet.write(number, column, text)
    sheet.write(65535, 255, "끝")
    book.save(tmp_path / "a.xls")
    started = time.process_time()
    assert lines_of(only(tmp_path / "a.xls")) == SHOPS and time.process_time() - started < 3
