"""One question on one table: its candidates, how likely each is, and which words it may have missed."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from koreapas.parsing.linked import Linked
from koreapas.parsing.network import Network, Scores
from koreapas.parsing.parts import Scorer, places_of, roles_of
from koreapas.parsing.pieces import Pieces, describe_pieces
from koreapas.parsing.reading import Reading
from koreapas.parsing.search import Candidate, Effort, search
from koreapas.parsing.vetoes.rules import vetoed_pieces
from koreapas.query.expressions.references import ColumnName
from koreapas.query.steps.columns import Unpivot

VETOED = 0.1  # what is left of such a reading's probability
UNNAMED_FIT = 0.7  # of a column that needs no naming, such as the only one of figures
MIN_CHANCE = 0.05  # so that a table with no good reading still wins if it has far more of the words


class Outcome(NamedTuple):
    """All the candidates that give the same items."""

    candidate: Candidate  # the likeliest of them
    probability: float  # that one of them is meant, and has missed no word that matters
    if_forced: float  # the same, whatever words it missed


@dataclass(eq=False)
class Parse:
    reading: Reading
    pieces: Pieces
    scores: Scores
    candidates: list[Candidate]
    network: Network

    @classmethod
    def of(cls, linked: Linked, network: Network, effort: Effort) -> "Parse":
        pieces = describe_pieces(linked)
        scores = network.score(pieces)
        reading = Reading(linked, Scorer(scores.features, scores.prior_weight, scores.roles, pieces.usable))
        return cls(reading, pieces, scores, search(reading, effort), network)

    @cached_property
    def roles(self) -> np.ndarray:
        """(candidates, pieces)"""
        count = len(self.pieces.features)
        return np.array([roles_of(one.parts, count) for one in self.candidates], dtype=np.int8).reshape(-1, count)

    @cached_property
    def _weighed(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each candidate's probability with no harm done, and with any; and the chance of harm in each piece."""
        harms, logits, is_unread = self.network.harms, self.scores.roles, self.roles == 0
        read = np.where(is_unread, 0, logits[np.arange(len(logits)), self.roles]).sum(axis=1)
        harmless = read + [sum(part.score for part in one.parts) for one in self.candidates]
        bias = np.array(
            [sum(harms.get(name, 0.0) for part in one.parts for name in part.features) for one in self.candidates]
        )
        is_unread[:, 0] = False
        costs = np.logaddexp(0, logits[:, 0] + bias[:, None]) * is_unread
        anyhow = harmless + costs.sum(axis=1)
        whole = np.logaddexp.reduce([*anyhow, self.scores.no_query])
        chances = 1 - np.exp(-costs)
        for place, one in enumerate(self.candidates):
            vetoed = [*places_of(vetoed_pieces(self.reading, one.draft))]
            if vetoed or not one.draft.state.read:
                harmless[place] += np.log(VETOED)
                chances[place, vetoed] = 1 - VETOED
        return np.exp(harmless - whole), np.exp(anyhow - whole), chances

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """From the likeliest."""
        if not self.candidates:
            return []
        harmless, anyhow, _ = self._weighed
        pooled: dict[frozenset[str] | str, Outcome] = {}
        for place in np.argsort(-harmless, kind="stable").tolist():
            one = self.candidates[place]
            key = one.outcome
            first, probability, if_forced = pooled.get(key, (one, 0.0, 0.0))
            pooled[key] = Outcome(
                first, probability + harmless[place], if_forced + anyhow[place] / max(anyhow.sum(), 1e-30)
            )
        return sorted(pooled.values(), key=lambda one: -one.probability)

    @cached_property
    def harm(self) -> np.ndarray:
        """For each piece, the chance that it matters and was not read."""
        if not self.candidates:
            return np.zeros(len(self.pieces.features))
        _, anyhow, chances = self._weighed
        return anyhow @ chances / max(anyhow.sum(), 1e-30)

    @cached_property
    def answerability(self) -> float:
        """The log of the chance that one of its candidates gives the answer."""
        return float(np.log(MIN_CHANCE + sum(one.probability for one in self.outcomes if one.candidate.items)))

    @cached_property
    def needs_its_join(self) -> bool:
        """True if it has none."""
        source = self.reading.profile.source
        steps = self.outcomes[0].candidate.query.steps[len(source.steps) :] if self.outcomes else ()
        used = {node.column for step in steps for node in step.walk() if isinstance(node, ColumnName)}
        return not source.joined or bool(used & source.joined) or any(isinstance(step, Unpivot) for step in steps)

    @cached_property
    def read_letters(self) -> float:
        """Of the question's content, those that the best reading uses or that the title has."""
        linked, question = self.reading.linked, self.reading.question
        draft = self.outcomes[0].candidate.draft if self.outcomes else None
        read = linked.titled | (draft.state.read if draft else 0)
        # To add a named column up reads 합계 as well as a column of that name does.
        is_summed = draft and draft.shape == "sum" and self.header_fit > UNNAMED_FIT
        summing = question.cued("sum") & read if is_summed else 0
        return linked.letters_in(read & ~summing) + question.letters_in(summing)

    @cached_property
    def header_fit(self) -> float:
        """How much the question has of the header that the best reading gives or measures: 월 임대료 is all of one."""
        draft = self.outcomes[0].candidate.draft if self.outcomes else None
        measure = draft and draft.series.measure
        used = [*(measure.fields if measure else ()), *filter(None, [draft and draft.output])]
        named = [link.coverage for one in used if (link := self.reading.links[one.place]).pieces]
        return max(named, default=UNNAMED_FIT)
