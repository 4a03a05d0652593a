"""Wordings that are easily misread. Each gets its answer or, where that is allowed, none."""

import pytest

import koreapas
from koreapas import Table
from tests.query.building import table_of

HOURS = table_of(
    """
    역명 | 06 ~ 07 | 07 ~ 08 | 08 ~ 09 | 09 ~ 10 | 19 ~ 20
    가람 | 11 | 25 | 47 | 19 | 33
    나루 | 13 | 61 | 29 | 17 | 41
    """
)
MOMENTS = table_of("역명 | 8시00분 | 8시30분 | 9시00분\n가람 | 51.5 | 63.2 | 40.1\n나루 | 33.3 | 45.7 | 28.9")
STOCKS = table_of("종목명 | 현재가 | 등락률\n가람전자 | 5100 | 4.2\n나루화학 | 900 | -8.1\n다솜식품 | 7300 | -1.5")
LEDGER = table_of(
    """
    날짜 | 적요 | 상태 | 금액 | 잔액
    2024-01-03 | 문구 | 승인 | 100 | 900
    2024-01-20 | 간식 | 승인취소 | 50 | 850
    2024-02-02 | 택배 | 승인 | 30 | 820
    2024-02-25 | 도서 | 승인 | 70 | 750
    """
)
SALES = table_of(
    """
    판매일 | 상품명 | 수량 | 단가
    2024-02-01 | 녹차 | 7 | 3000
    2024-02-03 | 홍차 | 2 | 3500
    2024-02-09 | 녹차 | 5 | 3000
    """
)
PEOPLE = table_of(
    "동 | 총인구 | 남자 | 여자\n가람동 | 200 | 90 | 110\n나루동 | 500 | 260 | 240\n다솜동 | 300 | 140 | 160"
)
PARKS = table_of("주차장명 | 요금구분 | 면수\n가람 | 유료 | 30\n나루 | 무료 | 12\n다솜 | 유료 | 45")
STORMS = table_of("태풍명 | 사망\n셀마 | 345\n루사 | 246\n매미 | 131")
SURVEY = table_of("구분 | 매우 불만족 | 매우 만족\n20대 | 3.1 | 9.4\n30대 | 2.7 | 7.8")
SPENDING = table_of("내용 | 분류 | 지출\n점심 | 식비 | 12\n버스 | 교통 | 5\n저녁 | 식비 | 18\n합계 | 합계 | 35")
TRADE = table_of("mineral | export_weight_tons | export_value_usd\n황 | 900 | 20\n구리 | 50 | 700\n은 | 3 | 60")
FACILITIES = table_of("시군구 | 인구십만명당_시설수 | 시설수\n가람시 | 8.8 | 40\n나루시 | 5.1 | 12")
CRIMES = table_of(
    """
    구분 | 죄종 | 발생검거 | 건수
    가람 | 강도 | 발생 | 9
    가람 | 강도 | 검거 | 7
    가람 | 절도 | 발생 | 50
    가람 | 절도 | 검거 | 31
    나루 | 강도 | 발생 | 4
    나루 | 강도 | 검거 | 3
    """
)
DAEJEON = Table(["구", "세대수"], [["동구", "1"], ["중구", "2"], ["서구", "3"], ["유성구", "4"], ["대덕구", "5"]])


@pytest.mark.parametrize(
    ("table", "question", "expected"),
    [
        (HOURS, "가람역 7시부터 9시까지 합계", "72"),
        (HOURS, "나루 저녁 7시대는?", "41"),
        (MOMENTS, "나루 아침 8시 반은?", "45.7"),
        (STOCKS, "하락률이 가장 큰 종목은?", "나루화학"),
        (PARKS, "나루 주차장은 유료예요, 무료예요?", "무료"),
        (PEOPLE, "3개 동의 총인구 합계는?", "1000"),
        (LEDGER, "이천이십사 년 이월 금액 합계", "100"),
        (SURVEY, "30대 매우 만족", "7.8"),
        (table_of("산업 | 2021 | 2022 | 2023\n건설업 | 5 | 6 | 8\n제조업 | 9 | 7 | 4"), "2022 건설업은?", "6"),
        (TRADE, "수출액이 가장 큰 광물은?", "구리"),
        (FACILITIES, "가람시 10만명당 시설 수", "8.8"),
        (STORMS, "셀마 때에 비해 루사 때 사망자 증감은?", "-99"),
        (DAEJEON, "대전 전체 세대수 합계는?", "15"),
    ],
)
def test_it_is_answered(table, question, expected):
    assert koreapas.ask(table, question).text == expected


@pytest.mark.parametrize(
    ("table", "question", "expected"),
    [
        (LEDGER, "1월 말 대비 2월 말 잔액이 얼마나 변했어?", "-100"),
        (LEDGER, "금액 합계 알려줘. 취소 건은 빼고", "200"),
        (SALES, "2월에 녹차 몇 잔 팔았어?", "12"),
        (SALES, "단가대로 전부 팔리면 금액은 모두 얼마야?", "43000"),
        (PEOPLE, "가람동 전체 인구 중 여자 비율은 몇 %야?", "55"),
        (PEOPLE, "나루동은 남자랑 여자 중 어느 쪽이 더 많아?", "남자"),
        (PARKS, "무료까지 다 포함해서 면수 합계는?", "87"),
        (CRIMES, "발생한 강도 사건을 합하면 몇 건이야?", "13"),
        (SPENDING, "분류별 지출 합계 정리해줘", "식비: 30, 교통: 5"),
        (table_of("구 | 의사 | 약사\n가람구 | 82 | 30\n나루구 | 45 | 21"), "가람구 수의사 몇명?", None),
        (DAEJEON, "서울 전체 세대수 합계는?", None),
    ],
)
def test_it_is_not_answered_wrongly(table, question, expected):
    assert koreapas.ask(table, question).text in (expected, None)


def test_a_follow_up_keeps_its_hour():
    talk = koreapas.load().conversation(MOMENTS)
    assert [talk.ask(one).text for one in ("가람 9시는?", "나루는?")] == ["40.1", "28.9"]


def test_a_follow_up_does_not_lean_on_a_turn_that_was_declined():
    talk = koreapas.load().conversation(CRIMES)
    assert talk.ask("가람 강도 발생 건수는?").text == "9"
    assert talk.ask("라온은?").text is None
    assert talk.ask("검거는?").text is None
