import pytest

from koreapas.language.amounts import amounts_in, formats_in
from koreapas.language.sentence import Sentence


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("3억 5천만 원 넘는 곳", [(350_000_000, "원")]),
        ("3~5만 원 사이", [(30_000, "원"), (50_000, "원")]),
        ("영하 3도 아래", [(-3, "도")]),
        ("세 번째로 큰", [(3, "번째")]),
        ("타율 3할", [(0.3, "")]),
        ("1,200명과 12.5프로", [(1200, "명"), (12.5, "%")]),
    ],
)
def test_an_amount_has_its_size_and_unit(question, expected):
    assert [(one.size, one.unit) for one in amounts_in(Sentence.of(question))] == expected


@pytest.mark.parametrize(
    ("question", "op", "digits"),
    [
        ("소수 둘째 자리까지 반올림", "round", 2),
        ("소수점 둘째 자리에서 반올림", "round", 1),
        ("소수점은 버리고", "round_down", 0),
        ("천 원 단위 올림", "round_up", -3),
    ],
)
def test_rounding_is_read_as_a_textbook_means_it(question, op, digits):
    assert {(one.op, one.digits) for one in formats_in(Sentence.of(question))} == {(op, digits)}
