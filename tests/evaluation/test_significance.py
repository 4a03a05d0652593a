import json
import math

import numpy as np
import polars as pl
import pytest

from koreapas.errors import KoreapasError
from koreapas.evaluation.report.contrasts import contrast_exhibit, contrasts
from koreapas.evaluation.significance import bootstrap_interval, compare, holm
from tests.support import assert_one_line_error, run_here


def frame(correct):
    ids = [f"q{number}" for number in range(len(correct))]
    return pl.DataFrame({"id": ids, "table": ids, "correct": [mark == "1" for mark in correct], "f1": 0.5})


A, B = frame("1111111110" + "1100"), frame("0000000001" + "1100")


def test_mcnemar_is_exact_and_pairs_by_id(tmp_path):
    A.write_parquet(tmp_path / "a.parquet")
    B.reverse().select("id", "correct").write_parquet(tmp_path / "b.parquet")
    result = json.loads(
        run_here("koreapas", "compare", tmp_path / "a.parquet", tmp_path / "b.parquet", "--json").stdout
    )
    assert (result["only_a"], result["only_b"]) == (9, 1)
    assert result["p_value"] == pytest.approx(2 * (math.comb(10, 0) + math.comb(10, 1)) / 2**10)


def test_equal_predictions_have_a_p_value_of_1():
    assert compare(A, A)["p_value"] == 1


def test_sets_that_differ_are_refused(tmp_path):
    with pytest.raises(KoreapasError, match="occurs twice"):
        compare(A, pl.concat([B, B.head(1)]))
    with pytest.raises(KoreapasError, match="other answers"):
        compare(A.with_columns(answer=pl.lit("가")), B.with_columns(answer=pl.lit("나")))
    A.write_parquet(tmp_path / "a.parquet")
    B.head(13).write_parquet(tmp_path / "b.parquet")
    result = run_here("koreapas", "compare", tmp_path / "a.parquet", tmp_path / "b.parquet", check=False)
    assert_one_line_error(result, "different questions", "q13")


def test_holm_multiplies_the_smallest_most():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_the_bootstrap_resamples_tables_not_questions():
    """100 tables whose 16 questions are all right or all wrong are 100 observations, not 1,600."""
    values, tables = np.repeat(np.arange(100) % 2, 16), pl.Series(np.repeat(np.arange(100), 16))
    assert bootstrap_interval(values, tables) == pytest.approx([0.5 - 1.96 * 0.05, 0.5 + 1.96 * 0.05], abs=0.015)


def test_seeds_give_a_mean_a_spread_and_the_weakest_p_value():
    systems = {"base": {0: frame("0" * 10), 1: frame("0" * 10)}, "new": {0: frame("1" * 10), 1: frame("1" * 7 + "000")}}
    _, row = contrast_exhibit("", "System", contrasts(systems, "base"), "").rows
    assert row[:3] == ["new", "2", f"85.00 ± {15 * math.sqrt(2):.2f}"]
    assert row[4].startswith("+85.00 [")
    assert row[5] == f"{2 / 2**7:.3f} †"
