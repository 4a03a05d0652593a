"""Tables as statistics portals give them, and questions as exercises put them."""

import pytest

import koreapas
from koreapas import Table
from koreapas.language.words import our_words
from koreapas.parsing.profile import Profile
from tests.query.building import table_of

CLINICS = table_of(
    """
    과목 | 가람구 | 나루구 | 다솜구 | 라온구
    내과 | 80 | 50 | 30 | 40
    안과 | 60 | 10 | 25 | 5
    치과 | 90 | 70 | 20 | 45
    """
)
RENTS = table_of("지역 | 2017년 04분기 | 2018년 01분기 | 2018년 02분기\n가람 | 61 | 64 | 69\n나루 | 35 | 33 | 38")
SHOPS = Table(
    ["기준_년_코드", "기준_분기_코드", "시군구_코드", "시군구", "점포수"],
    [
        [year, quarter, code, name, base + 10 * (year - 2018) + quarter]
        for year in (2018, 2019)
        for quarter in (1, 2, 3, 4)
        for code, name, base in ((11545, "가람구", 100), (11680, "나루구", 300))
    ],
)
STATEMENTS = [f"{thing}에 만족한다" for thing in ("교통", "주거", "치안", "교육")]
CHOICES = ["전혀 그렇지 않다", "별로 그렇지 않다", "보통이다", "대체로 그렇다", "매우 그렇다"]
GROUPS = [("전체", "소계"), ("성별", "남자"), ("성별", "여자")]
GROUPS += [("연령별", f"{age}세 이상~{age + 10}세 미만") for age in (20, 30, 40)]
SURVEY = Table(
    ["특성별(1)", "특성별(2)", *(f"{one} {choice} (%)" for one in STATEMENTS for choice in CHOICES)],
    [[*group, *(f"{column + 1}.{row}" for column in range(20))] for row, group in enumerate(GROUPS)],
)
CASES = Table(
    ["날짜", "지역", "확진자"],
    [[f"2020-06-{day:02}", name, day * size] for day in range(1, 6) for name, size in (("부산", 2), ("대구", 7))],
)
STATIONS = table_of("역명 | 호선 | 승차\n가람 | 1호선 | 5\n나루 | 2호선 | 7\n다솜 | 경전철 | 11\n라온 | 1호선 | 2")


@pytest.mark.parametrize(
    ("table", "question", "expected"),
    [
        (CLINICS, "안과 중에서 가람구가 차지하는 비율은 몇 %야?", "60"),
        (CLINICS, "가람구 빼고 안과가 가장 많은 구는?", "다솜구"),
        (CLINICS, "나루구 치과는 몇 곳이야?", "70"),
        (RENTS, "가람 18년 2분기 얼마야?", "69"),
        (SHOPS, "나루구 2019년 2분기 점포수", str(300 + 10 + 2)),
        (SHOPS, "가람구 시군구코드 몇 번이에요?", "11545"),
        (SURVEY, "30대가 치안에 만족한다에 매우 그렇다고 한 비율은?", "15.4"),
        (SURVEY, "교육에 만족한다 매우 그렇다가 가장 높은 연령대는?", "40세 이상~50세 미만"),
        (CASES, "먼저 지역별로 확진자를 합한 다음, 합계가 가장 큰 지역을 쓰시오.", "대구"),
        (table_of("측정소 | NO2\n가람 | 21\n나루 | 35"), "NO2 평균은?", "28"),
        (STATIONS, "호선별 승차 합계", "1호선: 7, 2호선: 7, 경전철: 11"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_reads(table, question, expected):
    assert koreapas.ask(table, question).text == expected


def test_the_rows_of_daily_figures_are_not_counted_for_a_figure_that_it_lacks():
    assert koreapas.ask(CASES, "부산 6월 검사 건수는?").text is None


def test_a_named_row_is_not_counted_for_what_it_holds():
    parks = table_of("주차장명 | 요금\n가람역 | 300\n나루시장 | 200\n다솜공원 | 100")
    assert koreapas.ask(parks, "가람역 주차장 몇 대 댈 수 있어요?").text is None


def test_headers_that_only_end_as_places_do_stay_columns():
    people = Table(["동", "총인구", "남자인구", "여자인구", "고령인구", "봉사활동"], [["가람동", 9, 4, 5, 2, 1]])
    assert (bool(Profile(people, our_words()).view), bool(Profile(CLINICS, our_words()).view)) == (False, True)


def test_a_month_with_no_year_has_no_figure_of_ten_years_before():
    months = table_of("월 | 매출\n1월 | 5\n2월 | 8\n3월 | 9")
    assert koreapas.ask(months, "3월 매출은 10년 전보다 얼마나 늘었어?").text is None
