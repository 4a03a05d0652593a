"""Which row of one table each row of another belongs to: by names, codes, regions and periods. Nothing is fuzzy."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.tables.column import Column, Kind
from koreapas.tables.totals.names import is_total_name
from koreapas.tables.word_order import text_key
from koreapas.values.figures import plain_number
from koreapas.values.folding import fold
from koreapas.values.periods import Grain, truncated, without_year
from koreapas.values.regions import DISTRICT_ENDINGS, PROVINCE_OF, SHARED_DISTRICTS, is_region

PLACE_WORDS = 4  # of an address
PROVINCE_SHARE = 0.6  # of the words of a column of provinces

Words = tuple[str, ...]

_IGNORED = re.compile(r"\(\d+\)|\([주유사재]\)|주식회사|유한회사")


@lru_cache(maxsize=65536)
def words_of(name: str) -> Words:
    """Alike for 서울특별시 and 서울, (주)한결 and 한결, 007 and 7, 전국 and 합계."""
    words = _IGNORED.sub(" ", fold(name)).split()
    while len(words) > 1 and (is_total_name(words[-1]) or words[-1] == words[-2]):
        words.pop()
    if is_total_name(" ".join(words)):
        return ("합계",)
    words = [word.lstrip("0") or "0" if word.isdecimal() else word for word in words]
    return tuple(PROVINCE_OF.get(word, word) if not at else word for at, word in enumerate(words))


def holds_provinces(column: Column) -> bool:
    words = column.words if len(column.words) < 40 else ()
    return bool(words) and sum(text_key(word) in PROVINCE_OF for word in words) >= PROVINCE_SHARE * len(words)


def names_in(column: Column) -> tuple[list[str], np.ndarray]:
    """Its distinct values as text, and each row's place among them; -1 for a blank."""
    if column.kind.is_words:
        return list(column.words), np.nan_to_num(column.values, nan=-1).astype(int)
    _, firsts, codes = np.unique(column.values, return_index=True, return_inverse=True)
    rows = [row for row in firsts.tolist() if column.known[row]]
    shown = [plain_number(column.exact(row)) if column.kind == Kind.NUMBER else column.shown(row) for row in rows]
    return shown, np.where(column.known, codes, -1)


def key_numbers(many: Sequence[Column], one: Sequence[Column]) -> tuple[np.ndarray, np.ndarray]:
    """For the rows of each side, numbers that are equal where they belong together; -1 for a row with no key."""
    parts = _parts(many), _parts(one)
    if len(parts[0]) != len(parts[1]):
        raise KoreapasError("the keys of the two tables do not pair up; give as many for each")
    whole = np.zeros(len(many[0]) + len(one[0]), dtype=np.int64)
    for own, theirs in zip(*parts):
        are_times = own[0].kind.is_time and theirs[0].kind.is_time
        numbers = np.concatenate(_of_periods(own[0], theirs[0]) if are_times else _of_names(own, theirs))
        _, combined = np.unique(whole * (numbers.max(initial=0) + 1) + numbers, return_inverse=True)
        whole = np.where((whole < 0) | (numbers < 0), -1, combined)
    return whole[: len(many[0])], whole[len(many[0]) :]


def _parts(columns: Sequence[Column]) -> list[list[Column]]:
    """A province and the district after it are one name, which the other table may have in one column."""
    parts: list[list[Column]] = []
    for column in columns:
        if parts and len(parts[-1]) == 1 and holds_districts(column) and holds_provinces(parts[-1][0]):
            parts[-1].append(column)
        else:
            parts.append([column])
    return parts


