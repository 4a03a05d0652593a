"""The shipped parser checks a model that chooses one cell."""

import pytest

import koreapas

FRUIT = koreapas.Table(
    ["과일", "가격", "산지"], [["사과", "12", "나주"], ["감", "35", "청송"], ["배", "47", "부산"]], "과일 표"
)


@pytest.fixture(scope="module")
def model(fruit_run):
    return koreapas.load(fruit_run)


def test_its_own_answer_stands_where_the_parser_agrees(model):
    checked, unchecked = (model.ask(FRUIT, "감 가격은 얼마?", decline=decline) for decline in (True, False))
    assert (checked.text, checked.confidence, checked.query) == ("35", unchecked.confidence, None)


def test_a_computation_is_declined_with_the_remedy_and_never_answered_for_it(model):
    answer = model.ask(FRUIT, "배 가격은 사과 가격의 몇 배?", min_confidence=0)
    assert (answer.text, answer.items, answer.reason) == (None, [], "beyond") and "--model" in answer.explanation


def test_what_the_table_lacks_is_named(model):
    answer = model.ask(FRUIT, "바나나 가격은 얼마?", min_confidence=0)
    assert (answer.text, answer.unread) == (None, ["바나나"])


def test_decline_false_is_not_checked(model):
    answer = model.ask(FRUIT, "바나나 가격은 얼마?", decline=False)
    assert answer.text in {cell for row in FRUIT.rows for cell in row}
