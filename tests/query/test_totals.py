"""The one rule for totals, as a query meets it."""

import pytest

from koreapas import KoreapasError, Table
from tests.query.building import aggregate, equals, items, op, run, select, total, where


def two_columns(rows, name="구분"):
    return Table([name, "값"], [list(row.rpartition("=")[::2]) for row in rows.split("; ")])


@pytest.mark.parametrize(
    ("name", "rows", "expected"),
    [
        ("구분", "가=10; 나=25; 합계=35", 35),
        ("구분", "총액=35; 가=10; 나=25", 35),
        ("구분", "가=10; 나=25; 다=7; =42", 42),
        ("구분", "가=10; 나=25; 소계=35; 다=1; 라=3; 소계=4; 총계=39", 39),
        ("지역", "전국=60; 읍부=10; 면부=15; 동부=35; 서울=45; 부산=15", 60),
        ("시점", "2022=30; 2022.01=10; 2022.02=20; 2023.01=5", 35),
        ("항목", "인건비=100; 운영비=50; 그중 임차료=20", 150),
        ("항목", "가=10; 나=25; ※ 자료: 총무과=", 35),
        ("관람 등급", "전체=120; 12세=80; 15세=95", 295),
        ("종류", "산소계=3; 과탄산=4; 염소계=7", 14),
        ("부서", "인사=10; 기획=20; 총무=30", 60),
        ("과목", "Ⅰ. 매출액=90; 상품=50; 제품=40; Ⅱ. 기타수익=5", 95),
        ("항목", "자산=; 　현금=10; 　예금=25; 　소계=35", 35),
        ("업종", "전산업=35; 제조업=10; 건설업=25", 35),
        ("항목", "1. 사과=50; 배=20; 2. 감=30; 귤=10", 110),
        ("계약", "청소=10,000,000; 경비=20,000,000; 전산=30,000,000", 60_000_000),
    ],
)
def test_a_sum_counts_everything_once(name, rows, expected):
    assert items(two_columns(rows, name), aggregate(total("값"))) == [str(expected)]


NESTED = """
    시도 | 시군 | 인구
    전국 | 소계 | 1000
    경기 | 소계 | 700
    경기 | 수원 | 400
    경기 | 성남 | 300
    강원 | 소계 | 220
    강원 | 춘천 | 120
    강원 | 원주 | 100
    세종 | 소계 | 80
"""


def test_a_total_is_left_out_of_rankings_and_the_explanation_says_so():
    answer = run(two_columns("전국=35; 서울=25; 부산=10"), op("top", by="값"), select("구분"))
    assert answer.text == "서울"
    assert answer.explanation.startswith("전국 행은 빼고")


def test_a_total_is_there_when_it_is_named():
    assert items(NESTED, where(equals("시도", "전국")), select("인구")) == ["1000"]
    assert items(NESTED, where(equals("시도", "경기"), equals("시군", "소계")), select("인구")) == ["700"]
    assert items(NESTED, where(equals("시도", "경기")), aggregate(total("인구"))) == ["700"]
    assert items(NESTED, where(equals("시군", "소계")), op("top", by="인구"), select("시도")) == ["경기"]


def test_a_group_with_only_a_subtotal_still_counts():
    assert items(NESTED, aggregate(total("인구"), by=["시도"])) == ["경기: 700", "강원: 220", "세종: 80"]
    assert items(NESTED, aggregate(total("인구"))) == ["1000"]


def test_a_total_and_its_member_are_not_added():
    with pytest.raises(KoreapasError, match="count twice"):
        run(
            two_columns("전국=35; 서울=25; 부산=10"),
            where(op("in", of="구분", values=["전국", "서울"])),
            aggregate(total("값")),
        )


def test_a_row_that_only_arithmetic_shows_to_be_a_total_gets_a_warning():
    assert "a row with no name" in run(two_columns("가=10; 나=25; 다=7; =42"), aggregate(total("값"))).warnings[0]


def test_rows_within_rows_can_be_chosen_by_parent_or_depth():
    table = two_columns("합계=100; 1. 인건비=70; 가. 급여=50; 나. 수당=20; 2. 운영비=30; 가. 임차료=18; 나. 전기료=12")
    assert items(table, where(op("under", of="구분", value="2. 운영비")), select("값")) == ["18", "12"]
    assert items(table, where(op("level", of="구분", depth=1)), select("값")) == ["70", "30"]
    assert items(table, aggregate(total("값"))) == ["100"]


def test_a_total_among_the_columns_is_not_added_when_they_are_unpivoted():
    table = "품목 | 1월 | 2월 | 합계\n연필 | 1 | 2 | 3\n공책 | 10 | 30 | 40"
    assert items(table, op("unpivot"), aggregate(total("값"))) == ["43"]
    assert items(table, op("unpivot"), where(equals("기간", "합계")), select("값")) == ["3", "40"]


def test_a_column_that_unpivot_repeats_is_not_added():
    with pytest.raises(KoreapasError, match="several times"):
        run("품목 | 단가 | 1월 | 2월\n연필 | 5 | 1 | 2", op("unpivot"), aggregate(total("단가")))
