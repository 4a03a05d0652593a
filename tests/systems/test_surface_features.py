from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from koreapas import Table
from koreapas.language.lexicon import read_lexicon, respell
from koreapas.language.matching import measure_overlap
from koreapas.systems.surface.features import COLUMN_ENDS
from tests.support import encode, layout_of

SALES = Table(
    ["지점", "지역", "매출"],
    [
        ["합계", "", "10억"],
        ["가람", "충청남도", "3억 5천만"],
        ["나래", "서울", "5억"],
        ["다온", "충청남도", "1억"],
        ["라온", "서울", "5천만"],
    ],
)


@pytest.fixture(scope="module")
def surface(layout):
    settings = {"match_channels": True, "shortlist": True, "snapshot_rows": 1}
    return layout_of(layout.vocabulary, "surface", lexicon=read_lexicon(), **settings)


def rows_read(encoded):
    return set(encoded.cells[encoded.cell_of_token[encoded.cell_of_token >= 0], 0].tolist())


@pytest.mark.parametrize(
    ("question", "row"), [("다온의 매출은?", 3), ("매출이 350,000,000원인 곳은?", 1), ("충남 지점은?", 1)]
)
def test_the_snapshot_reads_the_best_row_under_any_spelling_but_every_cell_can_be_chosen(surface, question, row):
    encoded = encode(surface, question, SALES)
    assert rows_read(encoded) == {row}
    assert encoded.features.shape == (15, len(surface.settings.features))


@pytest.mark.parametrize(
    ("question", "ends"), [("충남에서 매출이 가장 큰 곳은?", [4, 2, 3, 1]), ("매출이 두 번째로 큰 곳은?", [3, 1, 3, 1])]
)
def test_the_ends_pass_over_totals_and_follow_a_filter_or_an_ordinal(surface, question, ends):
    """The lowest and highest of all rows, and then of the matching ones."""
    marks = encode(surface, question, SALES).features[:, COLUMN_ENDS].reshape(5, 3, 4)
    assert marks[:, 2].argmax(axis=0).tolist() == ends
    assert not marks[:, :2].any()


def test_a_total_is_known_by_its_name_alone_as_stored_models_have_learnt(surface):
    rows = [["경기도", "123457"], ["수원시", "51234"], ["성남시", "41111"], ["고양시", "31112"], ["합계", "123457"]]
    features = encode(surface, "인구가 가장 많은 곳은?", Table(["지역", "인구"], rows)).features
    assert features[::2, surface.settings.features.index("row_is_total")].tolist() == [0, 0, 0, 0, 1]


def test_respelling_adds_what_a_table_would_write():
    assert respell(read_lexicon(), "93년에 경북에서 난 둘째는?") == "93 1993년에 경상북도 경북에서 난 2 둘째는?"


texts = st.sampled_from(["", "가장", "몇 명", "제목", "3 번째로", "12", "2020년", "(", "서울", "\\", "İ", "합계"])


@given(
    st.lists(texts, max_size=5).map(" ".join),
    st.lists(st.lists(texts, min_size=1, max_size=20), min_size=2, max_size=20),
)
def test_features_are_finite_for_any_table(surface, question, grid):
    encoded = encode(surface, question, Table(grid[0], grid[1:]))
    assert np.isfinite(encoded.features).all() and len(encoded.features) == len(encoded.cells)


def test_a_particle_is_not_taken_for_a_header_of_one_syllable():
    header, rows = ["나라", "금", "은"], [["한국", "13", "9"]]
    assert measure_overlap("한국은 금이 몇 개야?", header, rows).headers.tolist() == [0, 1, 0]
    assert measure_overlap("한국의 은은 몇 개야?", header, rows).headers.tolist() == [0, 0, 1]


def test_a_model_gets_its_features_by_their_stored_names(surface):
    two = replace(surface, settings=replace(surface.settings, features=["row_is_first", "column_is_first"]))
    assert encode(two, "매출은?", SALES).features[:4].tolist() == [[1, 1], [1, 0], [1, 0], [0, 1]]
