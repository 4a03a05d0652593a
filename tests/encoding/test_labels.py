import pytest

from koreapas.datasets.example import Example
from koreapas.encoding.labels import Label, find_label
from koreapas.tables.table import Table

TABLE = Table(["팀", "우승", "준우승"], [["서울", "3", "1"], ["부산", "3", "3"], ["대구  시민", "0", ""]])


@pytest.mark.parametrize(
    ("question", "answer", "label"),
    [
        ("우승이 없는 팀은?", "대구 시민", Label("one_cell", (2, 0))),
        ("부산의 우승 횟수는?", "3", Label("several_cells", (1, 1))),
        ("서울의 우승 횟수는?", "3", Label("several_cells", (0, 1))),
        ("서울이 한 번 한 것은?", "준우승", Label("header", None)),
        ("우승이 없는 도시는?", "대구", Label("no_cell", None)),
        ("대구의 준우승은?", "", Label("no_cell", None)),
    ],
)
def test_the_label_comes_from_the_answers_text(question, answer, label):
    assert find_label(Example("1", question, TABLE, answer)) == label
