import datetime
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from koreapas import rank_column
from koreapas.values.column import read_column
from tests.support import shared_data

ASCENDING = [
    "-3|0|0.5|12|1,234|1 000 000",
    "9,999|1만|1만 1|1.1만|12만 3천|1백만|3억 5천만|3억 5,001만|1조 2억",
    "영|구|십이|이십오|백|삼천오백|만 오천|삼만 원|일억 이천만",
    "하나|두 개|세 명|열|열두 개|스무 살|아흔아홉",
    "첫째|둘째|세 번째|제4회|5위|공동 6위|11th",
    "초대|2대|10대",
    "△1,200|(300)|▽5|−1|0|+2|▲3",
    "(1)|(2)|(10)",
    "-0.5%p|0.3%|12.5%|100 %",
    "-$5|$900|$1.5K|US$ 2 million|$1.2B",
    "₩900|1,000원|5만원|1억 원",
    "5mm|3cm|1m 80cm|2m|900 m|1.2㎞|1 mile|3킬로미터",
    "500mg|3g|1 lb|1kg|0.5톤|2t",
    "45초|1분 5초|1분 23초 45|1분 24초|59분|1시간|1시간 30분|2일|3주|11개월|1년 2개월",
    "5년8개월|13년2개월|24년",
    "9.58|59.80|1:23.45|1:59.00|59:59|1:02:03",
    "23:59|1:02:03|2:00:00",
    "오전 12시 30분|오전 9시|09:30|10:15:30|오후 12시|오후 1:05|3:20 PM|밤 11시 반",
    "2009년|2010년 1월|2010년1월5일|2010. 1. 6.|2010/02/01|2010-10-01|20101002|2010.12.1(수)|'11.3월",
    "2016.1|2016.9|2016.10|2016.11|2017.01",
    "2016.10|2016.25|2016.9",
    "1.10|1.2|1.9",
    "99.12.31|00.01.01|24.03.05",
    "2024-03-05 09:00|2024-03-05 13:30:10|2024년 3월 5일 오후 2시|2024-03-06",
    "2014년 12월 21일|12월 28일|1월 4일",
    "1월|2월|10월",
    "2023년 4분기|2024 Q1|2024.2/4|Q3 2024|4Q24",
    "2023년 하반기|2024년 상반기|2024 H2",
    "기원전 2333년|BC 108|57 BC|기원전 18년|42년|668년|1392년",
    "기원전 3세기|5세기|19세기|1990년대",
    "2008-09|2009-10|2012-13|2019–20 시즌",
    "0~4세|5~9세|10 - 14세|100세 이상",
    "9천 명|3~5만 명|10만 명",
    "약 90명|100여 명|1,200명 (2010년)|1,300[1]|최대 2천 명|3,000*",
    "만 5세|만 19세|65세",
    "９|１２|１，０００",
    "Dec 1999|January 5, 2010|6 Jan 2010|Feb. 1, 2010|Monday, March 1st, 2010",
    "12/31/2009|1/5/2010|1/13/2010|2/1/2010",
    "31/12/2009|13/1/2010|1/2/2010",
    "one|2|third|12 thousand|1.5 million|2bn",
    "5경기|12경기|100경기",
]


@pytest.mark.parametrize("column", ASCENDING)
def test_a_column_in_ascending_order_ranks_so(column):
    cells = column.split("|")
    assert rank_column(cells) == list(range(1, len(cells) + 1))


def test_the_shared_columns_rank_in_order():
    for line in shared_data("../cases/order.jsonl").read_text(encoding="utf-8").splitlines():
        cells = json.loads(line)["ascending"]
        assert rank_column(cells[::-1]) == list(range(len(cells), 0, -1)), cells


def test_ranks_are_dense_and_a_missing_value_has_none():
    assert rank_column(["9천만 원", "-", "1조 원"]) == [1, 0, 2]
    assert rank_column(["1.1만", "", "11,000", "20,000", "N/A"]) == [1, 0, 1, 2, 0]
    assert rank_column([]) == []


@pytest.mark.parametrize(
    "column",
    ["이천|오산|구미|사천|서울", "김구|이상|조이|백일", "1|둘리|또치|희동", "1.234,5|12,5", "2NE1|B1A4|4minute2"],
)
def test_a_column_of_names_or_decimal_commas_has_no_ranks(column):
    assert set(rank_column(column.split("|"))) == {0}


def spell(number):
    groups = [(number // 10**power % 10_000, name) for power, name in ((12, "조"), (8, "억"), (4, "만"), (0, ""))]
    return " ".join(f"{size:,}{name}" for size, name in groups if size)


@given(st.integers(1, 10**15))
def test_any_amount_in_myriads_reads_back(number):
    assert read_column([f"{spell(number)} 원"]).values.tolist() == [number]


@given(
    st.lists(st.dates(datetime.date(1000, 1, 1), datetime.date(2999, 1, 1)), min_size=1, max_size=8, unique=True),
    st.sampled_from(
        ["{0.year}년 {0.month}월 {0.day}일", "{0.year}. {0.month}. {0.day}.", "{0:%Y-%m-%d}", "{0:%B %d, %Y}"]
    ),
)
def test_dates_rank_as_the_calendar_orders_them(dates, spelling):
    assert rank_column([spelling.format(date) for date in dates]) == [sorted(dates).index(date) + 1 for date in dates]


@given(st.lists(st.text("0123456789,.:-~()' 년월일만억천시분초△$e²٣bc", max_size=12) | st.text(max_size=5), max_size=6))
def test_any_text_gives_dense_ranks(cells):
    ranks = set(rank_column(cells)) - {0}
    assert ranks == set(range(1, len(ranks) + 1))
