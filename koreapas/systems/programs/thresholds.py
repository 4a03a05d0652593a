"""The numbers and dates of a question, in the terms of the column that they are compared with."""

import re
from dataclasses import dataclass

from koreapas.encoding.indexed_table import IndexedTable
from koreapas.systems.programs.question import Question, Span
from koreapas.tables.stated_units import unit_of
from koreapas.values.amounts import amount_in_digits, amount_in_words
from koreapas.values.mentions import Mention, mentions_at
from koreapas.values.units import MEASURE, RACE_TIME, stated_unit, written_unit

MAX_THRESHOLDS = 4
CUE_DISTANCE = 4  # units from a number to the word that says how to compare, which leaves room for 명보다

_START = re.compile(
    r"(?<![\d.,:])\d|(?<![a-z])[a-z]{3,}|(?<![가-힣\d])[가-힣]+(?= ?[가-힣]{0,2} ?(?:이상|이하|미만|초과|넘))"
)
_DECADE = re.compile(r"(\d{3}0)(?:년대|'?s\b)")
_NEGATIVE = re.compile(r"(?:(?<!\w)-|영하 ?|마이너스 ?)$")


@dataclass(frozen=True)
class Threshold:
    span: Span
    text: str
    mentions: list[Mention]
    written: float | None  # the amount before any unit is applied
    has_measure: bool  # such as km
    has_counter: bool  # a scale or a counter, such as 만 or 명
    in_words: bool
    relation: str | None  # if a word of the lexicon gives it

    def bounds(self, indexed: IndexedTable, column: int) -> tuple[float, float] | None:
        """The values of that column which it equals."""
        values = indexed.values(column)
        mention = next((mention for mention in self.mentions if mention.kind == values.kind), None)
        if mention is None or values.kind != "number" or self.written is None:
            return (mention.low, mention.high) if mention else None
        row = int(values.ranks.argmax())
        written = written_unit(indexed.table.rows[row][column])
        stated = stated_unit(unit_of(indexed.table, row, column) or "")
        if written.name:
            value = mention.low if self.has_measure else self.written * written.size
        elif self.has_measure and stated.dimension not in (None, "count"):
            value = mention.low / stated.size
        else:  # 50만 명 is 500 in a column of 천 명
            value = self.written / (stated.size / written_unit(f"1{stated.name}").size if self.has_counter else 1)
        return round(value, 9), round(value, 9)


def find_thresholds(question: Question) -> list[Threshold]:
    text, cues = question.text, question.cues("comparisons")
    thresholds: list[Threshold] = []
    end = 0
    for found in _START.finditer(text):
        start, in_words = found.start(), not found[0].isdecimal()
        if start < end:
            continue
        (mentions, end), amount = mentions_at(text, start), amount_in_digits(text, start)
        if decade := _DECADE.match(text, start):
            low, amount, end = int(decade[1]), None, decade.end()
            mentions = [Mention("number", low, low + 9), Mention("date", low * 10_000, low * 10_000 + 99_999)]
        elif in_words and not mentions and (number := amount_in_words(found[0])) is not None:
            mentions, amount, end = [Mention("number", number, number)], (number, found.end()), found.end()
        if not mentions:
            continue
        sign = _NEGATIVE.search(text, max(0, start - 5), start) if amount else None
        if amount and sign:
            mentions, amount = [Mention("number", -one.low, -one.high) for one in mentions], (-amount[0], amount[1])
        span = question.span(start, max(end, start + 1))
        shown = (sign[0] if sign else "") + text[start : max(end, start + 1)].strip()
        after = [(cue.start, -cue.end, key) for key, cue in cues if 0 <= cue.start - span.end < CUE_DISTANCE]
        has_measure = bool(amount and MEASURE.match(text, amount[1])) and mentions[0].kind != "date"
        thresholds.append(
            Threshold(
                span,
                shown,
                mentions,
                written=amount[0] if amount and not RACE_TIME.match(text, start) else None,
                has_measure=has_measure,
                has_counter=bool(amount and re.search("[십백천만억조]|[명원건개]", text[start : amount[1] + 1])),
                in_words=in_words,
                relation=min(after)[2] if after else None,
            )
        )
    return sorted(thresholds, key=lambda one: (one.relation is None, one.in_words))[:MAX_THRESHOLDS]
