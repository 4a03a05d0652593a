"""A table as a questioner sees it: what its rows and columns are called."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from koreapas.answers.operations import Cells
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.generation.questions.wording import Wording, without_brackets
from koreapas.language import lexicon as words
from koreapas.tables.stated_units import unit_of
from koreapas.tables.table import Table
from koreapas.values.column import MISSING
from koreapas.values.units import written_unit

MAX_KEY_LENGTH = 40


class Subject:
    def __init__(self, table: Table, wording: Wording) -> None:
        self.table, self.wording, self.rng = table, wording, wording.rng
        self.columns = [table.column(column) for column in range(len(table.header))]
        self.indexed = IndexedTable(table)
        self.values = [self.indexed.values(column) for column in range(len(table.header))]
        self.counts = [Counter(cells) for cells in self.columns]
        self.askable = [column for column, name in enumerate(table.header) if any(map(str.isalnum, name))]
        self.plain = [c for c in self.askable if "remark" not in words.kinds(wording.lexicon, table.header[c])]
        self.naming = self._naming_columns()
        self.ordinary = np.flatnonzero(~self.indexed.totals).tolist()
        self.figures = [c for c in self.plain if self.indexed.is_measured(c) and c not in self.naming]
        repeating = [c for c in self.plain if 1 < len(self.counts[c]) < 0.7 * len(self.ordinary)]
        self.groups = [c for c in repeating if any(map(str.isalpha, self.columns[c][0])) and c not in self.figures]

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

    def word(self, column: int, synonym_chance: float = 0.3) -> str:
        others = self.table.header[:column] + self.table.header[column + 1 :]
        return self.wording.header(self.table.header[column], others, synonym_chance)

    def key(self, row: int, column: int) -> str:
        return self.wording.key(self.table.rows[row][column], self.columns[column], self.values[column].kind)

    def verb(self) -> str:
        return self.rng.choice(self.wording.suited("verbs", self.table.header[self.naming[-1]]) or [""])

    def noun(self) -> str:
        """What a row is: 상품 under 상품명, and 사람 under 이름."""
        header = self.table.header[self.naming[-1]]
        nouns = self.wording.templates["nouns"].get(header)
        return self.rng.choice(nouns) if nouns else self.word(self.naming[-1], 0.5).removesuffix("명") or "것"

    def condition(self, row: int, column: int) -> str | None:
        cell = self.table.rows[row][column]
        if cell.lower() in MISSING or len(cell) > MAX_KEY_LENGTH:
            return None
        suited = self.wording.suited("conditions", self.table.header[column])
        # A bare number says nothing without its header.
        if not suited or self.wording.chance(0.15) or (cell.isdecimal() and len(cell) < 4):
            suited = list(self.wording.templates["conditions"]["*"])
        return self.wording.fill(suited, key=self.key(row, column), word=self.word(column, 0.1), verb=self.verb())

    def rows_like(self, row: int, columns: list[int]) -> list[int]:
        wanted = self.table.rows[row]
        return [other for other, cells in enumerate(self.table.rows) if all(cells[c] == wanted[c] for c in columns)]

    def name(self, row: int) -> str | None:
        cells = [self.table.rows[row][column] for column in self.naming]
        if any(cell.lower() in MISSING or len(cell) > MAX_KEY_LENGTH for cell in cells) or self.rows_like(
            row, self.naming
        ) != [row]:
            return None
        return " ".join(dict.fromkeys(self.key(row, column) for column in self.naming))

    def measure(self) -> str:
        """What the figures are, as people add it to a header."""
        return self.rng.choice([*without_brackets(self.table.heading).split()[-1:], "실적", "규모", "숫자"])

    def say(self, name: str, **parts: str) -> str:
        return self.wording.phrase("computing", name, **parts)

    def thing(self) -> str:
        return self.noun() if self.wording.chance(0.65) else self.say("things")

    def figure(self, column: int) -> str:
        word = self.word(column, 0.15)
        return f"{word} {self.measure()}" if self.wording.chance(0.6 if word[0].isdecimal() else 0.15) else word

    def counter(self, column: int) -> str:
        row = self.ordinary[0]
        name = written_unit(self.table.rows[row][column]).name or unit_of(self.table, row, column) or ""
        return name if "가" <= name[-1:] <= "힣" else self.rng.choice(["개", "명", "건", "점"])

    def row_counter(self) -> str:
        kinds = words.kinds(self.wording.lexicon, self.table.header[self.naming[-1]])
        return "명" if "who" in kinds else self.rng.choice(["번", "개"]) if "when" in kinds else self.say("counters")

    def at(self, rows: Sequence[int], *columns: int) -> Cells:
        return tuple((row, column) for row in rows for column in columns)
