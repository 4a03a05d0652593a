import unicodedata

import pytest

from koreapas.evaluation.metrics import exact_match, syllable_f1


def test_exact_match_ignores_only_spacing_runs_and_composition():
    assert exact_match(unicodedata.normalize("NFD", " 서울  시청"), "서울 시청")
    assert not exact_match("1,000", "1000")


def test_f1_counts_shared_syllables():
    precision, recall = 2 / 5, 2 / 3
    assert syllable_f1("서울 특별시", "서울역") == pytest.approx(2 * precision * recall / (precision + recall))
    assert syllable_f1("가가가", "가") == pytest.approx(0.5)
    assert syllable_f1("", "가") == 0
