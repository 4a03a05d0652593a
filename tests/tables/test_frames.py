import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

from koreapas import KoreapasError, Table
from koreapas.tables.frames import as_table

COLUMNS = {
    "연도": [2023.0, None],
    "수": [7, 8],
    "날짜": [datetime.datetime(2024, 3, 1), None],
    "코드": ["007", None],
    "여부": [True, False],
}
ROWS = [["2023", "7", "2024-03-01", "007", "True"], ["", "8", "", "", "False"]]


@pytest.mark.parametrize("make", [pl.DataFrame, pl.LazyFrame, pd.DataFrame, lambda c: pd.DataFrame(c).convert_dtypes()])
def test_cells_of_any_type_read_as_a_spreadsheet_shows_them(make):
    assert as_table(make(COLUMNS)) == Table(list(COLUMNS), ROWS)


@pytest.mark.parametrize("make", [pl.DataFrame, pd.DataFrame])
def test_a_float32_keeps_its_short_form(make):
    assert as_table(make({"값": np.array([0.1, np.nan], dtype=np.float32)})).rows == [["0.1"], [""]]


def test_row_numbers_are_dropped_and_any_other_index_is_data():
    frame = pd.DataFrame({"구": ["중구", "서구"], "수": [1, 2]})
    assert as_table(frame.iloc[::-1]).rows == [["서구", "2"], ["중구", "1"]]
    assert as_table(frame.set_index("구")) == as_table(frame)
    assert as_table(frame.set_index("구").rename_axis(None)).header == ["", "수"]


def test_levels_of_columns_are_joined_and_names_may_repeat():
    columns = pd.MultiIndex.from_tuples([(2023, "남"), (2023, "남"), ("계", "")])
    assert as_table(pd.DataFrame([[1, 2, 3]], columns=columns)) == Table(
        ["2023 남", "2023 남", "계"], [["1", "2", "3"]]
    )


def test_other_things_are_refused():
    with pytest.raises(KoreapasError, match="read_tables"):
        as_table("인구.csv")
    with pytest.raises(KoreapasError, match="list of cells"):
        Table(["가"], ["나"])
