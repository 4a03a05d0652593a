"""Korean questions on a table, each with exactly one true answer or, on purpose, none."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from koreapas.datasets.example import Example
from koreapas.generation.questions.subject import Subject
from koreapas.generation.questions.unanswerable import withhold
from koreapas.generation.questions.wording import Wording
from koreapas.language import lexicon as words
from koreapas.language.terms import cell_terms
from koreapas.tables.stated_units import unit_of
from koreapas.tables.table import Table
from koreapas.values.column import MISSING

TRIES = 8  # for each question that is wanted
UNANSWERABLE_SHARE = 0.15

_DATED = re.compile(r"(\d{4}년(?: \d\d?월)?)(?: (.+))?")
_COUNTER = re.compile(r"[\d,.]+ ?([가-힣])")


@dataclass(frozen=True)
class Pick:
    """A row, and how a question picks it out."""

    row: int
    conditions: list[str]  # each stands before a noun
    used: set[int]  # columns that the question gives away, and so cannot ask for
    name: str = ""  # the row's own name, if it is said


class Lookups:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.table, self.wording, self.rng = subject, subject.table, subject.wording, subject.rng

    def question(self) -> tuple[str, int, int] | None:
        kinds: list[Callable[[], Pick | None]] = [
            self.by_name,
            self._by_keys,
            self.by_order,
            self._by_place,
            self._by_neighbour,
        ]
        pick = self.rng.choices(kinds, [34, 28, 24, 10, 4])[0]()
        if pick is None:
            return None
        cells, name = self.table.rows[pick.row], self.subject.naming[-1]
        free = [
            column
            for column in self.subject.askable
            if column not in pick.used and cells[column].lower() not in MISSING
        ]
        if not free:
            return None
        weights = [len(free) * 1.5 if column == name else 1 if column in self.subject.plain else 0.2 for column in free]
        column = self.rng.choices(free, weights)[0]
        return self.wording.with_title(self.ask(pick, column), self.table.heading), pick.row, column

    def foreign_question(self) -> str | None:
        """Of a row that the table has, about something that none of its columns is."""
        wording, name = self.wording, self.subject.name(self.rng.randrange(len(self.table.rows)))
        word = self.rng.choice([*wording.templates["frames"]["foreign"], *wording.lexicon["synonyms"]])
        ours = {one for header in self.table.header for one in (header, *words.synonyms(wording.lexicon, header))}
        theirs = [word, *words.synonyms(wording.lexicon, word)]
        is_akin = any(cell_terms(one) & cell_terms(other) for one in (*ours, self.table.title) for other in theirs)
        if not name or is_akin or len(word) < 2 or len(self.subject.plain) < len(self.subject.naming) + 2:
            return None
        kind = wording.kind(word, self.rng.choice(["text", "number"]))
        ending = self.rng.choice([kind, kind, "any", *["counted"] * (kind == "amount")])
        if wording.chance(0.15):  # 사기 발생, beside 절도 발생
            word = " ".join([word, *self.table.header[self.rng.choice(self.subject.plain)].split()[1:2]])
        asked = wording.phrase("endings", ending, word=word, key=self.rng.choice("개명건"))
        return f"{name}{self.rng.choice(['의', ''])} {asked}"

    def by_name(self) -> Pick | None:
        row = self.rng.randrange(len(self.table.rows))
        if not (name := self.subject.name(row)):
            return None
        # People often add a clue that they do not need.
        spare = [
            column
            for column in self.subject.plain
            if column not in self.subject.naming and self.subject.values[column].kind != "number"
        ]
        spare += [column for column in self.subject.plain[:1] if column not in self.subject.naming]
        extra = self.rng.sample(spare, 1) if spare and self.wording.chance(0.3) else []
        conditions = [condition for column in extra if (condition := self.subject.condition(row, column))]
        return Pick(row, conditions, {*self.subject.naming, *extra}, name)

    def _by_keys(self) -> Pick | None:
        row, usable = (
            self.rng.randrange(len(self.table.rows)),
            [c for c in self.subject.plain if c != self.subject.naming[-1]],
        )
        keys = sorted(self.rng.sample(usable, min(len(usable), self.rng.choice([1, 1, 2]))))
        if sum(self.subject.values[c].kind == "number" and c > 0 for c in keys) and self.wording.chance(0.6):
            return None  # people seldom pick a row by one of its measurements
        conditions = [self.subject.condition(row, column) for column in keys]
        if not keys or None in conditions or self.subject.rows_like(row, keys) != [row]:
            return None
        *earlier, last = self.rng.sample([*filter(None, conditions)], len(keys))
        return Pick(row, [*(re.sub("인$", "이고", condition) for condition in earlier), last], set(keys))

    def _scope(self) -> tuple[list[int], list[str], set[int]]:
        """All the rows but totals, or those that share a value: with that condition, and its column."""
        groups = [
            c
            for c in self.subject.plain
            if self.subject.values[c].kind == "text"
            and 1 < len(self.subject.counts[c]) < 0.7 * len(self.subject.ordinary)
        ]
        if groups and self.wording.chance(0.3):
            row, column = self.rng.choice(self.subject.ordinary), self.rng.choice(groups)
            if condition := self.subject.condition(row, column):
                return (
                    sorted({*self.subject.rows_like(row, [column])} & {*self.subject.ordinary}),
                    [condition],
                    {column},
                )
        return self.subject.ordinary, [], set()

    def by_order(self) -> Pick | None:
        """A superlative or an ordinal. Ranks and serial numbers are left to `_by_place`: 높은 순위 is a low number."""
        ordered = [
            c
            for c in self.subject.plain
            if self.subject.values[c].kind != "text" and c not in self.subject.naming and c > 0
        ]
        ordered = [
            c for c in ordered if not words.keys_in(self.table.header[c], ["순위", "대수", "번호", "코드", "화수"])
        ]
        if not ordered:
            return None
        column, (rows, conditions, used) = self.rng.choice(ordered), self._scope()
        ranks, highest, nth = (
            self.subject.values[column].ranks[rows],
            self.wording.chance(0.6),
            self.rng.choices([1, 2, 3], [12, 2, 1])[0],
        )
        distinct, counts = (part[:: -1 if highest else 1] for part in np.unique(ranks[ranks > 0], return_counts=True))
        if len(distinct) <= nth or (counts[:nth] > 1).any():
            return None
        is_number = (
            self.subject.values[column].kind == "number"
            and self.wording.kind(self.table.header[column], "number") != "when"
        )
        order = (("earliest", "latest"), ("lowest", "highest"))[is_number][highest]
        most = {1: self.rng.choice(["가장", "제일"]), 2: "두 번째로", 3: "세 번째로"}[nth]
        phrase = self.wording.phrase("orders", order, word=self.subject.word(column, 0.4), most=most)
        return Pick(rows[int(np.flatnonzero(ranks == distinct[nth - 1])[0])], [*conditions, phrase], used | {column})

    def _runs_forward(self) -> bool:
        """The rows are listed in the order of time or of their numbers, so that first and next have a meaning."""
        for values in self.subject.values[:3]:
            ranks = values.ranks[self.subject.ordinary]
            if len(ranks) > 2 and ranks.all() and ranks[-1] > ranks[0] and (np.diff(ranks) >= 0).all():
                return True
        return False

    def _by_place(self) -> Pick | None:
        rows, conditions, used = self._scope()
        if len(rows) < 2 or not self._runs_forward():
            return None
        end = self.rng.choice(["first", "first", "last"])
        return Pick(
            rows[-(end == "last")], [*conditions, self.wording.phrase("orders", end, verb=self.subject.verb())], used
        )

    def _by_neighbour(self) -> Pick | None:
        row, step = self.rng.randrange(len(self.table.rows)), self.rng.choice([1, -1])
        if not (name := self.subject.name(row)) or row + step not in self.subject.ordinary or not self._runs_forward():
            return None
        return Pick(row + step, [self.wording.phrase("orders", "next" if step > 0 else "previous", key=name)], set())

    def ask(self, pick: Pick, column: int) -> str:
        wording, header = self.wording, self.table.header[column]
        kind = wording.kind(header, self.subject.values[column].kind)
        ending = kind if wording.chance(0.7) else "any"
        if column == self.subject.naming[-1]:
            noun, word = self.subject.noun(), self.subject.word(column, 0)
            if self.subject.values[column].kind == "text" and wording.chance(0.35):
                noun += f"{self.rng.choice(['의', ''])} {'이름' if noun in word else word}"  # 영화 제목, 팀의 이름
            return " ".join([*pick.conditions, wording.phrase("endings", ending, word=noun)])
        row = " ".join([*pick.conditions, pick.name or self.subject.noun()])
        asks = wording.suited("asks", header)
        is_alone = not any(
            set(asks) & set(wording.suited("asks", other)) for other in self.table.header if other != header
        )
        if asks and is_alone and len(header) <= 5 and wording.chance(0.4):
            return wording.fill(asks, row=row)
        word = self.subject.word(column)
        # A header that begins with a date is said before the row as often as after it.
        if (dated := _DATED.fullmatch(word)) and wording.chance(0.8):
            word, row = (
                dated[2] or self.subject.measure(),
                self.rng.choice([f"{dated[1]} {row}", f"{dated[1]}에 {row}", f"{row} {dated[1]}"]),
            )
        elif kind == "amount" and wording.chance(0.2):
            word = f"{word} {self.subject.measure()}"
        written = _COUNTER.fullmatch(self.table.rows[pick.row][column])
        counter = written[1] if written else unit_of(self.table, pick.row, column) or ""
        ending = (
            "counted"
            if ending == "amount" and re.fullmatch("[가-힣]{1,2}", counter) and wording.chance(0.6)
            else ending
        )
        return f"{row}{self.rng.choice(['의', '의', ''])} {wording.phrase('endings', ending, word=word, key=counter)}"


def generate_questions(
    table: Table, count: int, wording: Wording, name: str, unanswerable: float = UNANSWERABLE_SHARE
) -> list[Example]:
    """Up to `count` distinct questions; about that share of them ask for a row or a column that their table lacks."""
    if not table.rows or len(table.header) < 2:
        return []
    generator = Lookups(Subject(table, wording))
    found: dict[str, Example] = {}
    for _ in range(TRIES * count):
        if len(found) < count and (made := generator.question()):
            question, row, column = made
            example = Example(f"{name}-{len(found)}", question, table, table.rows[row][column], cell=(row, column))
            if wording.chance(unanswerable):
                example = withhold(example, wording) or example
            elif wording.chance(unanswerable / 2) and (foreign := generator.foreign_question()):
                example = Example("", foreign, table, "", missing="attribute")
            found.setdefault(example.question, replace(example, id=f"{name}-{len(found)}"))
    return list(found.values())
