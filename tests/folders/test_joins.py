import pytest

import koreapas
from koreapas import Query, Table
from koreapas.tables.combining.matching import partners_of
from tests.folders.files import write
from tests.query.building import op, select

DISTRICTS = {
    "인구.csv": "자치구 인구 세대; 가람구 5000 2100; 나루구 8000 2900; 다솜구 2000 1300; 라온구 4000 1500",
    "CCTV.csv": "기관명 CCTV수; 나루구 40; 가람구 35; 다솜구 30; 라온구 12",
}
ORDERS = {
    "주문.csv": "발주처 제품명 수량; 한결상사 책상 4; 한결상사 의자 2; 누리유통 책상 1; 누리유통 책장 3",
    "제품.csv": "제품명 분류 단가; 책상 사무용 300; 의자 사무용 50; 책장 가정용 120",
}


@pytest.mark.parametrize(
    ("many", "one", "expected"),
    [
        (["서울", "강원도", "전라북도"], ["전북특별자치도", "강원특별자치도", "서울특별시"], [2, 1, 0]),
        (["서울 중구", "부산 중구"], ["부산광역시 중구", "서울특별시 중구"], [1, 0]),
        (["부산 중구", "서울 중구", "서울 종로구"], ["종로구", "중구"], [-1, 1, 0]),
        (["중구", "해운대구"], ["서울 중구", "부산 중구", "부산 해운대구"], [1, 2]),
        (["중구"], ["서울 중구", "부산 중구"], [-1]),
        (["서울특별시 강남구 역삼로 1", "강동"], ["강동구", "강남구"], [1, 0]),
        (["경기 광주시"], ["광주광역시", "수원시"], [-1]),
        (["007", "(주)한결", "화성가든", "김민수(영업)"], ["한결", "7", "화진가든", "김민수(총무)"], [1, 0, -1, -1]),
    ],
)
def test_names_match_under_other_spellings_and_never_by_likeness(many, one, expected):
    assert partners_of(many, one) == expected


def test_keys_are_found_by_their_values_with_the_province_that_tells_districts_apart():
    people = Table(
        ["연번", "시도", "시군구", "인구"],
        [[1, "서울특별시", "중구", 120], [2, "부산광역시", "중구", 40], [3, "부산광역시", "서구", 105]],
    )
    grants = Table(["연번", "지자체", "지원금"], [[1, "부산 중구", 7], [2, "서울 중구", 9]])
    answer = koreapas.run(
        [people, grants], Query.from_dict({"table": 0, "steps": [op("join", table=1), select("인구", "지원금")]})
    )
    assert answer.result.rows() == [(120, 9), (40, 7), (105, None)]
    assert "1 of 3 rows found no partner (부산광역시 서구)" in answer.warnings


@pytest.mark.parametrize(
    ("files", "question", "expected"),
    [
        (DISTRICTS, "세대가 가장 많은 구의 CCTV 수는?", ["40"]),
        (DISTRICTS, "인구 대비 CCTV 수가 가장 많은 구는?", ["다솜구"]),
        (DISTRICTS, "가람구는 인구 1000명당 CCTV 수가 얼마야?", ["7"]),
        (ORDERS, "한결상사 주문 금액 합계는?", [str(4 * 300 + 2 * 50)]),
        (ORDERS, "분류별 주문 수량 합계", ["사무용: 7", "가정용: 3"]),
    ],
)
def test_a_question_joins_the_tables_that_have_its_words(tmp_path, files, question, expected):
    answer = koreapas.ask(write(tmp_path, files), question)
    assert answer.items == expected
    assert koreapas.run(tmp_path, Query.from_json(answer.query.to_json())).items == expected


def test_a_figure_that_a_join_repeats_is_not_added_up(tmp_path):
    schools = "학교명 자치구 설립; 솔초 가람구 공립; 숲초 가람구 공립; 샘초 나루구 공립; 별초 다솜구 사립"
    write(tmp_path, {"인구.csv": DISTRICTS["인구.csv"], "학교.csv": schools})
    assert koreapas.ask(tmp_path, "공립 학교가 있는 구의 인구 합계는?").text in (None, str(5000 + 8000))


def test_a_follow_up_moves_to_another_table(tmp_path):
    talk = koreapas.load().conversation(koreapas.read_tables(write(tmp_path, DISTRICTS)))
    assert [talk.ask(one).text for one in ("다솜구 인구는?", "CCTV 수는?", "라온구는?")] == ["2000", "30", "12"]
