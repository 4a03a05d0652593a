import pytest

import koreapas
from koreapas import KoreapasError, Query
from tests.folders.files import DAMAGED, FEBRUARY, JANUARY, MARCH, MONTHS, write
from tests.query.building import aggregate, equals, op, total, where

QUARTER = JANUARY + FEBRUARY + MARCH


def stacked(folder, *steps):
    return koreapas.run(folder, Query.from_dict({"table": 0, "steps": [op("stack"), *steps]}))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("매출의 합계는?", [str(QUARTER)]),
        ("2월 나루점 매출은?", ["90"]),
        ("월별 매출 합계", [f"1월: {JANUARY}", f"2월: {FEBRUARY}", f"3월: {MARCH}"]),
        ("나루점 매출은 1월보다 3월에 얼마나 늘었어?", ["90"]),
        ("4월 매출 합계는?", []),
    ],
)
def test_a_file_for_each_month_is_one_table(tmp_path, question, expected):
    answer = koreapas.ask(write(tmp_path, MONTHS), question)
    assert answer.items == expected
    assert not expected or koreapas.run(tmp_path, Query.from_json(answer.query.to_json())).items == expected


def test_an_answers_cells_name_their_files(tmp_path):
    cells = koreapas.ask(write(tmp_path, MONTHS), "가람점 매출 합계").cells
    assert [(cell.file, cell.text) for cell in cells] == [
        (str(tmp_path / name), text) for name, text in zip(MONTHS, ["110", "130", "100"])
    ]


@pytest.mark.parametrize(
    ("names", "column", "expected"),
    [
        (["2023/1월.csv", "2024/1월.csv"], "월", ["2023-01", "2024-01"]),
        (["kto_201901.csv", "kto_201902.csv"], "월", ["1월", "2월"]),
        (["sales_Q1.csv", "sales_Q2.csv"], "분기", ["1분기", "2분기"]),
        (["실적2022.csv", "실적_2023년.csv"], "연도", ["2022", "2023"]),
        (["강남구_주유소.csv", "서초구_주유소 현황.csv"], "지역", ["강남구", "서초구"]),
        (["가람점 재고.csv", "나루점 재고.csv"], "지점", ["가람점", "나루점"]),
    ],
)
def test_what_tells_files_apart_becomes_a_column(tmp_path, names, column, expected):
    write(tmp_path, {name: f"품목 수량; 풀 {number}" for number, name in enumerate(names, start=1)})
    assert stacked(tmp_path, aggregate(total("수량"), by=[column])).items == [f"{expected[0]}: 1", f"{expected[1]}: 2"]


@pytest.mark.parametrize("name", ["합계", "연간", "2024년", "Sheet9"])
def test_a_sheet_of_totals_is_not_counted_beside_its_parts(tmp_path, name):
    parts = ["2024년 1월", "2024년 2월"] if name != "Sheet9" else ["동쪽", "서쪽"]
    sheets = {parts[0]: "품목 수량; 풀 10; 자 25", parts[1]: "품목 수량; 풀 7; 자 40", name: "품목 수량; 풀 17; 자 65"}
    assert stacked(write(tmp_path, {"재고.xlsx": sheets}), aggregate(total("수량"))).items == ["82"]


def test_a_month_that_happens_to_equal_the_others_counts(tmp_path):
    write(tmp_path, {f"{month}월.csv": f"품목 수량; 풀 {100 * month}" for month in (1, 2, 3)})
    assert stacked(tmp_path, aggregate(total("수량"))).items == ["600"]


def test_each_files_own_total_row_and_a_second_copy_are_left_out(tmp_path):
    january = "품목 수량; 풀 10; 자 25; 합계 35"
    write(tmp_path, {"1월.csv": january, "1월 (1).csv": january, "2월.csv": "수량 품목; 7 풀; 40 자; 47 합계"})
    answer = stacked(tmp_path, aggregate(total("수량")))
    assert answer.items == ["82"]
    assert any("1월 (1).csv repeats" in warning for warning in answer.warnings)


def test_a_series_stays_whole_when_a_file_gains_a_column(tmp_path):
    write(tmp_path, {"1월.csv": "품목 수량; 풀 10; 자 25", "2월.csv": "품목 수량 할인액; 풀 7 1; 자 40 3"})
    assert koreapas.ask(tmp_path, "수량 합계는?").items == ["82"]
    with pytest.raises(KoreapasError, match=r"1월\.csv has no column 할인액"):
        stacked(tmp_path, aggregate(total("할인액")))


def test_units_that_differ_by_file_are_converted(tmp_path):
    write(tmp_path, {"2023.csv": "부서 예산(천원); 총무과 3", "2024.csv": "부서 예산(원); 총무과 500"})
    answer = stacked(tmp_path, aggregate(total("예산")))
    assert (answer.text, answer.unit) in [("3500", "원"), ("3.5", "천원")]


@pytest.mark.parametrize(
    ("files", "question", "offered"),
    [
        (MONTHS, "나루점 매출은?", {"70", "90", "160"}),
        (
            {"실적.csv": "지점 매출; 가람점 10; 나루점 20", "실적_최종.csv": "지점 매출; 가람점 10; 나루점 25"},
            "나루점 매출은?",
            {"20", "25"},
        ),
        (
            {
                "장부.xlsx": {
                    "매출": "일자 금액; 2024-01-02 30; 2024-01-05 12",
                    "매입": "일자 금액; 2024-01-03 5; 2024-01-09 6",
                }
            },
            "금액 합계는?",
            {"42", "11"},
        ),
    ],
)
def test_tables_that_fit_equally_are_each_offered(tmp_path, files, question, offered):
    answer = koreapas.ask(write(tmp_path, files), question)
    assert (answer.text, answer.reason) == (None, "ambiguous")
    assert {one.cell.text for one in answer.alternatives} == offered


def test_an_unreadable_month_stops_only_the_totals_that_it_belongs_to(tmp_path):
    write(tmp_path, {**MONTHS, "매출_2024년4월.xlsx": DAMAGED})
    whole, january = (koreapas.ask(tmp_path, question) for question in ("매출의 합계는?", "1월 매출의 합계는?"))
    assert (whole.text, whole.reason, january.text) == (None, "incomplete", str(JANUARY))
    assert all(any("매출_2024년4월.xlsx" in warning for warning in one.warnings) for one in (whole, january))
    with pytest.raises(KoreapasError, match="매출_2024년4월"):
        stacked(tmp_path, where(equals("지점", "가람점")), aggregate(op("count")))


def test_an_unreadable_month_is_known_by_the_ledgers_own_dates(tmp_path):
    write(tmp_path, {"1월.csv": "일자 금액; 2024-01-02 30; 2024-01-05 12", "2월.xlsx": DAMAGED})
    assert stacked(tmp_path, where(equals("일자", "1월")), aggregate(total("금액"))).items == ["42"]
    with pytest.raises(KoreapasError, match="2월"):
        stacked(tmp_path, where(equals("일자", "2월 9일")), aggregate(op("count")))


def test_an_unreadable_file_of_another_kind_is_only_named(tmp_path):
    answer = koreapas.ask(write(tmp_path, {**MONTHS, "회의록.xlsx": DAMAGED}), "매출의 합계는?")
    assert answer.text == str(QUARTER)
    assert any("회의록.xlsx" in warning for warning in answer.warnings)
