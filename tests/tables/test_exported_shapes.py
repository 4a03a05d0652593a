"""Cells and headers as portals, instruments and pandas write them."""

import json
import random

import pytest

import koreapas
from koreapas import Query, Table
from koreapas.tables.typed import typed


def column_of(name, *cells):
    return typed(Table(["이름", name], [[f"가{at}", cell] for at, cell in enumerate(cells)])).column(1)


def read(tmp_path, text):
    (tmp_path / "표.csv").write_text(text, encoding="utf-8")
    return koreapas.read_tables(tmp_path / "표.csv")


@pytest.mark.parametrize(
    ("name", "cells", "period"),
    [
        ("기준_년분기_코드", ["20224", "20231"], "2023년 1분기"),
        ("폐업일자", ["20190125.0", "20210212.0"], "2021-02"),
        ("측정일시", ["2018030201", "2018030124"], "2018-03-01"),
        ("기준일", ["20220124~20220130", "20220207~20220213"], "2022-02"),
        ("날짜", ["01-03", "02-11"], "2월"),
        ("일자-No.", ["2024/07/03 -1", "2024/08/01 -2"], "2024-08"),
        ("월", ["Dec-22", "Jan-23"], "2023"),
    ],
)
def test_a_coded_period_is_one(name, cells, period):
    steps = [{"op": "filter", "where": {"op": "=", "of": name, "value": period}}, {"op": "select", "columns": ["곳"]}]
    table = Table(["곳", name], [["앞", cells[0]], ["뒤", cells[1]]])
    assert koreapas.run(table, Query.from_dict({"steps": steps})).items == ["뒤"]


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("판매량", ["2.20M", "778.55K"], [2_200_000, 778_550]),
        ("리뷰수", ["리뷰 4,540", "리뷰 12"], [4540, 12]),
        ("전일비", ["상승 1,600", "하락 300", "보합 0"], [1600, -300, 0]),
        ("운영 종료시각", ["0930", "1800"], [9.5 * 3600, 18 * 3600]),
        ("PM25", ["16", "-999", "20", "-999"], [16, 20]),
        ("손익", ["16", "-999", "-420", "-999"], [16, -999, -420, -999]),
        ("분기 매출", ["20231", "20237"], [20231, 20237]),
    ],
)
def test_a_figure_is_read_among_its_neighbours(name, cells, values):
    column = column_of(name, *cells)
    assert column.values[column.known].tolist() == values


def test_a_nested_header_survives_pandas(tmp_path):
    lines = ",구,2021,2021.1,2022,2022.1\n0,구,발생,사망,발생,사망\n1,가람,30,1,40,2\n2,나루,50,3,60,4\n"
    assert read(tmp_path, lines)[0].header[2:] == ["2021 발생", "2021 사망", "2022 발생", "2022 사망"]
    assert read(tmp_path, "구,2021,2021.1,2021.2\n가람,30,1,2\n나루,50,3,4\n")[0].header[2] == "2021.1"


def test_rates_on_a_line_of_their_own_are_no_votes(tmp_path):
    lines = "구,투표수,득표수 (득표율)\n가람,200,50\n,,25.00\n나루,100,40\n,,40.00\n"
    (table,) = read(tmp_path, lines)
    assert table.header == ["구", "투표수", "득표수", "득표수 득표율"]
    assert table.rows == [["가람", "200", "50", "25.00"], ["나루", "100", "40", "40.00"]]


def test_money_has_not_the_unit_that_goods_are_counted_in():
    table = Table(["품명", "단위", "출고", "재고금액"], [["풀", "EA", "3", "900"], ["종이", "BOX", "2", "500"]])
    query = Query.from_dict({"steps": [{"op": "aggregate", "values": [{"op": "sum", "of": "재고금액"}]}]})
    assert koreapas.run(table, query).text == "1400"


def test_meters_are_no_totals_though_their_names_end_so():
    sizes = random.Random(0)
    rows = [[f"{at}블록 유량계", str(sizes.choice([100, 200, 300])), str(sizes.randrange(10**6))] for at in range(80)]
    assert not typed(Table(["명칭", "구경", "최대유량"], rows)).hidden.any()


def test_an_answer_from_unpivoted_columns_is_plain_json():
    years = [f"{year} {name}" for year in range(2005, 2024) for name in ("발생", "사망")]
    table = Table(
        ["구", *years], [[name, *map(str, range(start, start + 38))] for name, start in [("가", 1), ("나", 5)]]
    )
    steps = [{"op": "unpivot"}, {"op": "top", "by": "사망"}, {"op": "select", "columns": ["사망"]}]
    answer = koreapas.run(table, Query.from_dict({"steps": steps}))
    assert json.loads(json.dumps(answer.to_dict()))["cells"][0]["column"] == 38


def test_a_press_releases_contacts_have_no_header(tmp_path):
    lines = "담당 부서,기획과,책임자,과장,가온,(044-000-6330)\n담당 부서,기획과,담당자,주무관,나래,(044-000-6331)\n"
    (table,) = read(tmp_path, lines)
    assert table.header[-2:] == ["성명", "연락처"] and [row[4] for row in table.rows] == ["가온", "나래"]
