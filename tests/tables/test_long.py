"""Long tables take vectorised paths, which must give what the plain ones give."""

import csv
import datetime
import random
from contextlib import contextmanager

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import koreapas
from koreapas.tables.frames import as_table
from koreapas.tables.readers.workbooks.number_formats import showing, shown
from koreapas.tables.typed import type_table

THRESHOLDS = {
    "values.texts.MANY": 2,
    "values.codes.SORTED_UP_TO": 2,
    "query.expressions.windows.SORTED_UP_TO": 2,
    "tables.frames.MANY": 2,
    "tables.readers.delimited.LONG_BYTES": 0,
    "tables.readers.workbooks.sheet.MANY": 2,
    "tables.readers.workbooks.long_xml.LONG_BYTES": 0,
}
HEADER = ["주문번호", "주문일", "지점", "품목", "수량", "할인율", "매출액"]
BRANCHES, GOODS = ["강남점", "판교점", "분당점", "일산점"], ["노트북", "모니터", "의자", "책상", "토너"]


@contextmanager
def paths(are_long):
    with pytest.MonkeyPatch.context() as patch:
        for name, least in THRESHOLDS.items():
            patch.setattr(f"koreapas.{name}", least if are_long else 10**12)
        yield


def both_ways(work):
    with paths(are_long=True):
        long = work()
    with paths(are_long=False):
        return long, work()


def orders(count):
    rng, first = random.Random(0), datetime.date(2023, 1, 1)
    return [
        [
            f"A{number:06}",
            first + datetime.timedelta(number * 700 // count),
            *(rng.choice(BRANCHES), rng.choice(GOODS)),
            *(rng.randint(1, 50), round(rng.random() / 4, 5), rng.randrange(1000, 9_000_000)),
        ]
        for number in range(count)
    ]


def all_that_is_typed(table):
    typed = type_table(table)
    columns = [
        (
            *(one.kind, one.decimals, one.units, one.unit_places.tolist(), [*one.words], one.dash_is_nil),
            *(np.nan_to_num(one.values, nan=0.123).tolist(), one.all_shown(), one.faulty.tolist()),
            [one.exact(row) for row in np.flatnonzero(one.known)[:50].tolist()] if one.kind == "number" else None,
        )
        for one in typed.columns
    ]
    return columns, typed.hidden.tolist()


def all_that_is_read(path):
    tables = koreapas.read_tables(path)
    by_columns = [bool(table.by_columns) for table in tables]
    found = [
        (
            *(all_that_is_typed(table), table.title, table.header, table.rows, [*table.source.rows]),
            *([*table.source.columns], [*table.source.notes], [*table.source.warnings]),
        )
        for table in tables
    ]
    return by_columns, found


FIGURES = st.builds(
    lambda number, style, ending: style.format(number) + ending,
    st.one_of(st.integers(-2000, 10**7), st.floats(-1e4, 1e17).map(lambda number: round(number, 3))),
    st.sampled_from(["{}", "{:,}", "{:.2f}"]),
    st.sampled_from(["", "", "", "%", "원", "만 원", "kg"]),
)
MOMENTS = st.datetimes(datetime.datetime(1990, 1, 1), datetime.datetime(2030, 1, 1)).map(lambda one: str(one)[:19])
NAMES = st.text("aAb 가각Ａ０é012-", max_size=5).map(str.strip)
ODD = st.sampled_from(["", "-", "합계", "미정", "-999", "007", "1,5", "△3", "2024-02-30 10:00", "2024-03-01", "(12)"])


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    st.sampled_from([FIGURES, MOMENTS, NAMES]).flatmap(
        lambda usual: st.lists(st.one_of(usual, usual, usual, ODD), min_size=3, max_size=12)
    ),
    st.sampled_from(["값", "금액(천 원)", "비율(%)", "일시"]),
)
def test_a_column_is_typed_the_same(cells, name):
    table = koreapas.Table(["이름", name], [[f"{chr(0xAC00 + at)}반", cell] for at, cell in enumerate(cells)])
    long, plain = both_ways(lambda: all_that_is_typed(table))
    assert long == plain


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.one_of(st.floats(-1e16, 1e16), st.integers(0, 10**5).map(lambda number: number / 2000)),
    st.sampled_from(
        ["0", "#,##0", "0.0%", "0.00", "#,##0,", '0.0" kg"', "000", "#.##", '"₩"0', '0;"△"0;-', "[>5]0;0.0"]
    ),
)
def test_a_format_shows_the_same(value, code):
    assert showing(code)(value) == shown(value, code)


def _with(rows, at, *lines):
    return [*rows[:at], *lines, *rows[at:]]


