import datetime
import statistics

import pytest

from koreapas import KoreapasError
from tests.query.building import aggregate, derive, equals, items, op, run, select, total, where

ORDERS = """
    주문 | 지점 | 품목 | 수량 | 금액(원) | 주문일시
    A1 | 동부 | 연필 | 10 | 5,000 | 2024-01-05 09:10
    A2 | 서부 | 공책 | 4 | 8,000 | 2024-01-06 22:30
    A3 | 동부 | 공책 | 4 | 8,000 | 2024-02-05 14:00
    A4 | 서부 | 가방 | 1 | 30,000 | 2024-03-09 23:05
    A5 | 동부 | 연필 | | 1,000 | 2025-01-07 09:45
"""
YEARS = """
    지역 | 2020 | 2021 | 2023
    전국 | 300 | 340 | 421
    서울 | 100 | 110 | 121
    부산 | 200 | 230 | 300
"""


def test_a_result_has_its_cells_unit_explanation_and_warnings():
    answer = run(ORDERS, where(equals("지점", "동부")), aggregate(total("수량")))
    assert (answer.text, answer.operation, answer.formula) == ("14", "SUM", 'WHERE 지점 = "동부" → SUM(수량)')
    assert [(cell.row, cell.column, cell.text) for cell in answer.cells] == [(0, 3, "10"), (2, 3, "4")]
    assert answer.explanation == "지점이 동부인 행을 고르고, 수량 합계를 구했습니다."
    assert answer.warnings == ["1 blank cell was skipped in 수량"]
    assert run(ORDERS, aggregate(op("mean", of="금액"))).unit == "원"


def test_groups_are_items_with_their_keys_and_a_frame():
    answer = run(
        ORDERS, aggregate(total("금액", as_="합"), by=["지점", op("part", of="주문일시", part="year", as_="해")])
    )
    assert answer.items == ["동부 / 2024: 13000", "동부 / 2025: 1000", "서부 / 2024: 38000"]
    assert answer.result.to_dicts()[0] == {"지점": "동부", "해": "2024", "합": 13000}


def test_several_outputs_are_named():
    assert items(ORDERS, op("top", by="금액"), select("품목", "금액")) == ["가방: 30,000"]
    both = aggregate(op("min", of="수량", as_="최소"), op("max", of="수량", as_="최대"))
    assert items(ORDERS, both) == ["최소: 1", "최대: 10"]
    assert run(ORDERS, op("first"), select("주문일시")).result.item() == datetime.datetime(2024, 1, 5, 9, 10)


def test_a_tie_gives_all_who_share_the_place():
    answer = run(ORDERS, op("top", by="금액", place=2), select("주문"))
    assert answer.items == items(ORDERS, op("top", by="금액", place=3), select("주문")) == ["A2", "A3"]
    assert "tie" in answer.warnings[0]
    assert items(ORDERS, op("top", by="금액", place=3, dense=True), select("주문")) == ["A1"]
    assert items(ORDERS, op("mode", of="품목")) == ["연필", "공책"]


