from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import koreapas
from koreapas.answers.denotations import predicted_item, same_denotation, target_item
from koreapas.answers.operations import execute
from koreapas.encoding.indexed_table import IndexedTable
from tests.support import shared_data


def on_column(operation, cells, name="값"):
    table = koreapas.Table(["이름", name], [[f"항목{row}", cell] for row, cell in enumerate(cells)])
    result = execute(operation, [(row, 1) for row in range(len(cells))], table)
    return result and (result.text, result.unit)


@pytest.mark.parametrize(
    ("operation", "cells", "expected"),
    [
        ("SUM", ["0.1", "0.2"], ("0.3", None)),
        ("SUM", ["1,200", "-", "△200", "", "(50)"], ("950", None)),
        ("SUM", ["1억 2천만 원", "3,000만 원"], ("150000000", "원")),
        ("SUM", ["2km", "3km", "500m"], ("5.5", "km")),
        ("SUM", ["1시간 30분", "2시간"], ("3.5", "시간")),
        ("SUM", ["3km", "4"], ("7", "km")),
        ("AVERAGE", ["1", "1", "2", "미상"], ("1.3333", None)),
        ("AVERAGE", ["0.00001", "0", "0"], ("0.000003333", None)),
        ("DIFFERENCE", ["12.5%", "40%"], ("27.5", "%")),
        ("DIFFERENCE", ["2014년", "2019년"], ("5", "년")),
        ("MAX", ["980g", "1.2kg"], ("1.2", "kg")),
        ("MIN", ["1,070", "-3"], ("-3", None)),
        ("COUNT", ["가", "나"], ("2", None)),
        ("SUM", ["3,000원", "$4"], None),
        ("SUM", ["3kg", "4m"], None),
        ("SUM", ["가", "나"], None),
    ],
)
def test_an_operation_is_exact_and_minds_units(operation, cells, expected):
    assert on_column(operation, cells) == expected


def test_units_in_headers_and_in_a_unit_column_count():
    assert on_column("SUM", ["1", "2"], "인구(천 명)") == ("3", "천 명")
    table = koreapas.Table(["항목", "단위", "값"], [["가", "천건", "5"], ["나", "백만원", "7"]])
    assert execute("SUM", [(0, 2), (1, 2)], table) is None


@given(st.lists(st.decimals(-(10**9), 10**9, places=3), min_size=1, max_size=20))
def test_a_sum_equals_the_sum_of_fractions(numbers):
    assert Fraction(on_column("SUM", [f"{number:,}" for number in numbers])[0]) == sum(map(Fraction, numbers))


def totals(rows):
    return IndexedTable(koreapas.Table(["시도", "구", "남", "여"], rows)).totals.nonzero()[0].tolist()


def test_totals_are_known_by_name_or_by_adding_up():
    named = [
        ["서울", "가", "1", "2"],
        ["서울", "소 계", "1", "2"],
        ["부산 합계", "", "5", "5"],
        ["세계", "나", "3", "4"],
    ]
    assert totals(named) == [1, 2]
    parts = [["갑", "가", "51,234", "48,111"], ["갑", "나", "20,005", "19,870"]]
    group, other = ["갑", "갑", "71,239", "67,981"], ["을", "다", "71,239", "60,000"]
    assert (totals([group, *parts, other]), totals([other, *parts, group])) == ([0], [3])
    assert totals([["가", "가", "3", "2"], ["나", "나", "1", "1"], ["다", "다", "2", "1"]]) == []  # an accident


@pytest.mark.parametrize(
    ("name", "column"), [("kosis_population_cp949_thousands.csv", 2), ("seoul_population_three_row_header.xls", 2)]
)
def test_the_rows_that_are_no_totals_add_up_to_a_real_files_grand_total(name, column):
    (table,) = koreapas.read_tables(shared_data("user_files") / name)
    cells = [(row, column) for row, is_total in enumerate(IndexedTable(table).totals) if not is_total]
    assert execute("SUM", cells, table).text == table.rows[0][column].replace(",", "")


@pytest.mark.parametrize(
    ("predicted", "targets", "expected"),
    [
        (["José Pérez (ESP)[1]"], ["jose perez"], True),
        (['"Hard Woman"'], ["Hard Woman."], True),
        (["24"], ["24 years"], True),
        (["39000.0"], ["39,000"], True),
        (["4"], ["4th"], True),
        (["2014-03-05"], ["5 March 2014"], True),
        (["b", "a", "a"], ["A", "B"], True),
        (["a"], ["a", "b"], False),
        (["a", "b"], ["a"], False),
        (["1999"], ["1999-2000"], False),
        (["3"], ["3 Doors Down"], False),
        (["Paul Jones (Paul Frederick)"], ["Paul Jones"], True),
        (["Paul Jones\n(Paul Frederick)"], ["Paul Jones"], False),
        (["Paul Jones(singer)"], ["Paul Jones"], False),
    ],
)
def test_a_denotation_matches_as_a_set_by_text_number_or_date(predicted, targets, expected):
    assert same_denotation(predicted, map(target_item, targets)) == expected


def test_our_reading_of_targets_agrees_with_the_tagged_file(wtq_folder):
    lines = (wtq_folder / "tagged/data/pristine-seen-tables.tagged").read_text(encoding="utf-8").split("\n")[1:-1]
    pairs = [pair for line in lines for pair in zip(line.split("\t")[3].split("|"), line.split("\t")[9].split("|"))]
    assert sum(target_item(text) == predicted_item(text, canonical) for text, canonical in pairs) > 0.97 * len(pairs)
