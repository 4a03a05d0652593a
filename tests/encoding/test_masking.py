import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from koreapas.encoding.masking import REGIONS, Masker
from koreapas.tables.table import Table
from tests.support import NAMES, encode

TEXT = "서울의 과일 가격은 얼마, 산지는 어디"
WORD_LENGTHS = [3, 2, 3, 3, 3, 2]
TABLE = Table(["과일", "가격", "산지"], [[name, str(100 + row), "나주" * (row % 3)] for row, name in enumerate(NAMES)])


@given(st.integers(0, 10_000), st.sampled_from(REGIONS))
def test_whole_words_and_cells_of_the_region_are_masked(layout, seed, region):
    window = encode(layout, TEXT, TABLE)
    masked = Masker(layout.vocabulary).mask(window, TEXT, np.random.default_rng(seed), region)
    hidden = masked.token_ids == layout.vocabulary.special.mask

    assert np.flatnonzero(hidden).tolist() == masked.masked_tokens.tolist() != []
    assert (window.token_ids[hidden] == masked.masked_ids).all()
    assert not set(masked.masked_ids) & set(vars(layout.vocabulary.special).values())
    segment, column, row = window.channels.T[:3]
    words = np.split(hidden[1:17], np.cumsum(WORD_LENGTHS)[:-1])
    cells = [hidden[(row == r) & (column == c)] for r in range(13) for c in (1, 2, 3)]
    assert all(unit.all() or not unit.any() for unit in words + cells)
    allowed = {"all": True, "title": segment == 0, "header": (segment == 1) & (row == 0), "cell": row > 0}
    assert not (hidden & ~np.array(allowed[region])).any()


def test_15_percent_are_chosen_and_berts_mix_is_a_switch(layout):
    window = encode(layout, TEXT, TABLE)
    masker, rng = Masker(layout.vocabulary, bert_mix=True), np.random.default_rng(0)
    draws = [masker.mask(window, TEXT, rng) for _ in range(300)]
    shown = np.concatenate([draw.token_ids[draw.masked_tokens] for draw in draws])
    original = np.concatenate([draw.masked_ids for draw in draws])
    maskable = len(window.token_ids) - 3 - 4  # less [CLS], two [SEP] and four empty cells
    assert len(shown) / (300 * maskable) == pytest.approx(0.15, abs=0.01)
    assert (shown == layout.vocabulary.special.mask).mean() == pytest.approx(0.8, abs=0.02)
    assert (shown == original).mean() == pytest.approx(0.1, abs=0.02)
