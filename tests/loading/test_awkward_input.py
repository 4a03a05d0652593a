"""What trips transformers' TAPAS. Empty cells, cut cells and lower-casing are also in the encoding tests."""

import pandas as pd
import polars as pl
import pytest
from lxml import html

import koreapas
from koreapas.language.terms import cell_terms
from tests.support import NAMES, encode

FRUIT = {"과일": ["사과", "포도", "수박"], "가격": [12, 35, 90], "산지": ["나주", "청송", "부산"]}
QUESTION = "포도 가격은 얼마?"


@pytest.fixture(scope="module")
def model(fruit_run):
    return koreapas.load(fruit_run)


def fruit_table():
    return koreapas.Table(list(FRUIT), list(zip(*FRUIT.values())))


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(FRUIT),
        pd.DataFrame(FRUIT, index=[9, 4, 4]),
        pd.DataFrame(FRUIT).set_index("과일"),
        pl.DataFrame(FRUIT),
    ],
)
def test_numbers_an_odd_index_or_polars_change_nothing(model, frame):
    assert model.ask(frame, QUESTION).cells == [koreapas.Cell(0, 1, 1, "35")]


def test_the_last_of_thousands_of_rows_and_ranks_can_be_the_answer(model):
    rows = [[NAMES[row % 3], row + 100, "나주"] for row in range(5000)] + [["포도", 35, "청송"]]
    assert model.ask(koreapas.Table(list(FRUIT), rows), QUESTION, decline=False).cells == [
        koreapas.Cell(0, 5000, 1, "35")
    ]


def test_the_end_of_a_long_cell_is_read(layout):
    encoded = encode(layout, "배", koreapas.Table(["과일"], [["사과 " * 2000 + "귤"]]))
    assert layout.vocabulary.tokenizer.id_to_token(encoded.token_ids[encoded.cell_of_token == 0][-1]) == "귤"


def test_marks_are_not_empty_cells(layout):
    circle, cross, empty = layout.vocabulary.cell_ids(["○", "×", " "])
    assert empty == [layout.vocabulary.special.empty] and empty not in (circle, cross)
    assert cell_terms("○") == {"○"}


@pytest.mark.parametrize(
    "cells", [["9천만", "1억"], ["△5", "3"], ["2010년 9월 1일", "2010년 10월 1일"], ["2016년", "2024년 1월"]]
)
def test_korean_values_and_late_years_reach_the_rank_channel(layout, cells):
    encoded = encode(layout, "배", koreapas.Table(["값"], [[cell] for cell in cells]))
    assert [set(encoded.channels[encoded.cell_of_token == cell, 4]) for cell in (0, 1)] == [{1}, {2}]


def test_below_the_threshold_it_declines_but_offers_its_guess(model):
    sure = model.ask(fruit_table(), QUESTION)
    declined = model.ask(fruit_table(), QUESTION, min_confidence=sure.confidence + 1e-6)
    assert (declined.text, declined.cells, declined.alternatives[0].cell) == (None, [], sure.cells[0])
    assert model.ask(fruit_table(), QUESTION, decline=False, min_confidence=1) == sure
    assert len(sure.alternatives) == 3 and all(other.confidence < sure.confidence for other in sure.alternatives)


def test_of_several_tables_the_one_that_answers_is_found(model):
    tables = [koreapas.Table(["빈 표"], []), pl.DataFrame({"도시": ["서울"], "인구": [9]}), fruit_table()]
    assert model.ask(tables, QUESTION).cells == [koreapas.Cell(2, 1, 1, "35")]


def test_a_table_that_is_edited_between_questions_is_read_again(model):
    table = fruit_table()
    assert model.ask(table, QUESTION).text == "35"
    table.rows[1][1] = "47"
    assert model.ask(table, QUESTION).text == "47"


def test_a_notebook_gets_a_heat_map_with_text_as_text(model):
    table = fruit_table()
    table.title = table.rows[2][2] = "<script>x</script>"
    page = html.fromstring(model.ask(table, QUESTION, decline=False)._repr_html_())
    assert page.xpath("//td[@class='answer']/text()") == ["35"]
    assert not page.xpath("//script") and "<script>x</script>" in page.xpath("//td/text()")
    assert sum(map(float, page.xpath("//tr[1]/th/@title"))) == pytest.approx(1, abs=0.02)
