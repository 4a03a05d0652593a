import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from koreapas import Table
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.settings import TableSettings
from koreapas.encoding.shortlist import shortlist
from koreapas.language.search import search, searchable
from koreapas.language.terms import cell_terms
from koreapas.systems.answering.table_choice import likely_tables
from tests.support import CITIES

SALES = random.Random(0).sample(range(10_000, 99_999), 3000)
SHOPS = Table(
    ["지점", "지역", "매출"], [[f"{n}호점", ["서울", "부산", "대구"][n % 3], f"{SALES[n]:,}"] for n in range(3000)]
)


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("1234호점의 매출은?", 1234),
        ("7호점 다음 지점은?", 8),
        (f"매출이 {SALES[2000]}인 지점은?", 2000),
        ("매출이 가장 큰 지점은?", max(range(3000), key=SALES.__getitem__)),
        ("부산에서 매출이 제일 적은 곳은?", min(range(1, 3000, 3), key=SALES.__getitem__)),
        ("마지막 지점은?", 2999),
    ],
)
def test_the_shortlist_of_a_long_table_holds_the_answers_row(question, row):
    rows, _ = shortlist(question, IndexedTable(SHOPS))
    assert row in rows and len(rows) <= 16


def test_the_shortlist_of_a_wide_table_holds_the_key_and_the_named_column():
    header = ["코드", "구", *(f"{year}년 {sex}" for year in range(1900, 2100) for sex in ("남자", "여자"))]
    table = Table(header, [["1", "중구", *map(str, range(400))]])
    _, columns = shortlist("중구의 2016년 여자 수는?", IndexedTable(table))
    assert {1, header.index("2016년 여자")} <= set(columns) and len(columns) == 10


def test_a_shortlist_keeps_the_whole_tables_ranks_and_any_cell_that_training_needs(layout):
    layout = replace(layout, settings=TableSettings(shortlist=True))
    encoded = layout.encode("1234호점의 매출은?", IndexedTable(SHOPS), include=(100, 2)).with_answer(100, 0)
    ranks = encoded.channels[encoded.cell_of_token == encoded.answer_cells[0], 4]
    assert set(ranks) == {101}


texts = st.lists(
    st.sampled_from(["서울", "중구", "배", "2016", "1,070", "07", "년", "KTX", "kt", "(", ")"]), max_size=4
).map(" ".join)


@given(texts, st.lists(texts, min_size=1, max_size=5))
def test_the_quick_search_misses_no_term_that_a_cell_shares(question, cells):
    hits = search(question, searchable([cell] for cell in cells))
    for term, found in zip(hits.terms, hits.found):
        assert all(hit for hit, cell in zip(found, cells) if term in cell_terms(cell)), term


def test_only_the_tables_that_fit_are_read():
    tables = [IndexedTable(table) for table in (SHOPS, CITIES, Table(["과일"], [["배"]]))]
    assert likely_tables("부산의 승격일은?", tables) == {1: 1.0}
    assert likely_tables("부산 4호점 매출은?", tables) == {0: 1.0}


def test_subtotals_do_not_crowd_out_the_largest_row():
    rows = [[f"{group}권역", name, size] for group in range(30) for name, size in (("소계", 900 + group), ("본점", 7))]
    rows[41][2] = 80
    assert 41 in shortlist("매출이 가장 큰 곳은?", IndexedTable(Table(["권역", "지점", "매출"], rows)))[0]
