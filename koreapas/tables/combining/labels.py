"""What tells tables with the same columns apart: a period, or some words of a file's, a sheet's or a table's name.

매출/2024/1월_강남점.xlsx         월   지점
매출/2024/2월_서초점.xlsx   ->    1월  강남점
                                  2월  서초점
"""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

from koreapas.tables.combining.headers import header_of
from koreapas.tables.table import Table
from koreapas.tables.totals.names import is_total_name
from koreapas.values.named_periods import period_in_name
from koreapas.values.periods import NO_YEAR, Grain, Period
from koreapas.values.regions import is_region

LEVELS = ("폴더", "파일", "시트", "표", "단락")
_WORD = re.compile(r"[^\s_\-<>\[\]()]+")
_UNIT_ASIDE = re.compile(r"[(\[] ?단위[^)\]]*[)\]]")
_SUMMARY = re.compile(
    r"(?:연간|전체|총괄|종합|통합|요약|집계|취합|합본|누계|전사|summary|all|total|annual)[가-힣]{0,2}", re.I
)
_MEASURE = re.compile(
    r"매[출입]|수[입출금]|지[출급]|[입출재]고|[입출]금|예산|결산|집행|목표|계획|실적|중간|기말|전[입출]|출생|사망|반품"
    r"|비용|이익|인구|면적|[액량률율수비료]$|bound|sales|cost|plan|target|actual|budget|income|expense|port$",
    re.IGNORECASE,
)
_NAMES_OF_GRAINS = {Grain.YEAR: "연도", Grain.HALF: "반기", Grain.QUARTER: "분기", Grain.MONTH: "월", Grain.DAY: "날짜"}
_NAMES_OF_ENDINGS = {"점": "지점", "과": "부서", "부": "부서", "주": "주차", "차": "차수"} | {
    name: name for name in ("지사", "센터", "공장", "창고", "팀", "반", "학년", "학기", "주차", "호선", "학교", "라인")
}


class Naming(NamedTuple):
    """All that a table, or a file that could not be read, is called."""

    levels: tuple[str, ...]
    period: Period | None = None  # in its header

    @classmethod
    def of(cls, table: Table) -> "Naming":
        source = table.source
        file, sheet, context = (source.file, source.sheet, source.context) if source else ("", "", "")
        title = _UNIT_ASIDE.sub("", table.heading).strip()
        return cls((*cls.of_file(file).levels[:2], sheet, title, context), header_of(table).period)

    @classmethod
    def of_file(cls, file: str) -> "Naming":
        return cls((os.path.dirname(file), PurePath(file).stem, "", "", ""))  # noqa: PTH120, which is 10 times slower


@dataclass(frozen=True)
class Label:
    name: str
    texts: Sequence[str]  # for each table
    periods: Sequence[Period | None] = ()
    are_peers: bool = True  # they are of one kind, as months and branches are, and 매출 and 매입 are not

    @property
    def is_numbered(self) -> bool:
        return all(any(map(str.isdecimal, text)) for text in self.texts)

    @property
    def is_telling(self) -> bool:
        """And not the (1) and (2) of repeated downloads."""
        return bool(self.periods) or all(any(map(str.isalpha, text)) or len(text) > 2 for text in self.texts)


class Labels(NamedTuple):
    columns: list[Label]
    subject: str  # the words that all of them have
    is_summary: list[bool]  # its name says that it holds the others


def words_in(name: str) -> list[str]:
    return _WORD.findall(name)


def labels_of(namings: Sequence[Naming], read: int | None = None) -> Labels:
    """Only the first `read` are tables; the rest are files of which nothing else is known."""
    levels = [[one.levels[at] for one in namings] for at in range(len(LEVELS))]
    folders = [folder.split(os.sep) for folder in levels[0]]  # noqa: PTH206
    shared = len([*takewhile(lambda names: len({*names}) == 1, zip(*folders))])
    levels[0] = [" ".join(names[shared:]) for names in folders]
    dated = [[period_in_name(name) for name in level] for level in levels]
    words = [[words_in(one.rest) for one in level] for level in dated]
    words = [_regions_alone(level[:read], level) for level in words]
    is_summary = [False] * len(namings)
    subject: list[str] = []
    for at, level in enumerate(words):
        counts = Counter(word for own in level[:read] for word in {*own})
        common = {word for word in counts if counts[word] == len(level[:read])}
        subject += [levels[at][0]] if len({*levels[at][:read]}) == 1 else [w for w in level[0] if w in common]
        words[at] = [[word for word in own if word not in common] for own in level]
        is_summary = [before or any(map(_says_summary, own)) for before, own in zip(is_summary, words[at])]
    periods = [*([one.period for one in level] for level in dated), [one.period for one in namings]]
    is_member = [not summary and (read is None or at < read) for at, summary in enumerate(is_summary)]
    if sum(is_member) < 2:
        is_summary, is_member = [False] * len(namings), [True] * len(namings)
    columns = [*filter(None, [_period_label(periods, is_member)])]
    texts = {name: [" ".join(own) for own in level] for name, level in zip(LEVELS, words)}
    for name in sorted(texts, key=lambda name: not all(map(_has_hangul, texts[name]))):
        if _adds_something(texts[name], columns, is_member):
            columns.append(_word_label(name, texts[name], is_summary))
    return Labels(columns, " ".join(dict.fromkeys(filter(None, subject))), is_summary)


