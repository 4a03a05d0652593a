import random

import pytest

from koreapas.synthesis.embedded import embedded_tables
from koreapas.synthesis.particles import with_particle
from koreapas.synthesis.questions import generate_questions
from koreapas.tables.table import Table


@pytest.mark.parametrize(
    ("word", "particle", "expected"),
    [("서울", "은", "서울은"), ("대구", "이", "대구가"), ("서울", "으로", "서울로"), ("부산", "으로", "부산으로"),
     ("2020", "을", "2020을"), ("2024", "을", "2024를"), ("면적(㎢)", "은", "면적(㎢)은")],
)  # fmt: skip
def test_the_particle_suits_the_word(word, particle, expected):
    assert with_particle(word, particle) == expected


def test_generated_answers_are_true_and_a_repeated_key_is_never_used():
    table = Table(["과일", "산지", "가격"], [["사과", "청송", "30"], ["배", "나주", "50"], ["감", "청송", "50"]], "표")
    examples = generate_questions(table, 100, random.Random(0), "t")
    extremes = [example for example in examples if "가장" in example.question or "제일" in example.question]
    assert {example.answer for example in extremes} == {"사과", "청송"}  # the highest price is a tie
    for example in examples:
        row, column = example.cell
        assert example.table.rows[row][column] == example.answer
        assert "청송" not in example.question
        assert example in extremes or any(cell in example.question for cell in example.table.rows[row])


def test_every_embedded_table_is_whole_and_yields_questions():
    tables = embedded_tables()
    assert len(tables) >= 36
    for table in tables:
        assert all(table.header), table.title
        assert len(generate_questions(table, 20, random.Random(0), "t")) == 20, table.title
