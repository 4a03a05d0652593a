"""Whatever is asked of whatever table, the parser answers by a query or says why not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import koreapas
from tests.parsing.tables import DAYCARE, LEDGER, PARKING, STAFF

_CELLS = "|-|0|7|1,200|-3.5|2km|30분|1:02|5억 원|$4|2016|2016년 3월|2024-06-12|May 3|합계|소계|가람|Y|N|12%|무료"
_WORDS = """? 평균 몇 이상 미만 차이 보다 부터 까지 최대 가장 많은 상위 3개 별 비중 증가율 전년 대비 아닌 빼고 그중
    작년 상반기 6/12 시초가 18년 6월 1990년대 오후 3시 3~5만 원 % 둘째 반올림 순위 그 두 same after most ﬁ İ
    서울 토너 매출액 age"""
CELLS, WORDS = _CELLS.split("|"), _WORDS.split()
QUESTIONS = st.lists(st.sampled_from([*WORDS, *CELLS]) | st.text(max_size=3), min_size=1, max_size=8).flatmap(
    lambda words: st.sampled_from([" ".join(words), "".join(words)])
)
GRIDS = st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3), min_size=2, max_size=6)
TABLES = st.sampled_from([DAYCARE, LEDGER, PARKING, STAFF]) | GRIDS.map(lambda grid: koreapas.Table(grid[0], grid[1:]))


@settings(max_examples=200)
@given(
    TABLES, st.lists(QUESTIONS.filter(lambda text: any(map(str.isalnum, text))), min_size=1, max_size=2), st.booleans()
)
def test_an_answer_is_what_its_query_gives_and_a_refusal_has_a_reason(table, questions, decline):
    talk = koreapas.load().conversation(table, decline=decline)
    for answer in map(talk.ask, questions):
        assert 0 <= answer.confidence <= 1 and answer.explanation
        if answer.text is None:
            assert answer.reason and not answer.items
        else:
            assert koreapas.run(table, koreapas.Query.from_json(answer.query.to_json())).items == answer.items


def test_a_question_of_marks_alone_is_declined():
    assert koreapas.ask(LEDGER, "?!").reason


def test_the_longest_question_is_read():
    assert koreapas.ask(LEDGER, ("가온상사 토너 2024년 1월 평균 3개 이상 " * 30)[:500]).explanation


@pytest.mark.parametrize("count", [12, 16, 17, 22, 40])
def test_a_list_of_names_is_added_whole_or_declined(count):
    names = [family + first + last for family in "김이" for first in "민서지현예" for last in "준윤우아호진"]
    table = koreapas.Table(["담당자", "매출액"], [[name, 1000 + at * at] for at, name in enumerate(names * 2)])
    model, question = koreapas.load(), f"{', '.join(names[:count])}의 매출액 합계는?"
    answer = model.ask(table, question)
    if count <= 16:
        assert answer.text == str(sum(int(amount) for name, amount in table.rows if name in names[:count]))
    else:
        assert (answer.text, answer.reason) == (None, "too_long")
        assert "ask it in parts" in model.ask(table, question, decline=False).warnings[0]