def holds_districts(column: Column) -> bool:
    sample = column.words[:: len(column.words) // 100 + 1] if column.kind == Kind.TEXT else ()
    return 2 * sum(is_region(name.split()[-1]) and name.split()[0] not in PROVINCE_OF for name in sample) > len(sample)


def _of_periods(many: Column, one: Column) -> tuple[np.ndarray, np.ndarray]:
    """A day belongs to its month. 3월 is that of any year, unless the other side has several."""
    assert many.grains is not None and one.grains is not None
    starts = [many.values, one.values]
    if many.is_yearless != one.is_yearless:
        dated = starts[many.is_yearless]
        if len(np.unique(truncated(dated[~np.isnan(dated)], Grain.YEAR))) == 1 or one.is_yearless:
            starts[many.is_yearless] = without_year(dated) + dated * 0
    keys = np.where(one.known, starts[1] * len(Grain) + one.grains, np.nan)
    distinct, numbers = np.unique(keys, return_inverse=True)
    found = np.full(len(many), -1)
    for grain in np.unique(one.grains[one.known]).tolist():
        own = (starts[0] if grain == Grain.SECOND else truncated(starts[0], Grain(grain))) * len(Grain) + grain
        places = np.searchsorted(distinct, own).clip(max=len(distinct) - 1)
        found = np.where((distinct[places] == own) & (many.grains >= grain), places, found)
    return found, np.where(one.known, numbers, -1)


def _of_names(many: Sequence[Column], one: Sequence[Column]) -> tuple[np.ndarray, np.ndarray]:
    (own, own_places), (theirs, their_places) = _distinct_names(many), _distinct_names(one)
    return np.array([*partners_of(own, theirs), -1])[own_places], their_places


def _distinct_names(columns: Sequence[Column]) -> tuple[list[str], np.ndarray]:
    names, places = names_in(columns[0])
    for column in columns[1:]:
        more, theirs = names_in(column)
        pairs, inverse = np.unique(np.stack([places, theirs], axis=1), axis=0, return_inverse=True)
        names = [f"{names[a] if a >= 0 else ''} {more[b] if b >= 0 else ''}".strip() for a, b in pairs.tolist()]
        places = np.where((places < 0) & (theirs < 0), -1, inverse.reshape(-1))
    return names, places


def partners_of(many: Sequence[str], one: Sequence[str]) -> list[int]:
    """For each of those names, the place of the one that it is or lies in; -1 if there is none, or a doubt."""
    exact = {text_key(name): place for place, name in enumerate(one)}
    loose = defaultdict(list)
    for place, name in enumerate(one):
        loose["".join(words_of(name))].append(place)
    found = [exact.get(text_key(name), -1) for name in many]
    for at in (at for at, place in enumerate(found) if place < 0):
        alike = loose.get("".join(words_of(many[at])), [])
        found[at] = alike[0] if len(alike) == 1 else -1
    if -1 in found:
        regions = _Regions([*map(words_of, many)], [*map(words_of, one)])
        found = [regions.partner(at) if place < 0 else place for at, place in enumerate(found)]
    return found


class _Regions:
    """강남구 is 서울 강남구, 강남, and the district of an address. 중구 is in the province that the others are in."""

    def __init__(self, many: Sequence[Words], one: Sequence[Words]) -> None:
        self.many, self.one = many, one
        self._by_last = defaultdict(list)
        for place, words in enumerate(one):
            if 0 < len(words) <= PLACE_WORDS:
                self._by_last[bare_name(words[-1])].append(place)
        self._fitting = [*map(self._fits, many)]
        sure = (at for at, own in enumerate(self._fitting) if len(own) == 1 and one[own[0]][-1] not in SHARED_DISTRICTS)
        self._homes = Counter(self._province(at, self._fitting[at][0]) for at in sure)

    def _fits(self, words: Words) -> list[int]:
        for last in reversed(range(min(len(words), PLACE_WORDS))):
            near = self._by_last.get(bare_name(words[last]), ())
            is_whole = last == len(words) - 1
            if found := [place for place in near if _is_same_place(words[: last + 1], self.one[place], is_whole)]:
                return found
        return []

    def _province(self, at: int, place: int) -> str:
        return PROVINCE_OF.get(self.many[at][0]) or PROVINCE_OF.get(self.one[place][0], "")

    def partner(self, at: int) -> int:
        found = self._fitting[at]
        if found and self.one[found[0]][-1] in SHARED_DISTRICTS:
            both_say = self.many[at][0] in PROVINCE_OF and self.one[found[0]][0] in PROVINCE_OF
            found = found if both_say else [place for place in found if [self._province(at, place)] == [*self._homes]]
        return found[0] if len(found) == 1 else -1


def bare_name(word: str) -> str:
    return word[:-1] if len(word) > 2 and word.endswith(DISTRICT_ENDINGS) else word


def _is_same_place(own: Words, other: Words, is_whole: bool) -> bool:
    """The shorter is the end of the longer. 광주 is the province, and never 경기's 광주시."""
    if not (is_region(own[-1]) or is_region(other[-1])) or not (is_whole or is_region(own[0])):
        return False
    pairs = zip(own[::-1], other[::-1])
    return all(
        a == b
        or (bare_name(a) in (b, a) and bare_name(b) in (a, b) and bare_name(a) == bare_name(b) not in PROVINCE_OF)
        for a, b in pairs
    )
