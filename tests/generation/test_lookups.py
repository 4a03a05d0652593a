import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from koreapas import KoreapasError, Table
from koreapas.datasets.korwikitq import read_korwikitq
from koreapas.generation.questions.embedded import embedded_tables
from koreapas.generation.questions.lookups import generate_questions
from koreapas.generation.questions.wording import Wording
from koreapas.particles import with_particle
from tests.support import ROOT, assert_one_line_error, run_here

ROWS = [
    ["1", "사과", "청송", "310"],
    ["2", "포도", "나주", "520"],
    ["3", "수박", "청송", "140"],
    ["4", "참외", "나주", "470"],
]
FRUIT = Table(["번호", "과일", "산지", "판매량"], [*ROWS, ["", "합계", "", "1440"]])


@pytest.mark.parametrize(
    ("word", "particle", "expected"),
    [
        ("서울", "은", "서울은"),
        ("대구", "이", "대구가"),
        ("서울", "으로", "서울로"),
        ("부산", "으로", "부산으로"),
        ("2020", "을", "2020을"),
        ("2024", "을", "2024를"),
        ("면적(㎢)", "은", "면적(㎢)은"),
    ],
)
def test_the_particle_suits_the_word(word, particle, expected):
    assert with_particle(word, particle) == expected


def rows_meant(question, rows):
    """Reads a question about FRUIT without the generator's help."""
    named = [
        row
        for row in rows
        if all(said in row for said in re.findall(r"사과|포도|수박|참외|합계|청송|나주|\d+", question))
    ]
    if re.search("다음|뒤를|바로 전|직전|앞의", question):
        return [rows[rows.index(named[0]) + (1 if re.search("다음|뒤를", question) else -1)]]
    ordinary = [row for row in named if row[1] != "합계"]
    if re.search(r"\b(많은|높은|큰|적은|낮은|작은)", question):
        ranked = sorted(ordinary, key=lambda row: int(row[3]), reverse=bool(re.search("많은|높은|큰", question)))
        return [ranked[1 if "두 번째로" in question else 2 if "세 번째로" in question else 0]]
    return ordinary[:1] if re.search("첫 번째|최초", question) else ordinary[-1:] if "마지막" in question else named


@given(st.integers(0, 10_000))
def test_each_question_has_one_true_answer(seed):
    for example in generate_questions(FRUIT, 30, Wording.load(seed), "t", unanswerable=0):
        row, column = example.cell
        assert rows_meant(example.question, FRUIT.rows) == [FRUIT.rows[row]], example.question
        assert FRUIT.rows[row][column] == example.answer


def test_all_the_kinds_and_both_levels_of_speech_occur():
    text = " ".join(example.question for example in generate_questions(FRUIT, 1000, Wording.load(0), "t"))
    for mark in ("가장", "두 번째로", "다음", "직전", "마지막", "이고", "입니까", "뭐야", "어디", "알려줘"):
        assert mark in text


def test_an_unanswerable_question_lacks_its_row_or_its_column():
    examples = [one for one in generate_questions(FRUIT, 200, Wording.load(0), "t", unanswerable=1) if one.missing]
    assert {example.missing for example in examples} == {"entity", "attribute"}
    for example in examples:
        assert (example.answer, example.cell) == ("", None)
        if example.missing == "attribute":
            (removed,) = set(FRUIT.header) - set(example.table.header)
            assert removed in example.question
        elif example.table != FRUIT:
            assert rows_meant(example.question, example.table.rows) == []


def test_every_embedded_table_is_whole_and_yields_questions():
    for table in embedded_tables():
        assert all(table.header), table.title
        assert len(generate_questions(table, 12, Wording.load(0), "t")) == 12, table.title


def test_users_extend_templates_and_synonyms(tmp_path):
    more = tmp_path / "more.toml"
    more.write_text(
        '[synonyms]\n"산지" = ["원산지"]\n[asks]\n"판매량" = ["{row:은} 얼마나 팔렸{end}"]', encoding="utf-8"
    )
    text = " ".join(example.question for example in generate_questions(FRUIT, 300, Wording.load(0, more), "t"))
    assert "원산지" in text and "사과는 얼마나 팔렸" in text
    more.write_text('[asks]\n"판매량" = ["{rwo}"]', encoding="utf-8")
    with pytest.raises(KoreapasError, match="rwo"):
        generate_questions(FRUIT, 300, Wording.load(0, more), "t")


def test_the_command_writes_the_same_korwikitq_file_for_a_seed(tmp_path):
    def synthesize(name, seed, **options):
        return run_here(
            "koreapas", "synthesize", ROOT / "examples", "--out", tmp_path / name, "--seed", seed, "--json", **options
        )

    counts = [json.loads(synthesize(name, seed).stdout) for name, seed in (("a", 1), ("b", 1), ("c", 2))]
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() != (tmp_path / "c").read_bytes()
    examples = read_korwikitq(tmp_path / "a")
    assert (len(examples), sum(example.cell is None for example in examples)) == (20, counts[0]["unanswerable"])
    assert_one_line_error(synthesize("a", 1, check=False), "--overwrite")
