"""A column as the parser sees it: what it measures, and what is special about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

import numpy as np

from koreapas.language.sentence import words_of
from koreapas.language.words import Words
from koreapas.query.expressions.references import ColumnName
from koreapas.query.expressions.texts import Leading
from koreapas.query.node import Expression
from koreapas.tables.column import Column, Kind
from koreapas.tables.stated_units import UNMEASURED
from koreapas.tables.views import VALUE_NAME
from koreapas.values.brackets import read_bracket
from koreapas.values.codes import first_rows
from koreapas.values.folding import split_camel_case
from koreapas.values.periods import DAY, Grain
from koreapas.values.regions import PROVINCE_OF
from koreapas.values.units import CLOCK, Unit, stated_unit, unit_in_name

LONG_TEXT = 18  # characters, on average
SAMPLE, LISTS_SHARE = 50, 0.2
FEW_VALUES = 30
PROSE_LENGTH, PROSE_SAMPLE = 45, 50  # characters on average, of so many texts
MAX_NUMBERED_WORDS = 2000


MAX_MEASURES, MEASURE_SHARE = 40, 0.6  # of the words of a column that names what its rows measure
HEAD_LETTERS = 4  # at the end of a name, which say what it measures
PLACE_ENDINGS = {
    "province": ("도", "특별시", "광역시", "자치시"),
    "district": ("구", "군", "시"),
    "town": ("동", "읍", "면"),
}


OF_TEXTS = {"person", "place", "address", "name"}
_NO_FEES = ("무료", "유료", "완료", "종료", "만료")
_OF_FIGURES = {
    "money",
    "price",
    "quantity",
    "count",
    "people",
    "rate",
    "level",
    "area",
    "length",
    "weight",
    "heat",
    "score",
}
_NAMELESS = ("데이터", "값", "수치", "value", "Value", "DT")
_EARLIER = re.compile(r"(?<![가-힣])전(?:기(?!차|료|요금|세|사용|공사|설비)|일|년|월|분기|전기)")
_SENTENCE_END = re.compile(r"(?:다|요|음|함|임|됨|곳)\.?(?: |$)")
_COUNTING = re.compile(r"(?:량|[건개대횟] ?수)$")  # 매출수량 is no money
_LIST = re.compile(r"[^\d][,+/] ?[^\d]")
_KEY = re.compile(r"[A-Za-z_\d-]*\d{3}[A-Za-z_\d-]*")
_ENTERED = re.compile("등록일|작업일|입력일|적재일")
_STAMP = re.compile("기준일|갱신일|수정일")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NUMBERED = re.compile(r"제? ?(\d{1,6}) ?[^\d\s]{0,3}")
_UNIT_CLASSES = {"명": "people", "%": "rate", "area": "area", "length": "length", "mass": "weight", "time": "duration"}
_UNIT_CLASSES |= dict.fromkeys(("개소", "곳", "대"), "count")
_UNIT_CLASSES |= {"개": "count", "건": "count", "회": "count", "세": "age", "위": "rank", "점": "score", "°c": "heat"}


@dataclass(eq=False)
class Field:
    """A column, as the parser sees it."""

    place: int
    column: Column
    kind: str  # text, code, number, time or flag
    classes: set[str]
    is_melted: bool  # it exists only once the periods or places across the top are unpivoted
    distinct: int
    traits: list[str] = field(default_factory=list)
    totals: list[str] = field(default_factory=list)  # the names in it of rows that hold others
    is_nested: bool = False  # some of its rows are within others that are no totals by name
    text: "Field | None" = None  # if it is only the figures that this one's texts begin with
    measures: dict[str, set[str]] = field(default_factory=dict)  # if its rows name what is measured: their classes

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def is_prose(self) -> bool:
        words = self.column.words[:PROSE_SAMPLE]
        return sum(map(len, words)) > PROSE_LENGTH * len(words)

    @cached_property
    def is_sentences(self) -> bool:
        """Descriptions, and not lists or addresses."""
        words = self.column.words[:: len(self.column.words) // PROSE_SAMPLE + 1]
        ending = sum(bool(_SENTENCE_END.search(word)) and word.count(" ") > 2 for word in words)
        return "address" not in self.classes and (3 * ending > len(words) > 0 or self.is_prose)

    @cached_property
    def holds_keys(self) -> bool:
        """Such as BE_LiST36-0201, by which nobody calls a thing."""
        return bool(self.column.words) and all(map(_KEY.fullmatch, self.column.words[:SAMPLE]))

    @cached_property
    def node(self) -> Expression:
        return Leading(self.text.node) if self.text else ColumnName(self.name)

    @cached_property
    def span(self) -> tuple[float, float]:
        known = self.column.values[self.column.known]
        return (float(known.min()), float(known.max())) if len(known) else (np.nan, np.nan)

    @cached_property
    def grain(self) -> Grain:
        """Of a time: its shortest."""
        assert self.column.grains is not None
        return Grain(self.column.grains[self.column.known].max(initial=0))

    @cached_property
    def lists_its_values(self) -> bool:
        """Its header is 발생검거, and its cells 발생 and 검거."""
        return self.kind == "text" and 1 < self.distinct < 4 and all(word in self.name for word in self.column.words)

    @cached_property
    def numbered(self) -> dict[int, str]:
        """Its words by their number, where they are such as 01일 or 제3회."""
        words = self.column.words if len(self.column.words) <= MAX_NUMBERED_WORDS else ()
        return {int(found[1]): word for word in words if (found := _NUMBERED.fullmatch(word))}


def kinship(one: Field, other: Field) -> int:
    """The letters that their names share at the start or at the end, if those are more than one."""
    pairs = zip(one.name, other.name), zip(one.name[::-1], other.name[::-1])
    shared = max(len([*takewhile(lambda pair: pair[0] == pair[1], letters)]) for letters in pairs)
    return shared if shared > 1 else 0


def _variety(distinct: int, rows: int) -> str:
    if distinct == 1:
        return "constant"
    return "unique" if distinct >= 0.9 * rows else "few values" if distinct <= FEW_VALUES else "many values"


def _is_index(column: Column) -> bool:
    """It only numbers the rows."""
    values = column.values
    return column.kind == Kind.NUMBER and len(values) > 4 and bool(values[0] <= 1 and (np.diff(values) == 1).all())


def measures_named(one: Field, words: Words) -> dict[str, set[str]]:
    """In the order of the rows."""
    if one.kind != "text" or not 1 < one.distinct <= MAX_MEASURES:
        return {}
    rows = first_rows(*one.column.listed)
    names = [one.column.words[int(place)] for place in one.column.values[np.sort(rows)].tolist()]
    found = {
        name: named_classes(_BRACKETS.sub("", name).strip()[-HEAD_LETTERS:], words) & _OF_FIGURES for name in names
    }
    found = {name: own | unit_classes(stated_unit(unit_in_name(name))) for name, own in found.items()}
    # The 세 of 20~29세 is no tax, nor is 무료 a fee.
    only_look_so = {name for name in names if found[name] and (read_bracket(name) or name in _NO_FEES)}
    found |= {name: set() for name in only_look_so}
    return found if sum(map(bool, found.values())) >= MEASURE_SHARE * len(found) else {}


def named_classes(name: str, words: Words) -> set[str]:
    parts = words_of(_BRACKETS.sub(" ", split_camel_case(name))) or words_of(name)
    text, found = "".join(parts), set[str]()
    for part in parts:
        pieces = (
            part[start:end] for start in range(len(part)) for end in range(start + 2, min(len(part), start + 8) + 1)
        )
        for word in (part, part.removesuffix("s")) if part.isascii() else pieces:
            found |= words.classes.get(word, set())
    found |= set() if text[-2:-1].isdecimal() else words.classes.get(text[-1:], set())  # 4세 is no tax
    is_total = text[:1] == "총" or any(part in words.classes and "total" in words.classes[part] for part in parts[-2:])
    return found | {"total"} if is_total or text.endswith(("합계", "소계", "총계")) else found - {"total"}


def unit_classes(unit: Unit) -> set[str]:
    found = {"clock"} if unit == CLOCK else {"money"} if unit.is_money else set()
    return found | ({_UNIT_CLASSES[unit.dimension]} if unit.dimension in _UNIT_CLASSES else set())


def classes_of(column: Column, title: str, words: Words) -> set[str]:
    found = named_classes(title or column.name * (column.name not in _NAMELESS), words)
    if column.kind.is_time:
        return (found & {"birth", "opening", "closing"}) | {"time"}
    if column.kind == Kind.NUMBER:
        found -= OF_TEXTS | ({"money", "price"} if "rate" in found or column.units[0].is_count else set())
        found -= {"money", "price"} if _COUNTING.search(_BRACKETS.sub("", column.name).strip()) else set()
        return found | unit_classes(column.units[0])
    found |= place_levels(column.words[:: len(column.words) // SAMPLE + 1])
    return found & {*OF_TEXTS, *PLACE_ENDINGS, "rank", "duration"}


def place_levels(names: Sequence[str]) -> set[str]:
    for level, endings in PLACE_ENDINGS.items():
        fitting = [name for name in names if " " not in name and name.endswith(endings)]
        fitting += [name for name in names if name in PROVINCE_OF and name not in fitting] * (level == "province")
        if len(names) > 2 and len(fitting) >= 0.7 * len(names):
            return {level, "place"}
    return set()


def _follows_another_date(one: Field, peers: Sequence[Field]) -> bool:
    """Each day's figures are entered three days later, under 등록일자."""
    if one.kind != "time" or not _ENTERED.search(one.name) or peers[0] is one:
        return False
    lags = (one.column.values - peers[0].column.values)[one.column.known & peers[0].column.known]
    return bool(len(lags) and lags.min() >= 0 and lags.max() <= 7 * DAY)