# Each with whether it is still read by columns.
SHAPES = {
    "plain": (lambda rows: rows, True),
    "a title, a total and a note": (
        lambda rows: [["주문 내역"], [], *rows, ["합계", "", "", "", 1, "", 2], ["※ 부가세 별도"]],
        True,
    ),
    "odd cells": (lambda rows: _with(rows, 700, ["B1", "미정", '쉼,표 "둘"', "두  칸 ", "-", "", True]), True),
    "a blank row": (lambda rows: _with(rows, 700, []), True),
    "a second table": (
        lambda rows: _with(rows, 700, [], ["반품 내역"], ["번호", "일자", "곳", "것", "개", "율", "돈"]),
        False,
    ),
    "a header on each page": (lambda rows: _with(rows, 700, HEADER), True),
    "ditto marks": (lambda rows: _with(rows, 700, [*rows[1][:2], "〃", *rows[1][3:]]), False),
    "an indented part": (lambda rows: _with(rows, 700, ["  그중 반품", *rows[1][1:]]), False),
    "groups": (
        lambda rows: [["지역", *HEADER], *([f"{at}구역" * (at % 100 == 0), *row] for at, row in enumerate(rows[1:]))],
        False,
    ),
}


def write(path, rows):
    if path.suffix == ".csv":
        with path.open("w", encoding="cp949" if len(rows) % 2 else "utf-8-sig", newline="") as stream:
            return csv.writer(stream).writerows(rows)
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet, rate, fine = (
            workbook.add_worksheet(),
            *(workbook.add_format({"num_format": one}) for one in ("0%", "0.00")),
        )
        for number, row in enumerate(rows):
            for at, cell in enumerate(row):
                style = {100: None, 200: fine}.get(number, rate) if isinstance(cell, float) else None
                sheet.write(number, at, cell, style)
        sheet.write_formula(300, 4, "=1/0", None, "#DIV/0!")
        sheet.write_formula(301, 4, "=1+1", None, 2)
        sheet.set_row(400, options={"hidden": True, "level": 1})
    return None


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_file_is_read_the_same(shape, suffix, tmp_path):
    change, is_by_columns = SHAPES[shape]
    write(path := tmp_path / f"orders{suffix}", change([HEADER, *orders(1400)]))
    (by_columns, long), (_, plain) = both_ways(lambda: all_that_is_read(path))
    assert long == plain
    assert all(by_columns) == is_by_columns


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_gives_the_same_table(library):
    columns = dict(zip(HEADER, map(list, zip(*orders(40)))))
    frame = library.DataFrame({name: [*cells, None] for name, cells in columns.items()} | {"맞음": [True] * 41})
    long, plain = both_ways(lambda: as_table(frame))
    assert long.by_columns and long.rows == plain.rows


def test_a_far_cell_in_a_long_sheet_is_refused_before_it_is_read(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "far.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, range(5000))
        sheet.write(4000, 16_000, 1)
    with paths(are_long=True), pytest.raises(koreapas.KoreapasError, match="over the limit"):
        koreapas.read_tables(path)


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    write(path := tmp_path_factory.mktemp("long") / "orders.csv", [HEADER, *orders(45_001)])
    return path, koreapas.read_tables(path)[0], koreapas.load()


@pytest.mark.parametrize(
    ("question", "wanted", "rest"),
    [
        ("주문번호 A031234의 매출액은?", "매출액", "WHERE 주문번호 = 'A031234'"),
        ("판교점의 매출액 합계는?", "sum(매출액)", "WHERE 지점 = '판교점'"),
        ("매출액 합계가 가장 많은 품목 3개는?", "품목", "GROUP BY 1 ORDER BY sum(매출액) DESC LIMIT 3"),
        ("매출액이 가장 큰 주문번호는?", "주문번호", "ORDER BY 매출액 DESC LIMIT 1"),
        ("2024년 3월 수량 합계는?", "sum(수량)", "WHERE 주문일 BETWEEN '2024-03-01' AND '2024-03-31'"),
    ],
)
def test_answers_on_a_long_file_are_duckdbs(ledger, question, wanted, rest):
    path, table, model = ledger
    expected = duckdb.sql(f"SELECT {wanted} FROM read_csv('{path}') {rest}").fetchall()
    assert model.ask(table, question).items == [str(value) for (value,) in expected]
    assert table.by_columns


def test_a_sum_names_all_its_cells_and_an_edit_is_seen(ledger):
    _, table, model = ledger
    table = table.copy()
    answer = model.ask(table, "판교점의 수량 합계는?")
    assert len(answer.cells) > 10_000 and sum(int(cell.text) for cell in answer.cells) == int(answer.text)
    table.rows[answer.cells[-1].row][4] = str(int(answer.cells[-1].text) + 7)
    assert int(model.ask(table, "판교점의 수량 합계는?").text) == int(answer.text) + 7
