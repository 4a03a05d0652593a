"""Tables as untidy as real ones. Each expected value is worked out beside its question."""

from dataclasses import replace

import pytest

import koreapas
from koreapas import Table
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.language.lexicon import read_lexicon
from koreapas.language.sounds import sounds_of
from koreapas.language.words import words_with
from tests.query.building import table_of

SIGHTS = table_of(
    """
    관광지명 | 소재지 | 주차가능수 | 소개
    솔바람해변 | 가람시 동부로 1 | 120 | 나루시에서 가까운 곳 가운데 사람이 가장 많은 해변이며 주차도 쉽다.
    달빛정원 | 나루시 중앙로 7 | 80 | 밤이면 많은 조명이 켜지는 정원으로 가족과 함께 걷기에 좋은 길이 이어져 있다.
    은하수목원 | 나루시 북부로 3 | 300 | 여러 나무를 한자리에서 볼 수 있으며 봄과 가을에는 숲 해설을 들을 수 있다.
    구름폭포 | 가람시 산길 9 | 450 | 전국에서 손꼽히는 높이의 폭포이며 비가 온 뒤에 물줄기가 가장 힘차게 쏟아진다.
    """
)
AGES = table_of(
    """
    동 | 인구수 | 0 - 19세 | 20 - 39세 | 40 - 64세 | 65 - 79세 | 80세 이상
    가람동 | 1000 | 150 | 250 | 350 | 180 | 70
    나루동 | 700 | 90 | 210 | 300 | 60 | 40
    """
)
TARGETS = table_of(
    "지점 | 목표 | 매출 | 방문객\n가람점 | 200 | 150 | 30\n나루점 | 400 | 500 | 20\n다솜점 | 100 | 110 | 55"
)
MARKS = table_of("Name | Cloud | DeepLearning\n한결 | 57 | 86\n누리 | 91 | 64")
FLOWS = table_of("날짜 | 순매매량(기) | 순매매량(외)\n2024-03-04 | 120 | -45\n2024-03-05 | -30 | 77")
BUDGET = table_of("사업 | 2023년 예산(A) | 2024년 예산(B)\n도로 정비 | 1,200 | 1,450\n공원 조성 | 800 | 730")
GRANTS = table_of("학교 | 장학금\n가람대 | 900\n나루대 | 300\n다솜대 | 500")
STOCK = table_of("품목 | 가격 | 재고\n책상 | 300 | 4\n의자 | 50 | 20\n책장 | 120 | 10\n연필 | 1 | 900")


@pytest.mark.parametrize(
    ("table", "question", "expected"),
    [
        (SIGHTS, "나루시 관광지 가운데 주차가능수가 가장 많은 곳은 어디인가요?", "은하수목원"),
        (AGES, "가람동 65세 이상 인구는?", str(180 + 70)),
        (AGES, "가람동에서 65세 이상이 차지하는 비율은?", "25"),
        (TARGETS, "가람점 달성률은?", "75"),
        (TARGETS, "객단가가 제일 높은 지점은?", "나루점"),
        (MARKS, "한결의 클라우드 점수는?", "57"),
        (MARKS, "누리 딥러닝 점수", "64"),
        (FLOWS, "3월 5일 외국인 순매매량은?", "77"),
        (BUDGET, "도로 정비 예산은 2023년 대비 2024년에 얼마나 늘었어?", "250"),
        (GRANTS, "장학금을 가장 많이 준 학교는?", "가람대"),
        (GRANTS, "내일 회의에서 보고해야 해서요. 나루대 장학금이 얼마인가요?", "300"),
        (STOCK, "가격이 높은 상위 2개 품목의 재고 평균을 구하시오.", "7"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_reads(table, question, expected):
    assert koreapas.ask(table, question).text == expected


@pytest.mark.parametrize(
    ("table", "question"),
    [
        (Table(["품목", "수량"], [["풀", 3], ["자", 5], ["풀", 2]]), "품목별 총액은?"),
        (GRANTS, "학생 수 대비 장학금이 가장 많은 학교는?"),
        (Table(["공원", "면적"], [["솔공원", 310], ["숲공원", 95]]), "솔공원은 몇 명이야?"),
    ],
)
def test_a_figure_of_another_kind_is_not_given_in_its_place(table, question):
    assert koreapas.ask(table, question).text is None


@pytest.mark.parametrize(("english", "korean"), [("printer", "프린터"), ("marketing", "마케팅")])
def test_a_loanword_has_its_english_consonants(english, korean):
    assert sounds_of(english) == sounds_of(korean) != sounds_of("프로젝트")


def test_a_users_own_names_groups_and_formulas_are_read(tmp_path):
    words = '[same]\n"가람점" = ["본점"]\n[groups]\n"남부권" = ["나루점", "다솜점"]\n'
    words += '[formulas]\n"도달도" = ["share", "매출", "목표"]'
    (tmp_path / "words.toml").write_text(words, encoding="utf-8")
    parser = replace(koreapas.load().answerer, words=words_with(read_lexicon(tmp_path / "words.toml")))
    tables = {0: IndexedTable(TARGETS)}
    answers = [parser.answer(one, tables, None, None).answer.text for one in ("본점 도달도는?", "남부권 매출 합계")]
    assert answers == ["75", str(500 + 110)]
