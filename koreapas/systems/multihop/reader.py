"""The multi-hop reader: plan from the question, take one hop at a time, and compare the values."""

import re
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from koreapas.answers.scoring import softmax
from koreapas.datasets.two_wiki import YES_OR_NO, Context, Prediction
from koreapas.encoding.encoded import Encoded
from koreapas.errors import KoreapasError
from koreapas.particles import fill_template
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.multihop.comparing import first_date, sameness_key, winner
from koreapas.systems.multihop.language import Language
from koreapas.systems.multihop.plans import Plan, find_subjects, likeness, masked, without_qualifier
from koreapas.systems.system import Run

LONGEST_SPAN = 16  # tokens
CANDIDATES = 12
LINK_WEIGHT = 12  # in logits: how much it counts that a bridge is the title of another paragraph


class Found(NamedTuple):
    text: str
    sentence: int
    score: float  # above that of no answer


def passage_of(sentences: list[str]) -> tuple[str, np.ndarray]:
    """The text, and where each sentence starts."""
    return " ".join(sentences), np.cumsum([0, *(len(sentence) + 1 for sentence in sentences[:-1])])


def single_hop_sentences(title: str, sentences: list[str]) -> list[str]:
    """So that every kind of answer is a span."""
    return [f"{' '.join(YES_OR_NO)} {title} :", *sentences]


@dataclass(frozen=True)
class Reader:
    blueprint: Blueprint
    run: Run

    @property
    def language(self) -> Language:
        settings = self.blueprint.layout.settings
        return Language(self.blueprint.head.language, settings.lexicon)

    def answer(self, question: str, context: Context) -> Prediction:
        paragraphs = {title: sentences for title, sentences in context if "".join(sentences).strip()}
        if not paragraphs:
            raise KoreapasError("there is no paragraph with any text to answer from")
        if self.blueprint.head.single_hop:
            return self._in_one_hop(question, paragraphs)
        subjects = find_subjects(question, [*paragraphs])
        plan = self.plan(masked(question, subjects), len(subjects))
        # The longest names, and for any that is not found the titles most like the question.
        titles = [title for _, _, title in sorted(subjects, key=lambda one: one[0] - one[1])]
        titles += sorted(paragraphs.keys() - titles, key=lambda title: (-likeness(question, title), title))
        titles = sorted(
            (titles * 2)[: 2 if plan.comparison else 1],
            key=lambda title: question.lower().find(without_qualifier(title).lower()),
        )
        chains = [self._follow(title, plan, paragraphs, avoid=titles) for title in titles]
        values = [[triple[2] for triple, _ in chain[bool(plan.first) :]] for chain in chains]
        if not plan.comparison:
            answer = values[0][0]
        elif plan.comparison == "equal":
            first, second = (
                {sameness_key(part, self.language) for part in (one[0], *re.split(r"-\s*", one[0]))} for one in values
            )
            answer = "yes" if first & second else "no"
        else:
            title = titles[winner(plan.second, plan.comparison, values, self.language) or 0]
            answer = next((question[start:end] for start, end, name in subjects if name == title), title)
        steps = [step for chain in chains for step in chain]
        return Prediction(answer, [*dict.fromkeys(fact for _, fact in steps)], [triple for triple, _ in steps])

    def plan(self, question: str, subjects: int) -> Plan:
        """The likeliest that makes sense."""
        head, language = self.blueprint.head, self.language
        logits = next(self.run([self._windows(question, "")[0][0]]))["plans"][0]
        parts = [
            np.log(softmax(part) + 1e-12) for part in np.split(logits, [len(head.relations), 2 * len(head.relations)])
        ]
        likeliest = [np.argsort(-part)[:4] for part in parts]
        options = {
            Plan(head.relations[a], head.relations[b], head.comparisons[c]): parts[0][a] + parts[1][b] + parts[2][c]
            for a, b, c in product(*likeliest)
        }

        def worth(plan: Plan) -> tuple[bool, float]:
            can_ask = all(
                language.words("asks", relation) for relation in (*filter(None, [plan.first]), *plan.last_hops)
            )
            is_ordered = language.object_type(plan.second) in ("date", "number")
            fits = {"": bool(plan.first) and len(plan.last_hops) == 1, "equal": not is_ordered}.get(
                plan.comparison, is_ordered
            )
            return can_ask and fits, options[plan] - 3 * (bool(plan.comparison) != (subjects > 1))

        return max(options, key=worth)

    def _follow(
        self, title: str, plan: Plan, paragraphs: dict[str, list[str]], avoid: list[str]
    ) -> list[tuple[tuple[str, str, str], tuple[str, int]]]:
        name, steps = without_qualifier(title), []
        if plan.first:
            others = [other for other in paragraphs if other not in avoid] or [title]
            links = [
                (found.score + LINK_WEIGHT * self._link(found.text, other, paragraphs[other]), found, other)
                for found in self._hop(name, plan.first, paragraphs[title])
                for other in others
            ]
            _, found, onward = max(links)
            steps.append(((name, plan.first, found.text), (title, found.sentence)))
            name, title = found.text, onward
        for relation in plan.last_hops:
            candidates = self._hop(without_qualifier(title), relation, paragraphs[title])
            is_date = self.language.object_type(relation) == "date"
            found = next((one for one in candidates if not is_date or first_date(one.text)), candidates[0])
            steps.append(((name, relation, found.text), (title, found.sentence)))
        return steps

    def _link(self, name: str, title: str, sentences: list[str]) -> float:
        """An article opens with its subject's full name."""
        return max(likeness(name, title), 0.8 * likeness(name, sentences[0].partition("(")[0][:60]))

    def _hop(self, name: str, relation: str, sentences: list[str]) -> list[Found]:
        template = (self.language.words("asks", relation) or [f"{relation} {{x}}?"])[0]
        return self.spans(fill_template(template, x=name), sentences)

    def _in_one_hop(self, question: str, paragraphs: dict[str, list[str]]) -> Prediction:
        """The baseline: each paragraph is read alone, and the surest wins."""
        best = {title: self.spans(question, single_hop_sentences(title, some))[0] for title, some in paragraphs.items()}
        title = max(best, key=lambda title: best[title].score)
        return Prediction(best[title].text, [(title, max(0, best[title].sentence - 1))], [])

    def spans(self, question: str, sentences: list[str]) -> list[Found]:
        """The best, first."""
        (text, starts), found = passage_of(sentences), []
        windows = self._windows(question, text)
        for (_, offsets), outputs in zip(windows, self.run(encoded for encoded, _ in windows)):
            scores = outputs["starts"][:, None] + outputs["ends"]
            first, last = np.nonzero(np.triu(np.tril(np.ones_like(scores), LONGEST_SPAN - 1))[1:, 1:])
            for at in np.argsort(-scores[first + 1, last + 1], kind="stable")[:CANDIDATES]:
                start, end = offsets[first[at] + 1, 0], offsets[last[at] + 1, 1]
                sentence = int(np.searchsorted(starts, start, side="right")) - 1
                found.append(
                    Found(text[start:end].strip(), sentence, float(scores[first[at] + 1, last[at] + 1] - scores[0, 0]))
                )
        return sorted(found, key=lambda one: -one.score)[:CANDIDATES] or [Found("", 0, -np.inf)]

    def _windows(self, question: str, text: str) -> list[tuple[Encoded, np.ndarray]]:
        return self.blueprint.layout.encode_passage(question, text)
