import pickle
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from koreapas.encoding.settings import TableSettings
from koreapas.errors import KoreapasError
from koreapas.tables.table import Table
from tests.support import CITIES, NAMES, encode


def with_settings(layout, **settings):
    return replace(layout, settings=TableSettings(**settings))


def words(layout, encoded):
    return " ".join(layout.vocabulary.tokenizer.id_to_token(i) for i in encoded.token_ids).replace(" ##", "")


def by_cell(layout, encoded, name):
    """A channel's value on each body cell, as a grid."""
    values = encoded.channels[:, list(layout.settings.channels).index(name)]
    first_tokens = [np.flatnonzero(encoded.cell_of_token == cell)[0] for cell in range(len(encoded.cells))]
    return values[first_tokens].reshape(len(set(encoded.cells[:, 0])), -1).tolist()


def test_the_layout_is_equation_3_with_tapas_channels(layout):
    encoded = encode(layout, "배?", Table(["과일", "값"], [["사과", "12"], ["배", ""]], title="표"))
    assert words(layout, encoded) == "[CLS] 배 ? [SEP] 과일 [UNK] 사과 12 배 [EMPTY] [SEP]"
    segment, column, row, previous, rank = encoded.channels.T.tolist()[:5]
    assert segment == [0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0]
    assert column == [0, 0, 0, 0, 1, 1, 2, 1, 1, 2, 2, 1, 2, 0]
    assert row == [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 0]
    assert rank == [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0]
    assert previous == [0] * 14
    assert encoded.positions.tolist() == [0, 1, 2, 3, 0, 1, 0, 0, 1, 0, 1, 0, 0, 13]


def test_the_title_is_a_switch_and_leaves_its_description_out(layout):
    table = Table(["과일"], [["배"]], title="과일 표   서울의 가격")
    assert words(layout, encode(with_settings(layout, title=True), "배", table)).startswith(
        "[CLS] 배 [SEP] 과일 표 [SEP] 과일 배"
    )


def test_ranks_and_relations_follow_numbers_and_dates(layout):
    encoded = encode(layout, "1963년 인구 5,000,000")
    assert by_cell(layout, encoded, "rank") == [[0, 2, 1], [0, 1, 2], [0, 0, 3]]
    assert by_cell(layout, encoded, "inverse_rank") == [[0, 1, 3], [0, 2, 2], [0, 0, 1]]
    # 1 is equal, 2 question < cell, 4 question > cell. Busan is above 1963 and below five million.
    assert by_cell(layout, encoded, "relation") == [[0, 2, 4], [0, 6, 1], [0, 0, 2]]


def test_match_channels_mark_the_cell_row_and_header_that_the_question_names(layout):
    layout = with_settings(layout, match_channels=True)
    encoded = encode(layout, "부산의 인구는?")
    assert by_cell(layout, encoded, "cell_match") == [[0, 0, 0], [6, 0, 0], [0, 0, 0]]
    assert by_cell(layout, encoded, "row_place") == [[0] * 3, [1] * 3, [0] * 3]
    assert by_cell(layout, encoded, "header_match") == [[0, 6, 0]] * 3
    assert by_cell(layout, encoded, "token_match") == [[0, 0, 0], [1, 0, 0], [0, 0, 0]]


def test_a_year_does_not_match_its_neighbours(layout):
    layout = with_settings(layout, match_channels=True)
    encoded = encode(layout, "2014년은?", Table(["년"], [["2013"], ["2014"], ["14"]]))
    assert by_cell(layout, encoded, "cell_match") == [[0], [6], [0]]


def test_decomposed_hangul_reads_as_composed(layout):
    def nfd(text):
        return unicodedata.normalize("NFD", text)

    layout = with_settings(layout, title=True, match_channels=True)
    table = Table([*map(nfd, CITIES.header)], [[*map(nfd, row)] for row in CITIES.rows], nfd(CITIES.title))
    np.testing.assert_equal(vars(encode(layout, nfd("부산 인구는?"), table)), vars(encode(layout, "부산 인구는?")))


def test_a_cell_that_spells_a_special_token_stays_text(layout):
    for copy in (layout, pickle.loads(pickle.dumps(layout))):
        encoded = encode(copy, "[SEP]", Table(["[CLS]"], [["[SEP]"]]))
        assert (encoded.token_ids == layout.vocabulary.special.sep).sum() == 2


def test_ranks_in_a_window_are_those_of_the_whole_table(layout):
    layout = with_settings(layout, max_tokens=32)
    encoded = encode(layout, "배", Table(["가격"], [[str(price)] for price in range(300, 0, -1)]))
    assert by_cell(layout, encoded, "rank") == [[min(price, 255)] for price in range(300, 0, -1)]
    assert by_cell(layout, encoded, "inverse_rank")[:2] == [[1], [2]]


def test_a_table_with_no_rows_is_refused(layout):
    with pytest.raises(KoreapasError, match="no rows"):
        encode(layout, "배", Table(["과일"], []))


cells = st.lists(st.sampled_from([*NAMES, "12", "3.5", "년"]), max_size=3).map(" ".join) | st.just("배 " * 70)


@given(st.lists(st.lists(cells, min_size=1, max_size=14), min_size=2, max_size=12), st.integers(32, 200), cells)
def test_windows_hold_every_token_of_the_body_once(layout, grid, max_tokens, question):
    layout = with_settings(layout, max_tokens=max_tokens, match_channels=True, title=True)
    table = Table(grid[0], grid[1:], title=question)
    encoded = encode(layout, question, table)

    assert encoded.lengths.max() <= max_tokens
    assert (encoded.channels < list(layout.settings.channels.values())).all()
    expected = layout.vocabulary.cell_ids([cell for row in table.rows for cell in row])
    assert [encoded.token_ids[encoded.cell_of_token == cell].tolist() for cell in range(len(expected))] == expected
    for window in range(len(encoded.lengths)):
        _, column, row = encoded.keep_windows([window]).channels.T[:3]
        assert set(column[row > 0]) <= set(column[row == 0]), "each cell stands under its header"


@pytest.mark.parametrize(("rows", "columns"), [(600, 1), (2, 600)])
def test_more_than_255_rows_or_columns_fit_the_channels(layout, rows, columns):
    encoded = encode(with_settings(layout, max_tokens=4096), "배", Table(["배"] * columns, [["감"] * columns] * rows))
    assert len(set(encoded.cell_of_token[encoded.cell_of_token >= 0])) == rows * columns
    assert (encoded.channels[encoded.cell_of_token >= 0, 1:3] > 0).all()
