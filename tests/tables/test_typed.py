import openpyxl
import pytest

from koreapas import Table, read_tables
from koreapas.tables.description import describe
from koreapas.tables.typed import typed


@pytest.mark.parametrize(
    ("name", "cells", "kind", "unit"),
    [
        ("이름", ["가람", "나래"], "text", None),
        ("매출(천 원)", ["1,200", "△30", "-"], "number", "천 원"),
        ("무게", ["3kg", "0.5 kg"], "number", "kg"),
        ("인원", ["2019", "2020"], "number", None),
        ("연도", ["2019", "2020"], "period", None),
        ("시점", ["2023.09", "2023.1", "2023.11"], "period", None),
        ("근속 기간", ["12년", "15년"], "number", "년"),
        ("설립일", ["19811113", "20210301"], "date", None),
        ("우편번호", ["15549", "10444"], "code", None),
        ("문의", ["02-123-4567", "031-765-4321"], "code", None),
        ("개방", ["Y", "N", ""], "yes/no", None),
    ],
)
def test_a_column_has_a_kind_and_a_unit(name, cells, kind, unit):
    table = Table(["구분", name], [[f"항목 {place}", cell] for place, cell in enumerate(cells)])
    assert describe(table)["columns"][1] == {"name": name, "kind": kind, "unit": unit}


def test_a_cell_that_cannot_be_read_is_reported():
    (warning,) = describe(Table(["금액"], [["10"], ["#REF!"], ["30"]]))["warnings"]
    assert "#REF!" in warning


def test_an_edit_is_noticed():
    table = Table(["값"], [["1"], ["2"]])
    assert typed(table) is typed(table)
    table.rows[1][0] = "5"
    assert typed(table).column(0).values.tolist() == [1, 5]


def test_a_sheet_of_metadata_describes_the_table_and_is_not_one(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "데이터"
    for row in [["시점", "배출량"], ["2019", 5], ["2020", 7]]:
        book.active.append(row)
    facts = book.create_sheet("메타정보")
    for row in [
        ["○ 통계표ID", "DT_1"],
        ["○ 통계표명", "온실가스 배출량"],
        ["○ 조회기간", "[년] 2019~2020"],
        ["○ 단위", "톤"],
    ]:
        facts.append(row)
    book.save(tmp_path / "통계.xlsx")
    (table,) = read_tables(tmp_path / "통계.xlsx")
    assert "온실가스 배출량" in table.title
    assert describe(table)["columns"][1]["unit"] == "톤"


def test_a_second_header_row_under_months_is_not_data(tmp_path):
    lines = ["지역별,2017. 01,2017. 02", "지역별,총인구수 (명),총인구수 (명)", "동부,10,11", "서부,20,21"]
    (tmp_path / "인구.csv").write_text("\n".join(lines), "cp949")
    (table,) = read_tables(tmp_path / "인구.csv")
    assert [row[0] for row in table.rows] == ["동부", "서부"]
    assert typed(table).column(1).path == ("2017. 01", "총인구수 (명)")