def test_steps_go_on_from_any_result():
    months = aggregate(total("금액", as_="월 매출"), by=[op("period", of="주문일시", span="month")])
    assert items(ORDERS, months, aggregate(op("mean", of="월 매출"))) == [str((13000 + 8000 + 30000 + 1000) // 4)]
    assert items(ORDERS, op("top", by="주문일시", per=["지점"]), select("지점", "주문")) == ["동부: A5", "서부: A4"]
    assert items(ORDERS, op("sort", by=["금액"], order="desc"), op("first", count=2), aggregate(total("금액"))) == [
        "38000"
    ]
    assert items(ORDERS, select("품목"), op("distinct")) == ["연필", "공책", "가방"]


def test_a_bound_may_be_a_query():
    dearest = op("query", steps=[op("top", by="금액"), select("지점")])
    assert items(ORDERS, where(equals("지점", dearest)), select("주문")) == ["A2", "A4"]
    sold_in_the_west = op("query", steps=[where(equals("지점", "서부")), select("품목")])
    assert items(ORDERS, where(op("not", of=op("in", of="품목", values=[sold_in_the_west]))), select("주문")) == [
        "A1",
        "A5",
    ]
    with pytest.raises(KoreapasError, match="2 values, where one is needed"):
        run(ORDERS, where(equals("품목", sold_in_the_west)))


@pytest.mark.parametrize(
    ("condition", "orders"),
    [
        (equals("주문일시", "2024년 1분기"), "A1 A2 A3 A4"),
        (op("<", of="주문일시", value="2024년 2월"), "A1 A2"),
        (op(">", of="주문일시", value="2024-02-05"), "A4 A5"),
        (op("between", of="주문일시", low="1/6", high="2월"), "A2 A3 A5"),
        (op("between", of=op("part", of="주문일시", part="hour"), low=22, high=6), "A2 A4"),
        (op("<", of=op("part", of="주문일시", part="time"), value="9:30"), "A1"),
        (equals(op("part", of="주문일시", part="weekday"), "토요일"), "A2 A4"),
        (equals(op("part", of="주문일시", part="month"), 1), "A1 A2 A5"),
        (op(">=", of="금액", value="0.8만 원"), "A2 A3 A4"),
        (op(">=", of="금액", value=op("quantile", of="금액", fraction=0.9)), "A4"),
        (equals(op("previous", of="주문"), "A2"), "A3"),
        (op(">", of=op("row"), value=op("only", of=op("row"), where=equals("품목", "가방"))), "A5"),
        (equals(op("letters", of="주문", place=-1, count=1), 2), "A2"),
    ],
)
def test_conditions(condition, orders):
    assert items(ORDERS, where(condition), select("주문")) == orders.split()


def test_counts_and_correlation():
    assert items(ORDERS, aggregate(op("count_missing"))) == ["1"]
    assert items(ORDERS, aggregate(op("count_duplicates", of="품목"))) == ["2"]
    assert items(ORDERS, select("수량", "금액"), aggregate(op("count_duplicates"))) == ["1"]
    expected = statistics.correlation([10, 4, 4, 1], [5000, 8000, 8000, 30000])
    assert items(ORDERS, aggregate(op("correlation", left="수량", right="금액"))) == [f"{expected:.4f}"]


def test_periods_across_the_top_become_an_axis():
    before = op("previous", of="값", by="기간", span="year", per=["지역"])
    growth = [op("unpivot"), derive("증가율", op("growth", start=before, end="값"))]
    answer = run(YEARS, *growth, where(equals("지역", "서울"), equals("기간", 2021)), select("증가율"))
    assert (answer.text, answer.unit, answer.operation) == ("10", "%", "GROWTH")
    assert {cell.text for cell in answer.cells} == {"100", "110"}
    assert run(YEARS, *growth, where(equals("기간", 2023)), select("증가율")).text is None  # there is no 2022
    assert items(YEARS, where(equals("지역", "전국")), op("unpivot"), op("top", by="값"), select("기간")) == ["2023"]


@pytest.mark.parametrize(
    ("table", "expression", "text", "unit"),
    [
        ("a | b\n0.1 | 0.2", op("+", left="a", right="b"), "0.3", None),
        ("a | b\n9007199254740993 | 1", op("+", left="a", right="b"), "9007199254740994", None),
        ("a(%) | b(%)\n40.5 | 38", op("change", start="a", end="b"), "-2.5", "%p"),
        ("a(천원) | b(원)\n2 | 500", op("-", left="a", right="b"), "1.5", "천원"),
        ("a(천원) | b(원)\n2 | 500", op("/", left="a", right="b"), "4", None),
        ("a(원) | b(개)\n200 | 3", op("*", left="a", right="b"), "600", "원"),
        ("a(원)\n200", op("*", left="a", right={"constant": "10%"}), "20", "원"),
        ("a | b\n1 | 3", op("share", part="a", whole="b"), "33.3333", "%"),
        ("a | b\n100 | 121", op("compound_growth", start="a", end="b", periods=2), "10", "%"),
        ("a\n2.675", op("round", of="a", digits=2), "2.68", None),
        ("a\n-1250", op("round", of="a", digits=-2), "-1300", None),
        ("a\n1.19", op("round_down", of="a", digits=1), "1.1", None),
        ("a(백만원)\n1,250", op("convert", of="a", unit="억 원"), "12.5", "억 원"),
        ("a(평)\n121", op("convert", of="a", unit="㎡"), "400", "㎡"),
        ("a\n1:30", op("convert", of="a", unit="분"), "90", "분"),
        ("a | b | c\n1 | | 4", op("across", statistic="mean", of=["a", "b", "c"]), "2.5", None),
        ("a | b\n2024-02-01 | 2024-03-01", op("-", left="b", right="a"), "29", "일"),
        ("a\n1990-03-02", op("elapsed", start="a", end="2024-03-01", span="year"), "33", "년"),
        ("a | b\n09:00 | 18:30", op("elapsed", start="a", end={"column": "b"}, span="hour"), "9.5", "시간"),
        ("a\n2024-01-31", op("shift", of="a", count=1, span="month"), "2024-02-29", None),
        ("연도 | 월 | 일\n2024 | 3 | 5", op("date", year="연도", month="월", day="일"), "2024-03-05", None),
        ("나이\n34", op("bin", of="나이", width=10), "30~39", None),
        ("점수\n80", op("bin", of="점수", edges=[60, 80]), "80 이상", None),
        ("a | b\n3 | 5", op("<", of="a", value={"column": "b"}), "예", None),
    ],
)
def test_values_are_exact_and_in_the_right_unit(table, expression, text, unit):
    answer = run(table, select(expression))
    assert (answer.text, answer.unit) == (text, unit)


@pytest.mark.parametrize(
    ("brackets", "amount", "place"),
    [
        ("1,400만 원 이하; 1,400만 원 초과 ~ 5,000만 원 이하; 5,000만 원 초과", "5천만 원", 1),
        ("1,400만 원 이하; 5,000만 원 이하; 8,800만 원 이하", "2000만 원", 1),
        ("0~19세; 20~29세; 30세 이상", 30, 2),
        ("100만 원 미만; 100~200만 원 미만; 200만 원 이상", "150만 원", 1),
        ("10대; 20대; 30대", "29세", 1),
    ],
)
def test_the_bracket_that_holds_an_amount(brackets, amount, place):
    table = "구간 | 값\n" + "\n".join(f"{text} | {at}" for at, text in enumerate(brackets.split("; ")))
    assert items(table, where(op("covers", of="구간", value=amount)), select("값")) == [str(place)]


@pytest.mark.parametrize(
    ("table", "step", "message"),
    [
        ("a | b\n1 | 0", select(op("/", left="a", right="b")), "a / b fails: it divides by b, which is 0"),
        (
            "연락처\n02-123-4567\n031-765-4321",
            aggregate(total("연락처")),
            r"step 1 \(aggregate\): SUM\(연락처\) fails: .* codes",
        ),
        ("금액\n1,200\n#REF!\n300", aggregate(total("금액")), "#REF!"),
        ("금액\n1,200\n1,5OO\n300", aggregate(total("금액")), "1,5OO"),
        ("금액\n1,200\n1,5OO\n300", op("top", by="금액"), "1,5OO"),
        ("금액\n1,200\n1,5OO\n300", where(op(">", of="금액", value=5)), "1,5OO"),
        ("가격\n300원\n5달러", aggregate(total("가격")), "do not mix"),
        ("가격(원)\n300", where(op(">", of="가격", value="5달러")), "do not mix"),
        (ORDERS, select("금앢"), "there is no column '금앢'"),
        (ORDERS, aggregate("품목", by=["지점"]), "several values in a group"),
        (ORDERS, aggregate(op("only", of="금액", where=equals("품목", "연필"))), "several rows fit"),
        (ORDERS, select(op("previous", of="금액", by="수량")), "several rows have the same 수량"),
        (ORDERS, op("top", by="품목"), "holds text"),
        ("연도 | 값\n2020 | 1\n2021 | 2", where(equals("연도", "2020년 3월")), "nothing as short as"),
        ("월 | 값\n1월 | 1\n2월 | 2", where(equals("월", "2020년 1월")), "does not say which year"),
    ],
)
def test_what_cannot_be_worked_out_is_an_error_that_names_the_cause(table, step, message):
    with pytest.raises(KoreapasError, match=message):
        run(table, step)


def test_a_faulty_cell_matters_only_if_it_is_used():
    table = "팀 | 금액\n가 | 1,200\n나 | #REF!\n가 | 300\n가 | 미상\n가 | -"
    answer = run(table, where(equals("팀", "가")), aggregate(total("금액")))
    assert (answer.text, answer.warnings) == ("1500", ["2 blank cells were skipped in 금액"])


def test_no_row_gives_no_number():
    answer = run(ORDERS, where(equals("지점", "북부")), aggregate(total("금액")))
    assert (answer.text, answer.items, answer.reason) == (None, [], "empty")
    assert answer.warnings == ["no row has 북부 in 지점"]


def test_a_remark_among_figures_is_given_as_written():
    table = "품목 | 단가\n가 | 1,200\n나 | 300\n다 | 500\n라 | 협의"
    assert items(table, where(equals("품목", "라")), select("단가")) == ["협의"]


def test_texts_are_ranked_by_the_number_that_they_begin_with():
    table = "선수 | 기록\n가 | 9 (연장)\n나 | 기권\n다 | 12 (신기록)\n라 | 실격"
    assert items(table, op("top", by=op("leading", of="기록")), select("선수")) == ["다"]


def test_labels_with_digits_among_plain_labels_are_text():
    table = "구분 | 비율\n남성 | 41\n여성 | 38\n20대 | 52\n30대 | 47\n70세 이상 | 12"
    assert items(table, op("top", by="비율", order="asc"), select("구분", "비율")) == ["70세 이상: 12"]
