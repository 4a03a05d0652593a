"""What the shipped model reads and declines. Each expected value can be checked by eye in tables.py."""

import json

import pytest

import koreapas
from koreapas.loading.default import DEFAULT_MODEL
from tests.parsing.tables import DAYCARE, LEDGER, PARKING, STAFF
from tests.support import ROOT, cli, run

LIBRARIES = ROOT / "examples/libraries.csv"


@pytest.mark.parametrize(
    ("table", "question", "expected"),
    [
        (PARKING, "호수공원 전번", ["041-555-0105"]),
        (PARKING, "무료가 아닌 주차장은 몇 개소?", ["3"]),
        (PARKING, "불당동에 있는 주차장은 몇 곳이야?", ["2"]),
        (PARKING, "야간 개방하는 주차장은 몇 곳?", ["3"]),
        (PARKING, "제일 오래된 주차장은?", ["제2공영주차장"]),
        (PARKING, "주차면수가 많은 순으로 2곳만", ["터미널 환승", "제1공영주차장"]),
        (PARKING, "2018년보다 이전에 개장한 곳은 몇 곳?", ["3"]),
        (PARKING, "호수공원은 무료인가요?", ["예"]),
        (DAYCARE, "경기도 2020년 어린이집 수", ["960"]),
        (DAYCARE, "충남 21년", ["170"]),
        (DAYCARE, "2022년 우리나라 어린이집은 몇 개소인가요?", ["1,600"]),
        (DAYCARE, "2022년 기준 어린이집이 가장 많은 시도는?", ["경기도"]),
        (DAYCARE, "2022년 수도권 합계", [str(450 + 170 + 820)]),
        (DAYCARE, "서울은 2019년 대비 2022년에 몇 퍼센트 변했나요?", ["-25"]),
        (DAYCARE, "2019년 전국에서 서울이 차지하는 비중은?", ["30"]),
        (DAYCARE, "인천이 가장 많았던 해는?", ["2019"]),
        (LEDGER, "매출액 합계는?", ["1840000"]),
        (LEDGER, "상반기 가온상사 매출 얼마야", [str(250_000 + 360_000)]),
        (LEDGER, "6/12 거래처", ["누리유통"]),
        (LEDGER, "담당자별 매출액 합계를 구하시오.", ["김도윤: 610000", "박서연: 240000", "이하준: 990000"]),
        (LEDGER, "안녕하세요. 토너는 모두 몇 개 팔렸나요? 감사합니다.", ["7"]),
        (LEDGER, "매출이 제일 큰 거래처는?", ["다솜물산"]),
        (STAFF, "남성 직원의 평균 나이는?", ["42"]),
        (STAFF, "who has the highest salary?", ["Choi"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_question_is_answered_by_a_query_that_runs_without_the_model(table, question, expected):
    answer = koreapas.ask(table, question)
    assert [item.replace(",", "") for item in answer.items] == [item.replace(",", "") for item in expected]
    assert koreapas.run(table, koreapas.Query.from_json(answer.query.to_json())).items == answer.items
    assert answer.explanation and not answer.unread


@pytest.mark.parametrize(
    ("table", "question", "word"),
    [
        (PARKING, "제9공영주차장의 주차면수는?", "9"),
        (PARKING, "화성가든 앞 전화번호는?", "화성"),
        (PARKING, "전기차 충전기가 있는 주차장은 몇 곳?", "충전기"),
        (DAYCARE, "2020년 서울의 인구는?", "인구"),
        (DAYCARE, "2020년 서울의 유치원 수는?", "유치원"),
        (DAYCARE, "2015년 경기도 어린이집 수는?", "2015"),
        (DAYCARE, "2021년 제주 어린이집 수는?", "제주"),
        (LEDGER, "가온상사의 영업이익 합계는?", "영업이익"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_the_table_lacks_is_declined_by_name(table, question, word):
    answer = koreapas.ask(table, question)
    assert (answer.text, answer.items, answer.query) == (None, [], None)
    assert word in " ".join(answer.unread) and word in answer.explanation and answer.reason in ("entity", "attribute")


STATIONS = koreapas.Table(["역명", "승차"], [["대전역", "120"], ["시청역", "340"], ["강남역", "560"], ["가평역", "78"]])
SEATS = koreapas.Table(["도서관", "좌석 수"], [["별빛도서관", "260"], ["강변도서관", "410"], ["숲속작은도서관", "48"]])


@pytest.mark.parametrize(
    ("table", "absent", "present"),
    [
        (STATIONS, "서대전역", "대전역"),
        (STATIONS, "구시청역", "시청역"),
        (SEATS, "달빛도서관", "별빛도서관"),
        (SEATS, "해변도서관", "강변도서관"),
        (SEATS, "숲속큰도서관", "숲속작은도서관"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_name_is_not_taken_for_one_that_differs_by_a_syllable_with_a_meaning_of_its_own(table, absent, present):
    refusal, answer = (koreapas.ask(table, f"{name}의 {table.header[1]} 알려줘") for name in (absent, present))
    assert (refusal.text, refusal.reason, refusal.unread) == (None, "entity", [absent])
    assert answer.text == dict(table.rows)[present]


def test_a_conversation_edits_the_query_before_or_starts_afresh():
    talk = koreapas.load().conversation(DAYCARE)
    turns = {
        "2021년 서울 어린이집 수는?": "500",
        "경기는?": "900",
        "그 전 해는?": "960",
        "2022년에 어린이집이 가장 적은 시도는?": "충청남도",
    }
    assert {question: talk.ask(question).text for question in turns} == turns


def test_a_follow_up_can_narrow_the_rows():
    talk = koreapas.load().conversation(PARKING)
    assert talk.ask("무료인 주차장은?").items == ["제2공영주차장", "호수공원"]
    assert talk.ask("그중 주차면수가 제일 많은 건?").text == "호수공원"


def test_last_year_is_counted_from_the_files_date_and_that_is_said():
    dated = koreapas.Table(DAYCARE.header, DAYCARE.rows, "시도별 어린이집 현황 (기준일: 2022. 12. 31.)")
    answer = koreapas.ask(dated, "작년 서울 어린이집 수는?")
    assert answer.text == "500" and "2021" in " ".join(answer.warnings)


def test_the_table_that_has_the_questions_words_is_chosen():
    answer = koreapas.ask([PARKING, DAYCARE, LEDGER], "누리유통 매출액 합계")
    assert (answer.text, {cell.table for cell in answer.cells}) == ("240000", {2})


def test_the_command_needs_no_model():
    (answer,) = json.loads(cli("ask", LIBRARIES, "휴관일이 월요일인 도서관은 몇 곳?", "--json"))
    assert answer["items"] == ["2"] and answer["query"]


def test_it_answers_without_torch():
    program = "import sys, koreapas; print(koreapas.ask(*sys.argv[1:]).text, {'torch', 'lightning'} & {*sys.modules})"
    assert run("python", "-c", program, LIBRARIES, "별빛도서관의 좌석 수는?").stdout.split() == ["260", "set()"]


def test_it_is_small_and_in_the_current_format():
    assert sum(path.stat().st_size for path in DEFAULT_MODEL.iterdir()) < 25e6
    assert json.loads((DEFAULT_MODEL / "config.json").read_text(encoding="utf-8"))["koreapas_format"] == 3
