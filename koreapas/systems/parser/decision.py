"""From the parses of a question, on each table that it may be about, to an answer or a refusal that says why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from koreapas.answers.answer import Alternative, Answer, Cell
from koreapas.answers.heat_map import HeatMap
from koreapas.answers.of_result import answer_of
from koreapas.answers.places import place_of
from koreapas.answers.scoring import log_odds, sigmoid
from koreapas.parsing.contexts import context_after
from koreapas.parsing.parse import Parse
from koreapas.parsing.reading import Context
from koreapas.parsing.search import Candidate
from koreapas.parsing.unread import unread_words
from koreapas.particles import with_particle

ALTERNATIVES = 3
LIKELY_FAULT = 0.4  # from which a cell that cannot be read is the cause, whatever words are unread
RIVAL = 0.4  # of the best reading's probability, from which another makes the question ambiguous
UNFILLED = 3.0  # off the log-odds of a table that is a form still to be filled in
HEADER_WEIGHT = 3.0  # of a header that the question has whole, beside one that it has nothing of
LETTER_WEIGHT = 1.0  # in a table's log-odds, of each letter of the question that it accounts for


class Option(NamedTuple):
    """All the readings, on any table, that give the same items."""

    table: int
    candidate: Candidate
    confidence: float
    if_forced: float  # its probability if no unread word mattered


@dataclass(frozen=True, eq=False)
class Decision:
    question: str
    parses: Mapping[int, Parse]  # by the table's number
    calibration: Sequence[float]

    @cached_property
    def _shares(self) -> dict[int, float]:
        """How likely each table is to be the one that is meant."""
        scores = np.array(
            [
                parse.answerability
                + LETTER_WEIGHT * parse.read_letters
                + HEADER_WEIGHT * parse.header_fit
                - UNFILLED * parse.reading.profile.is_unfilled
                for parse in self.parses.values()
            ]
        )
        return dict(zip(self.parses, np.exp(scores - np.logaddexp.reduce(scores)).tolist()))

    @cached_property
    def options(self) -> list[Option]:
        """From the likeliest."""
        found = [
            Option(number, one.candidate, share * one.probability, share * one.if_forced)
            for number, share in self._shares.items()
            for one in self.parses[number].outcomes
        ]
        pooled: dict[frozenset[str] | str, Option] = {}
        for one in sorted(found, key=lambda one: -one.confidence):
            before = pooled.get(key := one.candidate.outcome, one._replace(confidence=0.0, if_forced=0.0))
            pooled[key] = before._replace(
                confidence=before.confidence + one.confidence, if_forced=before.if_forced + one.if_forced
            )
        ranked = sorted(pooled.values(), key=lambda one: -one.confidence)
        return [one._replace(confidence=self._calibrated(one.confidence)) for one in ranked]

    def _calibrated(self, probability: float) -> float:
        slope, intercept = self.calibration or (1.0, 0.0)
        return float(sigmoid(slope * log_odds(np.array(probability)) + intercept))

    @cached_property
    def likeliest_parse(self) -> Parse:
        return self.parses[max(self._shares, key=self._shares.__getitem__)]

    def best(self, threshold: float | None) -> Option | None:
        """With no threshold, whatever has items and would be meant if every word were understood."""
        if threshold is None:
            return max(
                (one for one in self.options if one.candidate.items), key=lambda one: one.if_forced, default=None
            )
        return next((one for one in self.options[:1] if one.candidate.items and one.confidence >= threshold), None)

    def memory(self, threshold: float | None) -> dict[int, Context] | None:
        best = self.best(threshold)
        return {best.table: context_after(self.parses[best.table].reading, best.candidate)} if best else None

    def answer(self, threshold: float | None) -> Answer:
        best = self.best(threshold)
        others = [one for one in self.options if one is not best and one.candidate.items][:ALTERNATIVES]
        alternatives = [*map(self._alternative, others)]
        return replace(self._answer(best) if best else self.refusal(), alternatives=alternatives)

    def _answer(self, option: Option) -> Answer:
        result, table = option.candidate.result, self.parses[option.table].reading.profile.table
        assert result is not None
        query = replace(result.query, table=option.table)
        result = replace(result, query=query, sources=dict.fromkeys(result.sources, option.table))
        answer = answer_of(result, {option.table: table}, self.question, option.confidence)
        assumptions = [atom.assumption for atom in option.candidate.draft.series.origin.atoms if atom.assumption]
        return replace(answer, warnings=[*dict.fromkeys(assumptions), *answer.warnings])

    def _alternative(self, option: Option) -> Alternative:
        candidate, table = option.candidate, self.parses[option.table].reading.profile.table
        row, column = next(iter(candidate.cells), (0, 0))
        cell = Cell(option.table, row, column, ", ".join(candidate.items))
        return Alternative(cell, option.confidence, place_of(table, row, column), str(candidate.query))

    def refusal(self) -> Answer:
        parse, first = self.likeliest_parse, next(iter(self.options), None)
        heat_map = HeatMap.of_cells(parse.reading.profile.table, [], 0.0)
        confidence = first.confidence if first and first.candidate.items else 0.0
        blank = Answer(self.question, None, [], confidence, heat_map=heat_map)
        is_faulty = first is not None and bool(first.candidate.fault) and first.confidence >= LIKELY_FAULT
        if not is_faulty and (unread := unread_words(parse)):
            words = with_particle(", ".join(f"'{word}'" for word in unread.words), "을")
            explanation = f"{words} 표에서 찾지 못했거나 이해하지 못해 답하지 않았습니다."
            return replace(blank, reason=unread.reason, unread=unread.words, explanation=explanation)
        if first and first.candidate.fault:
            explanation = "계산에 필요한 칸을 읽을 수 없거나 단위가 서로 맞지 않아 답하지 않았습니다."
            return replace(blank, reason="units", explanation=explanation, warnings=[first.candidate.fault])
        if first and not first.candidate.items:
            explanation = "조건에 맞는 행이 없거나 그 칸이 비어 있습니다."
            return replace(blank, reason="empty", explanation=explanation, formula=str(first.candidate.query))
        if first and (
            rival := next(
                (one for one in self.options[1:2] if one.candidate.items and one.if_forced >= RIVAL * first.if_forced),
                None,
            )
        ):
            readings = " / ".join(self._described(one, with_table=first.table != rival.table) for one in (first, rival))
            return replace(
                blank, reason="ambiguous", explanation=f"질문을 두 가지로 읽을 수 있어 답하지 않았습니다: {readings}"
            )
        return replace(blank, reason="unsure", explanation="질문을 확실하게 이해하지 못해 답하지 않았습니다.")

    def _described(self, option: Option, with_table: bool) -> str:
        table = self.parses[option.table].reading.profile.table
        name = (table.source and table.source.sheet) or table.title or f"표 {option.table}"
        return (
            f"[{name}] " * with_table
            + option.candidate.query.steps[-1].clause().subject
            + f" ({option.candidate.query})"
        )