def traits_of(one: Field, peers: Sequence[Field], rows: int) -> list[str]:
    """Its kind, how varied it is, and then whatever else holds. `peers` are those of its kind."""
    column, is_number, sample = one.column, one.kind == "number", one.column.words[:SAMPLE]
    signs = {
        f"only {one.kind}": len(peers) == 1,
        f"first {one.kind}": len(peers) > 1 and peers[0] is one,
        f"last {one.kind}": len(peers) > 1 and peers[-1] is one,
        "leftmost": not one.place,
        "melted": one.is_melted,
        "has totals": one.totals,
        "sparse": 2 * column.known.sum() < len(column),
        "long": sum(map(len, sample)) > LONG_TEXT * len(sample),
        "serial": is_number and UNMEASURED.search(one.name),
        "stamp": (_STAMP.search(one.name) and one.distinct <= 3) or _follows_another_date(one, peers),
        "earlier": _EARLIER.search(one.name),
        "lists": sum(bool(_LIST.search(word)) for word in sample) > LISTS_SHARE * len(sample),
        "signed": is_number and one.span[0] < 0 < one.span[1],
        "index": _is_index(column),
        "names measures": one.measures,
        "percentages": is_number and column.decimals != 0 and 0 <= one.span[0] <= one.span[1] <= 100,
        "nameless": (one.is_melted and one.name == VALUE_NAME) or (is_number and one.name in _NAMELESS),
    }
    called = [f"called {word}" for word in words_of(_BRACKETS.sub("", one.name))[-1:] if word.isalpha()]
    variety = _variety(one.distinct, rows) if one.distinct else "empty"
    return [one.kind, variety, *(name for name, holds in signs.items() if holds), *called]
