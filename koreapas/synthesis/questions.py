"""Korean questions on a table, each with exactly one true answer or, on purpose, none."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from koreapas.answers.places import unit_of
from koreapas.datasets.example import Example
from koreapas.encoding import lexicon as words
from koreapas.encoding.cues import TOTAL
from koreapas.synthesis.unanswerable import withhold
from koreapas.synthesis.wording import Wording
from koreapas.tables.table import Table
from koreapas.values.column import MISSING, read_column

MAX_KEY_LENGTH = 40
TRIES = 8  # for each question that is wanted
UNANSWERABLE_SHARE = 0.15

_DATED = re.compile(r"(\d{4}년(?: \d\d?월)?)(?: (.+))?")
_COUNTER = re.compile(r"[\d,.]+ ?([가-힣])")


@dataclass(frozen=True)
class _Pick:
    """A row, and how a question picks it out."""

    row: int
    conditions: list[str]  # each stands before a noun
    used: set[int]  # columns that the question gives away, and so cannot ask for
    name: str = ""  # the row's own name, if it is said


class _Generator:
    def __init__(self, table: Table, wording: Wording) -> None:
        self.table, self.wording, self.rng = table, wording, wording.rng
        self.columns = [table.column(column) for column in range(len(table.header))]
        self.values = [read_column(cells) for cells in self.columns]
        self.counts = [Counter(cells) for cells in self.columns]
        self.askable = [column for column, name in enumerate(table.header) if any(map(str.isalnum, name))]
        self.plain = [c for c in self.askable if "remark" not in words.kinds(wording.lexicon, table.header[c])]
        self.naming = self._naming_columns()
        self.ordinary = [row for row, cells in enumerate(table.rows) if not any(map(TOTAL.fullmatch, cells[:2]))]

    def _naming_columns(self) -> list[int]:
        """The first column of distinct words; failing that, the leading columns that together tell rows apart."""
        rows = len(self.table.rows)
        texts = [column for column in range(min(4, len(self.columns))) if self.values[column].kind == "text"]
        for column in texts:
            if len(self.counts[column].keys() - MISSING) == rows:
                return [column]
        for width in range(1, min(4, len(self.columns))):
            if len(set(zip(*self.columns[:width]))) == rows:
                return [column for column in range(width) if len(self.counts[column]) > 1] or [0]
        return texts[:1] or [0]

    def question(self) -> tuple[str, int, int] | None:
        kinds: list[Callable[[], _Pick | None]] = [
            self._by_name,
            self._by_keys,
            self._by_order,
            self._by_place,
            self._by_neighbour,
        ]
        pick = self.rng.choices(kinds, [34, 28, 24, 10, 4])[0]()
        if pick is None:
            return None
        cells, name = self.table.rows[pick.row], self.naming[-1]
        free = [column for column in self.askable if column not in pick.used and cells[column].lower() not in MISSING]
        if not free:
            return None
        weights = [len(free) * 1.5 if column == name else 1 if column in self.plain else 0.2 for column in free]
        column = self.rng.choices(free, weights)[0]
        return self.wording.with_title(self._ask(pick, column), self.table.heading), pick.row, column

    def _word(self, column: int, synonym_chance: float = 0.3) -> str:
        others = self.table.header[:column] + self.table.header[column + 1 :]
        return self.wording.header(self.table.header[column], others, synonym_chance)

    def _key(self, row: int, column: int) -> str:
        return self.wording.key(self.table.rows[row][column], self.columns[column], self.values[column].kind)

    def _verb(self) -> str:
        return self.rng.choice(self.wording.suited("verbs", self.table.header[self.naming[-1]]) or [""])

    def _noun(self) -> str:
        """What a row is: 상품 under 상품명, and 사람 under 이름."""
        header = self.table.header[self.naming[-1]]
        nouns = self.wording.templates["nouns"].get(header)
        return self.rng.choice(nouns) if nouns else self._word(self.naming[-1], 0.5).removesuffix("명") or "것"

    def _condition(self, row: int, column: int) -> str | None:
        cell = self.table.rows[row][column]
        if cell.lower() in MISSING or len(cell) > MAX_KEY_LENGTH:
            return None
        suited = self.wording.suited("conditions", self.table.header[column])
        # A bare number says nothing without its header.
        if not suited or self.wording.chance(0.15) or (cell.isdecimal() and len(cell) < 4):
            suited = list(self.wording.templates["conditions"]["*"])
        return self.wording.fill(suited, key=self._key(row, column), word=self._word(column, 0.1), verb=self._verb())

    def _rows_like(self, row: int, columns: list[int]) -> list[int]:
        wanted = self.table.rows[row]
        return [other for other, cells in enumerate(self.table.rows) if all(cells[c] == wanted[c] for c in columns)]

    def _name(self, row: int) -> str | None:
        cells = [self.table.rows[row][column] for column in self.naming]
        if any(cell.lower() in MISSING or len(cell) > MAX_KEY_LENGTH for cell in cells) or self._rows_like(
            row, self.naming
        ) != [row]:
            return None
        return " ".join(dict.fromkeys(self._key(row, column) for column in self.naming))

    def _by_name(self) -> _Pick | None:
        row = self.rng.randrange(len(self.table.rows))
        if not (name := self._name(row)):
            return None
        # People often add a clue that they do not need.
        spare = [column for column in self.plain if column not in self.naming and self.values[column].kind != "number"]
        spare += [column for column in self.plain[:1] if column not in self.naming]
        extra = self.rng.sample(spare, 1) if spare and self.wording.chance(0.3) else []
        conditions = [condition for column in extra if (condition := self._condition(row, column))]
        return _Pick(row, conditions, {*self.naming, *extra}, name)

    def _by_keys(self) -> _Pick | None:
        row, usable = self.rng.randrange(len(self.table.rows)), [c for c in self.plain if c != self.naming[-1]]
        keys = sorted(self.rng.sample(usable, min(len(usable), self.rng.choice([1, 1, 2]))))
        if sum(self.values[c].kind == "number" and c > 0 for c in keys) and self.wording.chance(0.6):
            return None  # people seldom pick a row by one of its measurements
        conditions = [self._condition(row, column) for column in keys]
        if not keys or None in conditions or self._rows_like(row, keys) != [row]:
            return None
        *earlier, last = self.rng.sample([*filter(None, conditions)], len(keys))
        return _Pick(row, [*(re.sub("인$", "이고", condition) for condition in earlier), last], set(keys))

    def _scope(self) -> tuple[list[int], list[str], set[int]]:
        """All the rows but totals, or those that share a value: with that condition, and its column."""
        groups = [
            c
            for c in self.plain
            if self.values[c].kind == "text" and 1 < len(self.counts[c]) < 0.7 * len(self.ordinary)
        ]
        if groups and self.wording.chance(0.3):
            row, column = self.rng.choice(self.ordinary), self.rng.choice(groups)
            if condition := self._condition(row, column):
                return sorted({*self._rows_like(row, [column])} & {*self.ordinary}), [condition], {column}
        return self.ordinary, [], set()

    def _by_order(self) -> _Pick | None:
        """A superlative or an ordinal. Ranks and serial numbers are left to `_by_place`: 높은 순위 is a low number."""
        ordered = [c for c in self.plain if self.values[c].kind != "text" and c not in self.naming and c > 0]
        ordered = [
            c for c in ordered if not words.keys_in(self.table.header[c], ["순위", "대수", "번호", "코드", "화수"])
        ]
        if not ordered:
            return None
        column, (rows, conditions, used) = self.rng.choice(ordered), self._scope()
        ranks, highest, nth = (
            self.values[column].ranks[rows],
            self.wording.chance(0.6),
            self.rng.choices([1, 2, 3], [12, 2, 1])[0],
        )
        distinct, counts = (part[:: -1 if highest else 1] for part in np.unique(ranks[ranks > 0], return_counts=True))
        if len(distinct) <= nth or (counts[:nth] > 1).any():
            return None
        is_number = (
            self.values[column].kind == "number" and self.wording.kind(self.table.header[column], "number") != "when"
        )
        order = (("earliest", "latest"), ("lowest", "highest"))[is_number][highest]
        most = {1: self.rng.choice(["가장", "제일"]), 2: "두 번째로", 3: "세 번째로"}[nth]
        phrase = self.wording.phrase("orders", order, word=self._word(column, 0.4), most=most)
        return _Pick(rows[int(np.flatnonzero(ranks == distinct[nth - 1])[0])], [*conditions, phrase], used | {column})

    def _runs_forward(self) -> bool:
        """The rows are listed in the order of time or of their numbers, so that first and next have a meaning."""
        for values in self.values[:3]:
            ranks = values.ranks[self.ordinary]
            if len(ranks) > 2 and ranks.all() and ranks[-1] > ranks[0] and (np.diff(ranks) >= 0).all():
                return True
        return False

    def _by_place(self) -> _Pick | None:
        rows, conditions, used = self._scope()
        if len(rows) < 2 or not self._runs_forward():
            return None
        end = self.rng.choice(["first", "first", "last"])
        return _Pick(rows[-(end == "last")], [*conditions, self.wording.phrase("orders", end, verb=self._verb())], used)

    def _by_neighbour(self) -> _Pick | None:
        row, step = self.rng.randrange(len(self.table.rows)), self.rng.choice([1, -1])
        if not (name := self._name(row)) or row + step not in self.ordinary or not self._runs_forward():
            return None
        return _Pick(row + step, [self.wording.phrase("orders", "next" if step > 0 else "previous", key=name)], set())

    def _ask(self, pick: _Pick, column: int) -> str:
        wording, header = self.wording, self.table.header[column]
        kind = wording.kind(header, self.values[column].kind)
        ending = kind if wording.chance(0.7) else "any"
        if column == self.naming[-1]:
            noun, word = self._noun(), self._word(column, 0)
            if self.values[column].kind == "text" and wording.chance(0.35):
                noun += f"{self.rng.choice(['의', ''])} {'이름' if noun in word else word}"  # 영화 제목, 팀의 이름
            return " ".join([*pick.conditions, wording.phrase("endings", ending, word=noun)])
        row = " ".join([*pick.conditions, pick.name or self._noun()])
        asks = wording.suited("asks", header)
        is_alone = not any(
            set(asks) & set(wording.suited("asks", other)) for other in self.table.header if other != header
        )
        if asks and is_alone and len(header) <= 5 and wording.chance(0.4):
            return wording.fill(asks, row=row)
        word = self._word(column)
        # A header that begins with a date is said before the row as often as after it.
        if (dated := _DATED.fullmatch(word)) and wording.chance(0.8):
            word, row = (
                dated[2] or self._measure(),
                self.rng.choice([f"{dated[1]} {row}", f"{dated[1]}에 {row}", f"{row} {dated[1]}"]),
            )
        elif kind == "amount" and wording.chance(0.2):
            word = f"{word} {self._measure()}"
        written = _COUNTER.fullmatch(self.table.rows[pick.row][column])
        counter = written[1] if written else unit_of(self.table, pick.row, column) or ""
        ending = (
            "counted"
            if ending == "amount" and re.fullmatch("[가-힣]{1,2}", counter) and wording.chance(0.6)
            else ending
        )
        return f"{row}{self.rng.choice(['의', '의', ''])} {wording.phrase('endings', ending, word=word, key=counter)}"

    def _measure(self) -> str:
        """What the figures are, as people add it to a header."""
        return self.rng.choice([*self.table.heading.split()[-1:], "실적", "규모", "숫자"])


def generate_questions(
    table: Table, count: int, wording: Wording, name: str, unanswerable: float = UNANSWERABLE_SHARE
) -> list[Example]:
    """Up to `count` distinct questions; about that share of them are on a copy of the table that lacks the answer."""
    if not table.rows or len(table.header) < 2:
        return []
    generator = _Generator(table, wording)
    found: dict[str, Example] = {}
    for _ in range(TRIES * count):
        if len(found) < count and (made := generator.question()):
            question, row, column = made
            example = Example(f"{name}-{len(found)}", question, table, table.rows[row][column], cell=(row, column))
            if wording.chance(unanswerable):
                example = withhold(example, wording) or example
            found.setdefault(example.question, replace(example, id=f"{name}-{len(found)}"))
    return list(found.values())
