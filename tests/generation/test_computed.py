import re
import statistics

import pytest

from koreapas import Table
from koreapas.datasets.korwikitq import read_korwikitq, write_korwikitq
from koreapas.generation.questions.computed import generate_computed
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
    by_name = {"SUM": sum, "AVERAGE": statistics.mean, "MAX": max, "MIN": min, "COUNT": len}
    computed = [example for example in made if example.operation in by_name and "합계" not in example.question]
    for example in computed:
        cells = [SHOPS.rows[row][column] for row, column in example.cells]
        figures = cells if example.operation == "COUNT" else [*map(int, cells)]
        assert float(example.answer) == pytest.approx(by_name[example.operation](figures), abs=1e-4)
        assert all(row < 4 for row, _ in example.cells)
    assert {example.operation for example in computed} == {*by_name}
    assert sum(bool(example.previous) for example in made) > 20


def test_a_bound_in_the_question_chooses_just_its_rows(made):
    bounded = [
        (example, found)
        for example in made
        if (found := re.fullmatch(r"매출이? (\d+)\D? (이상|미만)인 [^\d]*", example.question))
        and example.operation in ("SUM", "COUNT", "AVERAGE")
        and example.query.steps[0].where.op in (">=", "<")
        and not example.previous
    ]
    for example, found in bounded:
        expected = {row for row in range(4) if (int(SHOPS.rows[row][2]) >= int(found[1])) == (found[2] == "이상")}
        assert {row for row, _ in example.cells} == expected, example.question
    assert bounded


def test_a_spoilt_question_names_what_its_table_lacks():
    made = [
        one
        for number, table in enumerate(embedded_tables()[:10])
        for one in generate_computed(table, 20, Wording.load(0), f"t{number}", unanswerable=1)
        if one.missing
    ]
    assert len(made) > 50 and {one.missing for one in made} == {"entity", "attribute"}
    for one in made:
        texts = {*one.table.header, *(cell for row in one.table.rows for cell in row)}
        assert not one.answer and not one.query
        assert all(word in one.question and word not in texts for word in one.unread), one.question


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
