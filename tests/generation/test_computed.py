import re
import statistics

import pytest
from koreapas.generation.questions.computed_examples import generate_computed

from koreapas import Table
from koreapas.datasets.korwikitq import read_korwikitq, write_korwikitq
from koreapas.generation.questions.embedded import embedded_tables
from koreapas.generation.questions.parts import cell_parts, part_examples
from koreapas.generation.questions.wording import Wording

SHOPS = Table(
    ["권역", "가게", "매출"],
    [["동부", "가람", "12"], ["동부", "나루", "30"], ["서부", "다솜", "45"], ["서부", "라온", "7"], ["", "합계", "94"]],
)


@pytest.fixture(scope="module")
def made():
    return generate_computed(SHOPS, 400, Wording.load(0), "q", unanswerable=0)


def test_each_answer_follows_from_its_cells_and_no_total_is_among_them(made):
    by_name = {"SUM": sum, "AVERAGE": statistics.mean, "MAX": max, "MIN": min, "DIFFERENCE": lambda v: max(v) - min(v)}
    for example in made:
        cells = [SHOPS.rows[row][column] for row, column in example.cells]
        assert all(row < 4 for row, _ in example.cells)
        if example.operation in by_name:
            assert float(example.answer) == pytest.approx(by_name[example.operation]([*map(int, cells)]), abs=1e-4)
        elif example.operation == "COUNT":
            assert example.answer == str(len(cells))
    assert {example.operation for example in made} >= {*by_name, "COUNT", "NONE"}
    assert sum(bool(example.previous) for example in made) > 40


def test_a_bound_in_the_question_chooses_just_its_rows(made):
    bounded = [
        (example, found)
        for example in made
        if (found := re.fullmatch(r"매출이 (\d+)\D? (이상|미만)인 [^\d]*", example.question)) and not example.previous
    ]
    for example, found in bounded:
        expected = {row for row in range(4) if (int(SHOPS.rows[row][2]) >= int(found[1])) == (found[2] == "이상")}
        assert {row for row, _ in example.cells} == expected, example.question
    assert bounded


def test_the_export_is_seeded_and_reads_back_whole(tmp_path):
    def generate():
        wording, tables = Wording.load(3), embedded_tables()
        computed = [one for n, table in enumerate(tables) for one in generate_computed(table, 3, wording, f"t{n}")]
        return computed + part_examples(tables, 20, wording, "p")

    write_korwikitq(tmp_path / "out.json", generate())
    assert read_korwikitq(tmp_path / "out.json") == generate()


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("1951년 3월 ~ 1953년 8월", {"start": "1951년 3월", "finish": "1953년 8월"}),
        ("공석진 (孔錫鎭)", {"outside": "공석진", "inside": "孔錫鎭"}),
        ("중앙동, 명륜동, 교동", {"first": "중앙동", "second": "명륜동", "last": "교동"}),
        ("1,234,567", {}),
    ],
)
def test_a_cell_is_taken_apart(text, parts):
    assert {name: text[start:end] for name, (start, end) in cell_parts(text).items()} == parts
