"""Putting questions to the parser."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from koreapas.answers.answer import Choice
from koreapas.answers.hitab import unrounded
from koreapas.answers.of_result import unread_warnings
from koreapas.answers.operations import Result
from koreapas.datasets.example import Example, threads
from koreapas.encoding.examples import by_table
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.language.words import Words
from koreapas.parsing.network import Network
from koreapas.parsing.parse import Parse
from koreapas.systems.parser.decision import Decision
from koreapas.systems.parser.desk import Desk, Memory
from koreapas.systems.parser.settings import ParserHeadSettings
from koreapas.systems.system import Asked


@dataclass(eq=False)
class ParserAnswerer:
    network: Network
    words: Words
    settings: ParserHeadSettings
    _desks: WeakKeyDictionary[IndexedTable, Desk] = field(default_factory=WeakKeyDictionary)  # by their first table

    def answer(
        self, question: str, tables: Mapping[int, IndexedTable], threshold: float | None, memory: Memory | None
    ) -> Asked:
        decision = self.decide(question, tables, memory)
        answer = decision.answer(threshold)
        if memory and answer.unread and len(tables) > 1:
            # The table that was talked about lacks these words, so the talk may have turned to another.
            afresh = self.decide(question, tables, None)
            best = afresh.best(threshold)
            if (
                best
                and not best.parse.reading.profile.source.tables & memory.profile.source.tables
                and _stands_alone(best.parse)
            ):
                decision, answer = afresh, afresh.answer(threshold)
        answer = replace(answer, warnings=[*answer.warnings, *unread_warnings(one.table for one in tables.values())])
        if answer.text is not None:
            return Asked(answer, decision.memory(threshold))
        return Asked(answer, decision.memory_after_refusal(answer, memory))

    def decide(
        self,
        question: str,
        tables: Mapping[int, IndexedTable],
        memory: Memory | None,
        today: datetime.date | None = None,
    ) -> Decision:
        offers = self._desk(tables).offers(question, memory, today or datetime.date.today())
        parses = {Parse.of(one.linked, self.network, self.settings.parser.answering): one.prior for one in offers}
        needed = {parse: prior for parse, prior in parses.items() if parse.needs_its_join}
        return Decision(question, needed or parses, self.settings.calibration)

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

    def _desk(self, tables: Mapping[int, IndexedTable]) -> Desk:
        first, plain = next(iter(tables.values())), {place: one.table for place, one in tables.items()}
        known = self._desks[first].shelf.tables if first in self._desks else {}
        if len(known) != len(plain) or any(known.get(place) is not table for place, table in plain.items()):
            self._desks[first] = Desk(plain, self.words)
        return self._desks[first]


def _stands_alone(parse: Parse) -> bool:
    """It points at nothing, and names its own rows."""
    draft = parse.outcomes[0].candidate.draft
    has_rows = any(atom.anchor and atom.field.kind != "time" for atom in draft.series.origin.atoms)
    return has_rows and not parse.reading.question.cued("that", "of_those")


def _choice(decision: Decision) -> Choice:
    if not (best := decision.best(None)):
        return Choice(0, 0, "", 0.0)
    candidate, text = best.candidate, ", ".join(best.candidate.items)
    assert candidate.result is not None
    cells = tuple(candidate.cells)
    result = Result(candidate.query.operation, cells, tuple(candidate.items), text)
    return Choice(
        *(cells[0] if cells else (0, 0)),
        text,
        best.confidence,
        result,
        str(candidate.query),
        unrounded(candidate.result),
    )