def _regions_alone(of_tables: Sequence[list[str]], level: list[list[str]]) -> list[list[str]]:
    """Where each has a region of its own, the 현황 of one of them tells nothing."""
    regions = [[word for word in own if is_region(word)] for own in of_tables]
    if not all(regions) or len({*map(tuple, regions)}) < len(regions):
        return level
    common = set.intersection(*map(set, of_tables))
    return [[word for word in own if is_region(word) or word in common] for own in level]


def _says_summary(word: str) -> bool:
    return is_total_name(word) or bool(_SUMMARY.fullmatch(word))


def _has_hangul(text: str) -> bool:
    return bool(re.search("[가-힣]", text))


def _period_label(levels: Sequence[Sequence[Period | None]], is_member: Sequence[bool]) -> Label | None:
    """The year may be in the folder's name, and the month in the sheet's."""

    def of_members(level: Sequence[Period | None]) -> set[Period | None]:
        return {period for period, counts in zip(level, is_member) if counts}

    whole = [level for level in levels if None not in of_members(level)]
    varied = sorted((level for level in whole if len(of_members(level)) > 1), key=lambda one: -len(of_members(one)))
    if not varied:
        return None
    periods = list(varied[0])
    for level in (*varied[1:], *whole):
        periods = [_completed(own, other) for own, other in zip(periods, level)]
    grain = max(period.grain for period in periods if period)
    has_one_year = len({period.moment.year for period in periods if period}) == 1
    texts = [_shown(period, has_one_year) if period else "" for period in periods]
    texts = [text or ("" if counts else "합계") for text, counts in zip(texts, is_member)]
    return Label(_NAMES_OF_GRAINS[grain], texts, periods)


def _completed(own: Period | None, other: Period | None) -> Period | None:
    if own and other and own.has_year != other.has_year:
        dated, part = (own, other) if own.has_year else (other, own)
        return part.in_year(dated.moment.year) if dated.grain < part.grain else own
    return own


def _shown(period: Period, has_one_year: bool) -> str:
    is_short = has_one_year and Grain.YEAR < period.grain < Grain.DAY
    return str(period.in_year(NO_YEAR) if is_short else period)


def _adds_something(texts: Sequence[str], columns: Sequence[Label], is_member: Sequence[bool]) -> bool:
    """It tells more tables apart; or it has the words by which people would, where the others have only periods."""
    known = [(text, *(one.texts[at] for one in columns)) for at, text in enumerate(texts) if is_member[at]]
    if len({own[0] for own in known}) < 2:
        return False
    is_worded = all(_has_hangul(own[0]) for own in known) and all(one.periods for one in columns)
    return is_worded or len({*known}) > len({own[1:] for own in known})


def _word_label(level: str, texts: Sequence[str], is_summary: Sequence[bool]) -> Label:
    names = {text for text, summary in zip(texts, is_summary) if not summary and text}
    shown = [text or "(0)" for text in texts] if all(map(str.isdecimal, names)) else texts
    if all(map(is_region, names)):
        return Label("지역", shown)
    kinds = {next((_NAMES_OF_ENDINGS[end] for end in _NAMES_OF_ENDINGS if name.endswith(end)), "") for name in names}
    if len(kinds) == 1 and not any(map(_MEASURE.search, names)) and (kind := kinds.pop()):
        return Label(kind, shown)
    is_numbered = len({re.sub(r"\d+", "", name) for name in names}) == 1
    are_measures = sum(bool(_MEASURE.search(name)) for name in names) > 1
    return Label(level, shown, are_peers=is_numbered or (len(names) > 2 and not are_measures))
