"""Whether two tables have the same columns, in any order and with small differences in their names."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from koreapas.tables.header_paths import split_period
from koreapas.tables.table import Table
from koreapas.tables.totals.names import is_total_name
from koreapas.tables.typed import distinct_names
from koreapas.tables.word_order import text_key
from koreapas.values.periods import Period
from koreapas.values.units import NAMED_UNIT

SAMPLE_ROWS = 200
SHARED_VALUES = 0.5  # of a column's words, from which it is the other whatever they are called

_SAME = """
날짜 일자 일시 년월일 일 date; 품목 품명 상품 제품 물품 item product; 이름 성명 name; 전화 전화번호 연락처 tel
주소 소재지 address; 비고 메모 참고 특이사항 note; 연번 순번 번호 no; 수량 개수 갯수 량 qty quantity; 연도 년도 year
거래처 업체 고객사; 시군구 구군 시군 자치구 구 구별; 시도 광역시도; 금액 액 amount; 분류 구분 종류 유형 카테고리
"""
_FIRST_OF = {word: line.split()[0] for line in _SAME.replace(";", "\n").splitlines() for word in line.split()}
_OPTIONAL = ("비고", "연번")  # that one of them may lack
_PLAIN_ENDING = re.compile(r"(?<=.)(?:명칭|이름|명|금액|액|자?수|자|여부)$")
_PLAIN_BEGINNING = re.compile(r"^(?:총|판매|구매|사용|이용|거래|주문|결제|지출|소속|담당)(?=..|[액일량])")


class Header(NamedTuple):
    names: tuple[str, ...]  # without the period
    keys: tuple[str, ...]  # each is distinct
    period: Period | None  # if its columns name just one, as in 2023년 매출


def header_of(table: Table) -> Header:
    return _header(tuple(table.header))


@lru_cache(maxsize=1024)
def _header(written: tuple[str, ...]) -> Header:
    dated = [split_period([name]) for name in written]
    periods = {one.period for one in dated if one}
    period = periods.pop() if len(periods) == 1 and all(one.rest for one in dated if one) else None
    names = distinct_names([one.rest if one and period else name for one, name in zip(dated, written)])
    keys = [re.sub(r"[_.]|\(\)|\[\]", "", text_key(NAMED_UNIT.sub("", name))) or name for name in names]
    return Header(tuple(names), tuple(keys if len({*keys}) == len(keys) else names), period)


@lru_cache(maxsize=4096)
def sense_of(key: str) -> str:
    """곡명 is 곡, 매출액 is 매출 and 판매수량 is 수량."""
    if is_total_name(key):
        return "합계"
    short = _PLAIN_BEGINNING.sub("", key)
    bare = _PLAIN_ENDING.sub("", short)
    return _FIRST_OF.get(short) or _FIRST_OF.get(bare, bare)


def aligned(first: Table, other: Table) -> list[int]:
    """For each column of the first, the other's, or -1."""
    wanted, own = header_of(first).keys, header_of(other).keys
    places = [own.index(key) if key in own else -1 for key in wanted]

    def pair_up(is_same: Callable[[int, int], bool]) -> None:
        for at in [at for at, place in enumerate(places) if place < 0]:
            places[at] = next((p for p in range(len(own)) if p not in places and is_same(at, p)), -1)

    pair_up(lambda at, place: sense_of(wanted[at]) == sense_of(own[place]))
    if 2 * places.count(-1) <= len(places):
        pair_up(lambda at, place: _share_words(first, at, other, place))
    return places


def unpaired(first: Table, other: Table) -> list[str]:
    """The columns that only one of them has, but for a remark or the rows' numbers."""
    places = aligned(first, other)
    keys = [key for key, place in zip(header_of(first).keys, places) if place < 0]
    keys += [key for place, key in enumerate(header_of(other).keys) if place not in places]
    return [key for key in keys if not is_optional(key)]


def is_optional(key: str) -> bool:
    return sense_of(key) in _OPTIONAL


def _share_words(first: Table, column: int, other: Table, place: int) -> bool:
    own, theirs = _words(first, column), _words(other, place)
    return len(own & theirs) > max(1, SHARED_VALUES * min(len(own), len(theirs)))


def _words(table: Table, column: int) -> set[str]:
    return {row[column] for row in table.head(SAMPLE_ROWS) if row[column][:1].isalpha()}
