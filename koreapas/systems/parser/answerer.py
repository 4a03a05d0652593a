"""Putting questions to the parser."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from koreapas.answers.answer import Choice
from koreapas.answers.operations import Result
from koreapas.datasets.example import Example, threads
from koreapas.encoding.examples import by_table
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.language.words import Words
from koreapas.parsing.network import Network
from koreapas.parsing.parse import Parse
from koreapas.parsing.profile import Profile
from koreapas.parsing.reading import Context, Linked
from koreapas.systems.parser.decision import Decision
from koreapas.systems.parser.settings import ParserHeadSettings
from koreapas.systems.system import Asked

MAX_TABLES = 4  # that are parsed
NEARLY_BEST = 2  # letters of the question that a table may lack, beside the one that has most
STAYS = 3  # letters that the table of the turn before counts as having

Memory = Mapping[int, Context]  # by the number of the table that was answered from


@dataclass(eq=False)
class ParserAnswerer:
    network: Network
    words: Words
    settings: ParserHeadSettings
    _profiles: WeakKeyDictionary[IndexedTable, Profile] = field(default_factory=WeakKeyDictionary)

    def answer(
        self, question: str, tables: Mapping[int, IndexedTable], threshold: float | None, memory: Memory | None
    ) -> Asked:
        decision = self.decide(question, tables, memory)
        answer = decision.answer(threshold)
        if answer.text is not None:
            return Asked(answer, decision.memory(threshold))
        # What it was probably about still holds for a follow-up, which would otherwise be taken for the whole table.
        return Asked(answer, memory if memory and answer.unread else decision.memory(None) or memory)

    def decide(
        self,
        question: str,
        tables: Mapping[int, IndexedTable],
        memory: Memory | None,
        today: datetime.date | None = None,
    ) -> Decision:
        memory, today = memory or {}, today or datetime.date.today()
        linked = {
            number: Linked(question, self._profile(table), memory.get(number), today)
            for number, table in tables.items()
        }
        letters = {number: one.linked_letters + STAYS * (number in memory) for number, one in linked.items()}
        likeliest = sorted(linked, key=lambda number: -letters[number])[:MAX_TABLES]
        parses = {
            number: Parse.of(linked[number], self.network, self.settings.parser.answering)
            for number in likeliest
            if number in memory or letters[number] >= letters[likeliest[0]] - NEARLY_BEST
        }
        return Decision(question, parses, self.settings.calibration)

    def choose(self, examples: Sequence[Example]) -> Iterator[tuple[int, dict[str, Choice]]]:
        for indexed, indices in by_table(examples):
            for thread in threads(examples, indices):
                first, tables = examples[thread[0]], {0: indexed}
                # In a conversation the true answer before is not looked at.
                memory = self.answer(first.previous.question, tables, None, None).memory if first.previous else None
                for index in thread:
                    decision = self.decide(examples[index].question, tables, memory, examples[index].asked_on)
                    memory = decision.memory(None) or memory
                    yield index, {self.settings.score_set: _choice(decision)}

    def _profile(self, indexed: IndexedTable) -> Profile:
        if indexed not in self._profiles:
            self._profiles[indexed] = Profile(indexed.table, self.words)
        return self._profiles[indexed]


def _choice(decision: Decision) -> Choice:
    if not (best := decision.best(None)):
        return Choice(0, 0, "", 0.0)
    candidate, text = best.candidate, ", ".join(best.candidate.items)
    cells = tuple(candidate.cells)
    result = Result(candidate.query.operation, cells, tuple(candidate.items), text)
    return Choice(*(cells[0] if cells else (0, 0)), text, best.confidence, result, str(candidate.query))
