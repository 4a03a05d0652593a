import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from koreapas import Table
from koreapas.answers.answer import Turn
from koreapas.encoding.batch import collate, split_outputs
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.language.lexicon import read_lexicon
from koreapas.systems.programs.clues import Clues
from koreapas.systems.programs.space import ProgramSpace
from tests.support import encode, layout_of, start

LEXICON = read_lexicon()
TOWNS = Table(
    ["권역", "도시", "인구(천 명)", "거리", "평균기온"],
    [
        ["동부", "가람", "500", "800m", "-2"],
        ["동부", "나루", "120", "3km", "11"],
        ["서부", "다솜", "900", "12km", "13"],
        ["", "합계", "1,520", "", ""],
    ],
)


def space_of(question, table=TOWNS, lexicon=True, previous=None):
    columns = list(range(len(table.header)))
    return ProgramSpace(Clues(question, IndexedTable(table), columns, LEXICON if lexicon else {}, previous))


def results(*arguments, **options):
    space = space_of(*arguments, **options)
    return {space.describe(n): result.text for n in range(len(space.programs)) if (result := space.run(n))}


@pytest.mark.parametrize(
    ("question", "formula", "text"),
    [
        ("인구 합계는?", "SUM(인구(천 명))", "1520"),
        ("인구가 50만 명 이상인 도시는 몇 곳?", "COUNT(rows) where 인구(천 명) ≥ 50만", "2"),
        ("인구가 500을 넘는 도시는 몇 곳?", "COUNT(rows) where 인구(천 명) > 500", "1"),
        ("인구가 1000 이상인 도시는 몇 곳?", "COUNT(rows) where 인구(천 명) ≥ 1000", "0"),
        ("거리가 3km를 넘지 않는 도시는?", "도시 where 거리 ≤ 3km", "가람, 나루"),
        ("평균기온이 영하 1도 이하인 곳은?", "도시 where 평균기온 ≤ 영하 1", "가람"),
        ("동부의 평균기온 평균은?", "AVERAGE(평균기온) where 권역 = 동부", "4.5"),
        ("가람과 다솜의 인구 차이는?", "DIFFERENCE(인구(천 명)) where 도시 = 가람 or 도시 = 다솜", "400"),
        ("권역은 몇 개야?", "COUNT(rows) by distinct 권역", "2"),
    ],
)
def test_the_program_that_a_question_means_is_on_offer(question, formula, text):
    assert results(question)[formula] == text


@pytest.mark.parametrize("question", ["가람의 평균기온은?", "나루 평균 기온이 몇 도야?", "다솜의 인구는 몇 명?"])
def test_a_lookup_cannot_turn_into_an_average(question):
    assert not {"AVERAGE", "SUM"} & {output.operation for output in space_of(question).outputs}


@pytest.mark.parametrize(
    "question", ["가람의 인구가 몇 명이야?", "가람은 출구가 몇 개야?", "동부에서 인구로 잡힌 사람은 몇 명?"]
)
def test_a_figure_is_not_taken_for_a_count_of_the_named_rows(question):
    assert not [formula for formula in results(question) if formula.startswith("COUNT") and " = " in formula]


def test_a_follow_up_can_keep_the_operation_or_the_rows():
    previous = Turn("동부의 인구 합계는?", ((0, 2), (1, 2)), "SUM")
    assert results("거리는?", previous=previous)["SUM(거리) where in the previous answer"] == "3800"


def test_from_one_column_to_another_takes_those_between():
    table = Table(["구분", "2020", "2021", "2022"], [["수력", "1", "20", "300"], ["화력", "4", "5", "6"]])
    found = results("2020년부터 2022년까지 수력 합계는?", table)
    assert found["SUM(2020, 2021, 2022) where 구분 = 수력"] == "321" and "301" not in found.values()


def test_the_words_settle_a_superlatives_direction():
    space = space_of("그중 인구가 가장 많은 곳은?", previous=Turn("동부는?", ((0, 1), (1, 1))))
    assert {pick.kind for pick in space.picks} == {"all", "highest"}


def test_conditions_span_a_table_of_any_length():
    table = Table(["노선", "승차"], [[f"{row % 7}호선", str(row)] for row in range(5000)])
    assert results("3호선 승차 합계는?", table)["SUM(승차) where 노선 = 3호선"] == str(sum(range(3, 5000, 7)))


CELLS = [
    "",
    "-",
    "0",
    "7",
    "1,200",
    "-3.5",
    "2km",
    "30분",
    "1:02",
    "5억 원",
    "$4",
    "2016",
    "2016년 3월",
    "May 3",
    "합계",
    "가람",
]
WORDS = [
    *CELLS,
    "?",
    "평균",
    "몇",
    "이상",
    "미만",
    "만 명",
    "차이",
    "보다",
    "부터",
    "최대",
    "영하",
    "same",
    "after",
    "ﬁ",
    "İ",
    "1990년대",
]


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3), min_size=2, max_size=5),
    st.lists(st.sampled_from(WORDS) | st.text(max_size=3), min_size=1, max_size=7),
    st.booleans(),
)
def test_any_question_on_any_table_gives_programs_that_run(layout, lines, words, has_lexicon):
    layout = layout_of(layout.vocabulary, "programs_alone", lexicon=LEXICON if has_lexicon else {})
    table = Table(lines[0], lines[1:])
    encoded = layout.encode(" ".join(words), IndexedTable(table), previous=Turn("?", ((0, 1),), "SUM"))
    assert np.isfinite(encoded.extras["parts"].values).all()
    for program in range(0, len(encoded.space.programs), 7):
        result = encoded.space.run(program)
        assert result is None or all(row < len(table.rows) and column < 3 for row, column in result.cells)


def test_a_programs_probability_does_not_depend_on_its_neighbours_in_the_batch(backbone):
    blueprint, network = start(backbone, {"kind": "programs_alone"}, snapshot_rows=1)
    examples = [encode(blueprint.layout, "인구 합계는?", TOWNS), encode(blueprint.layout, "부산과 서울의 인구 차이?")]
    batch = collate(examples)
    for together, example in zip(split_outputs(network.predict(batch), batch), examples):
        np.testing.assert_allclose(together["programs"], network.predict(collate([example]))["programs"], atol=1e-4)
        assert np.exp(together["programs"]).sum() == pytest.approx(1, abs=1e-4)
