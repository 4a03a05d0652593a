"""From the parses of a question, on each table that it may be about, to an answer or a refusal that says why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from koreapas.answers.answer import Alternative, Answer
from koreapas.answers.cells import cell_at
from koreapas.answers.heat_map import HeatMap
from koreapas.answers.of_result import answer_of
from koreapas.answers.places import place_of
from koreapas.answers.scoring import log_odds, sigmoid
from koreapas.parsing.contexts import context_after
from koreapas.parsing.parse import Parse
from koreapas.parsing.search import Candidate
from koreapas.parsing.stacks import readings_by_table
from koreapas.parsing.unread import unread_words
from koreapas.parsing.vetoes.rules import leans_on_a_gap
from koreapas.particles import with_particle
from koreapas.systems.parser.desk import Memory
from koreapas.tables.table import Table, name_of

ALTERNATIVES = 3
SHOWN = 40  # characters of each table's answer, in a refusal
LIKELY_FAULT = 0.4  # from which a cell that cannot be read is the cause, whatever words are unread
HALF_UNDERSTOOD = 0.45  # the confidence of a declined reading, from which a follow-up may build on it
PLAUSIBLE = 0.1  # the probability from which a declined reading is offered
RIVAL = 0.4  # of the best reading's probability, from which another makes the question ambiguous
UNFILLED = 4.0  # off the log-odds of a table that is a form still to be filled in
ANSWERABLE_WEIGHT = 2.5
EQUALLY_LIKELY = 0.6  # of the best table's probability of a reading, from which another fits as well
HEADER_WEIGHT = 2.0  # of a header that the question has whole, beside one that it has nothing of
LETTER_WEIGHT = 1.7  # in a table's log-odds, of each letter of the question that it accounts for
PAST_BUDGET = "the question has more names and conditions than can be weighed at once; ask it in parts"


class Option(NamedTuple):
    """All the readings, on any table, that give the same items."""

    parse: Parse
    candidate: Candidate
    confidence: float
    if_forced: float  # its probability if no unread word mattered

    @property
    def place(self) -> int:
        return self.parse.reading.profile.source.table

    @property
    def tables(self) -> Mapping[int, Table]:
        return self.parse.reading.profile.executor.shelf.tables


@dataclass(frozen=True, eq=False)
class Decision:
    question: str
    parses: Mapping[Parse, float]  # each with the prior of its table
    calibration: Sequence[float]

    @cached_property
    def _shares(self) -> dict[Parse, float]:
        """How likely each table is to be the one that is meant."""
        scores = np.array(
            [
                prior
                + ANSWERABLE_WEIGHT * parse.answerability
                + LETTER_WEIGHT * parse.read_letters
                + HEADER_WEIGHT * parse.header_fit
                - UNFILLED * parse.reading.profile.is_unfilled
                for parse, prior in self.parses.items()
            ]
        )
        return dict(zip(self.parses, np.exp(scores - np.logaddexp.reduce(scores)).tolist()))

    @cached_property
    def options(self) -> list[Option]:
        """From the likeliest."""
        found = [
            Option(parse, one.candidate, share * one.probability, share * one.if_forced)
            for parse, share in self._shares.items()
            for one in parse.outcomes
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
        return max(self._shares, key=self._shares.__getitem__)

    @cached_property
    def rival(self) -> Option | None:
        """The second likeliest, if it is nearly as likely as the first."""
        first, second, *_ = *self.options, None, None
        if first and second and first.candidate.items and second.candidate.items:
            return second if second.if_forced >= RIVAL * first.if_forced else None
        return None

    @cached_property
    def by_table(self) -> dict[str, Option]:
        """By their names, if several tables or parts of a stack fit the question equally, with different answers."""
        if not (first := next(iter(self.options), None)):
            return {}
        equals = [parse for parse in self.parses if self._fits_as_well(parse, first.parse)]
        if len({parse.outcomes[0].candidate.outcome for parse in equals}) > 1:
            tops = [Option(one, one.outcomes[0].candidate, first.confidence / len(equals), 0.0) for one in equals]
            return {f"{name_of(one.tables[one.place])} (표 {one.place})": one for one in tops}
        apart = readings_by_table(first.parse.reading, first.candidate)
        if len({one.outcome for one in apart.values()}) < 2:
            return {}
        return {
            name: first._replace(candidate=one, confidence=first.confidence / len(apart)) for name, one in apart.items()
        }

    def _fits_as_well(self, parse: Parse, best: Parse) -> bool:
        if not parse.outcomes or not parse.outcomes[0].candidate.items or parse.reading.profile.is_unfilled:
            return False
        own, theirs = parse.reading.profile.source, best.reading.profile.source
        is_other = parse is best or not own.tables & theirs.tables
        has_as_much = parse.read_letters > best.read_letters - 0.1 and parse.header_fit > best.header_fit - 0.05
        is_as_sure = parse.outcomes[0].probability >= EQUALLY_LIKELY * best.outcomes[0].probability
        return is_other and has_as_much and is_as_sure and self.parses[parse] >= self.parses[best]

    @property
    def lacks_a_file(self) -> bool:
        """Its likeliest reading needs rows that an unreadable file may hold."""
        first = self.options[:1]
        return any(
            file.cause in one.candidate.fault for one in first for file in one.parse.reading.profile.unread_files
        )

    @property
    def is_past_budget(self) -> bool:
        parses = [self.likeliest_parse, *(one.parse for one in self.options[:1])]
        return any(parse.reading.past_budget for parse in parses)

    def best(self, threshold: float | None) -> Option | None:
        """With no threshold, whatever has items and would be meant if every word were understood."""
        if threshold is None:
            return max(
                (one for one in self.options if one.candidate.items), key=lambda one: one.if_forced, default=None
            )
        sure = next((one for one in self.options[:1] if one.candidate.items and one.confidence >= threshold), None)
        return None if sure is None or len(self.by_table) > 1 or self.is_past_budget else sure

    def memory(self, threshold: float | None) -> Memory | None:
        if not (best := self.best(threshold)):
            return None
        return Memory(
            best.parse.reading.profile, context_after(best.parse.reading, best.candidate), best.candidate.query
        )

    def memory_after_refusal(self, refusal: Answer, before: Memory | None) -> Memory | None:
        """What it was probably about still holds, or a follow-up would be taken for the whole table."""
        memory = before if before and refusal.unread else self.memory(None) or before
        if memory and (refusal.unread or refusal.confidence < HALF_UNDERSTOOD):
            return memory._replace(context=replace(memory.context, is_broken=True))
        return memory

    def answer(self, threshold: float | None) -> Answer:
        best = self.best(threshold)
        others = [one for one in self.options if one is not best and one.candidate.items][:ALTERNATIVES]
        others = [*self.by_table.values()] if not best and len(self.by_table) > 1 else others
        alternatives = [*map(self._alternative, others)]
        answer = replace(self._answer(best) if best else self.refusal(), alternatives=alternatives)
        plausible = (one for one in others if len(self.by_table) > 1 or one.if_forced >= PLAUSIBLE)
        is_open = answer.reason in ("ambiguous", "unsure")
        return replace(answer, readings=[replace(one.candidate.query, table=one.place) for one in plausible if is_open])

    def _answer(self, option: Option) -> Answer:
        result = option.candidate.result
        assert result is not None
        result = replace(result, query=replace(result.query, table=option.place))
        answer = answer_of(result, option.tables, self.question, option.confidence)
        assumptions = [atom.assumption for atom in option.candidate.draft.series.origin.atoms if atom.assumption]
        assumptions += [PAST_BUDGET] * self.is_past_budget
        return replace(answer, warnings=[*dict.fromkeys(assumptions), *answer.warnings])

    def _alternative(self, option: Option) -> Alternative:
        candidate = option.candidate
        assert candidate.result is not None
        place, row, column = candidate.result.first_cell or (option.place, 0, 0)
        cell = replace(cell_at(option.tables, place, row, column), text=", ".join(candidate.items))
        return Alternative(cell, option.confidence, place_of(option.tables[place], row, column), str(candidate.query))

    def refusal(self) -> Answer:
        parse, first = self.likeliest_parse, next(iter(self.options), None)
        heat_map = HeatMap.of_cells(parse.reading.profile.table, [], 0.0)
        confidence = first.confidence if first and first.candidate.items else 0.0
        blank = Answer(self.question, None, [], confidence, heat_map=heat_map)
        if self.is_past_budget:
            explanation = "질문에 든 이름과 조건이 한 번에 따질 수 있는 수보다 많습니다. 나누어 물어 주세요."
            return replace(blank, reason="too_long", explanation=explanation)
        if first and (context := first.parse.reading.context) and leans_on_a_gap(context, first.candidate.draft):
            explanation = (
                "바로 앞 질문에 답하지 못해 무엇을 이어서 묻는지 알 수 없습니다. 조건을 모두 넣어 다시 물어 주세요."
            )
            return replace(blank, reason="unsure", explanation=explanation)
        is_faulty = first is not None and bool(first.candidate.fault) and first.confidence >= LIKELY_FAULT
        if not is_faulty and (unread := unread_words(parse)):
            words = with_particle(", ".join(f"'{word}'" for word in unread.words), "을")
            explanation = f"{words} 표에서 찾지 못했거나 이해하지 못해 답하지 않았습니다."
            return replace(blank, reason=unread.reason, unread=unread.words, explanation=explanation)
        if first and first.candidate.fault:
            if self.lacks_a_file:
                explanation = "읽지 못한 파일에도 이 계산에 들어갈 행이 있을 수 있어 답하지 않았습니다."
                return replace(blank, reason="incomplete", explanation=explanation, warnings=[first.candidate.fault])
            explanation = "계산에 필요한 칸을 읽을 수 없거나 단위가 서로 맞지 않아 답하지 않았습니다."
            return replace(blank, reason="units", explanation=explanation, warnings=[first.candidate.fault])
        if first and not first.candidate.items:
            explanation = "조건에 맞는 행이 없거나 그 칸이 비어 있습니다."
            return replace(blank, reason="empty", explanation=explanation, formula=str(first.candidate.query))
        if len(self.by_table) > 1:
            each = " / ".join(
                f"{name}: {', '.join(one.candidate.items)[:SHOWN]}" for name, one in self.by_table.items()
            )
            explanation = f"여러 표가 질문에 맞고 답이 서로 다릅니다. 어느 표인지 말해 주세요. {each}"
            return replace(blank, reason="ambiguous", explanation=explanation)
        if first and self.rival:
            readings = " ".join(
                f"({at}) {one.candidate.query.explanation()}" for at, one in ((1, first), (2, self.rival))
            )
            explanation = f"질문을 두 가지로 읽을 수 있어 답하지 않았습니다. {readings}"
            return replace(blank, reason="ambiguous", explanation=explanation)
        return replace(blank, reason="unsure", explanation="질문을 확실하게 이해하지 못해 답하지 않았습니다.")
