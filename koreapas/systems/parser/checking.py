"""The parser as a second opinion on a model that reads only a part of a question."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from koreapas.answers.answer import Alternative, Answer, Choice
from koreapas.answers.cells import cell_at
from koreapas.answers.items import same_items
from koreapas.answers.of_result import reading_warnings, unread_warnings
from koreapas.answers.operations import OPERATIONS
from koreapas.datasets.example import Example
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.parsing.unread import unread_words
from koreapas.systems.parser.answerer import ParserAnswerer
from koreapas.systems.parser.decision import Decision
from koreapas.systems.system import AnswersQuestions, Asked


class Strictness(NamedTuple):
    lacking: float  # the chance that a word names what the table lacks, from which it is declined
    plausible: float  # the parser's probability of the model's answer, from which that is not disputed
    other_cell: float  # its confidence in another cell, from which it is
    computation: float  # and in anything else


# The retired heads that compute learnt from generated questions, and are wrong far more often than the parser.
WARY = Strictness(lacking=0.9, plausible=0.1, other_cell=0.0, computation=0.0)
TRUSTING = Strictness(lacking=0.995, plausible=0.02, other_cell=0.8, computation=0.2)

_REMEDY = "기본 모델에 물으려면 --model 없이 실행하세요."


@dataclass(frozen=True)
class Checked:
    """It never gives the parser's answer for the model's. With no threshold, nothing is checked."""

    model: AnswersQuestions
    parser: Callable[[], ParserAnswerer]  # read on first use
    computes: bool

    def choose(self, examples: Sequence[Example]) -> Iterator[tuple[int, dict[str, Choice]]]:
        return self.model.choose(examples)

    def answer(self, question: str, tables: Mapping[int, IndexedTable], threshold: float | None, memory: Any) -> Asked:
        own, parsed = memory or (None, None)
        answer, after = self.model.answer(question, tables, threshold, own)
        read = reading_warnings(tables[number].table for number in sorted({cell.table for cell in answer.cells}))
        answer = replace(
            answer, warnings=[*answer.warnings, *read, *unread_warnings(one.table for one in tables.values())]
        )
        cells = [
            replace(cell_at({one.table: tables[one.table].table}, one.table, one.row, one.column), text=one.text)
            for one in answer.cells
        ]
        answer = replace(answer, cells=cells)
        if threshold is None or answer.text is None:
            return Asked(answer, (after, parsed))
        decision = self.parser().decide(question, tables, parsed)
        if refusal := self.objection(answer, decision):
            return Asked(_withdrawn(answer, refusal), memory)
        return Asked(answer, (after, decision.memory(None)))

    def objection(self, answer: Answer, decision: Decision) -> Answer | None:
        parse, best, limits = decision.likeliest_parse, decision.best(None), WARY if self.computes else TRUSTING
        given = answer.items or [answer.text or ""]
        support = sum(one.if_forced for one in decision.options if same_items(one.candidate.items, given))
        if parse.harm.max() >= limits.lacking and unread_words(parse):
            return decision.refusal()
        if len(decision.by_table) > 1 or decision.lacks_a_file or decision.is_past_budget:
            return decision.refusal()
        if not best or support >= limits.plausible:
            return None
        query, items = best.candidate.query, best.candidate.items
        is_one_cell = len(items) == 1 and query.operation == "NONE"
        if best.confidence < (limits.other_cell if is_one_cell else limits.computation):
            return None
        if is_one_cell or (self.computes and query.operation in OPERATIONS and ": " not in items[0]):
            reason, explanation = "disputed", "기본 모델은 질문을 달리 읽습니다."
        else:
            reason, explanation = "beyond", "이 모델이 할 수 없는 계산이 필요한 질문입니다."
        return replace(answer, reason=reason, explanation=f"{explanation} {_REMEDY}", formula=str(query))


def _withdrawn(answer: Answer, refusal: Answer) -> Answer:
    """The model's own answer becomes the first alternative."""
    own = []
    if answer.cells and answer.place:
        own = [
            Alternative(
                replace(answer.cells[0], text=answer.text or ""), answer.confidence, answer.place, answer.formula
            )
        ]
    return Answer(
        answer.question,
        None,
        [],
        answer.confidence,
        reason=refusal.reason,
        alternatives=[*own, *answer.alternatives][:3],
        heat_map=answer.heat_map and replace(answer.heat_map, marked=None, operands=frozenset()),
        formula=refusal.formula,
        explanation=refusal.explanation,
        unread=refusal.unread,
        warnings=answer.warnings,
    )
