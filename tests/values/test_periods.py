import datetime
import random

import numpy as np
import pytest

from koreapas.values.periods import Grain, Period, date_part, read_period, shifted


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("2019년", "2019"), ("'23", "2023"), ("2023.10", "2023-10"), ("2019. 07", "2019-07"), ("201612", "2016-12"),
        ("Oct", "10월"), ("18년 6월", "2018-06"), ("2024 3/4", "2024년 3분기"), ("2024년 하반기", "2024년 하반기"),
        ("제 52 기", "제52기"), ("2023 p)", "2023"), ("2024. 3. 1.(금)", "2024-03-01"), ("19811113", "1981-11-13"),
        ("2024-03-01 오후 2:05", "2024-03-01 14:05:00"),
    ],
)  # fmt: skip
def test_periods_are_read_as_tables_write_them(written, plain):
    assert str(read_period(written)) == plain


@pytest.mark.parametrize("text", ["2023-02-30", "13월", "3호선", "2019년 매출", "21세기"])
def test_other_text_is_no_period(text):
    assert read_period(text) is None


def test_the_calendar_agrees_with_python():
    rng = random.Random(0)
    days = [datetime.date(1900, 1, 1) + datetime.timedelta(rng.randrange(70_000)) for _ in range(500)]
    starts = np.array([read_period(f"{day.year}년 {day.month}월 {day.day}일").start for day in days], dtype=float)
    assert date_part(starts, "weekday").tolist() == [day.weekday() for day in days]
    later = [Period(start, Grain.DAY).moment.date() for start in shifted(starts, Grain.WEEK, 3)]
    assert later == [day + datetime.timedelta(21) for day in days]
