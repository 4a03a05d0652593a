import pytest

from koreapas import Table
from koreapas.answers.places import place_of
from koreapas.tables.stated_units import unit_of
from koreapas.tables.table import column_letters


def test_columns_are_lettered_as_in_excel():
    assert [column_letters(column) for column in (0, 25, 26, 701, 702, 16383)] == ["A", "Z", "AA", "ZZ", "AAA", "XFD"]


def test_a_table_made_in_code_is_addressed_under_one_row_of_header():
    place = place_of(
        Table(["코드", "시", "구", "수"], [["11", "서울", "중구", "5"], ["11", "서울", "서구", "6"]]), 0, 3
    )
    assert place.cell_name == "서울 중구 / 수 (D2)"


@pytest.mark.parametrize(
    ("header", "row", "title", "unit"),
    [
        (["구", "평균기온(℃)"], ["중구", "12.5"], "", "℃"),
        (["구", "예산 (백만 원)"], ["중구", "1,200"], "(단위: 명)", "백만 원"),
        (["항목", "단위", "2016"], ["이용건수", "천건", "7"], "", "천건"),
        (["항목", "2016"], ["총인구수 (명)", "7"], "", "명"),
        (["구", "인구"], ["중구", "7"], "인구 현황 (단위 : 천 명)", "천 명"),
        (["전력량 (억㎾h)", "1993"], ["남한", "581"], "", "억㎾h"),
        (["구", "인구"], ["중구", "7"], "(단위: 명, %)", "명"),
        (["구", "값"], ["중구", "7"], "(단위: 명, 건)", None),
        (["구", "인구(남)"], ["중구", "7"], "", None),
        (["구", "연도"], ["중구", "2020"], "(단위: 명)", None),
        (["인구", "구"], ["7", "중구"], "(단위: 명)", None),
        (["면적(㎢)", "인구"], ["9.9", "7"], "", None),
    ],
)
def test_the_unit_of_the_last_cell(header, row, title, unit):
    assert unit_of(Table(header, [row], title), 0, len(row) - 1) == unit
