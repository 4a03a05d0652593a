"""The four types of question, and the checks that each must pass."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from koreapas.generation.multihop.knowledge import Knowledge, mentions
from koreapas.systems.multihop.comparing import sameness_key, winner
from koreapas.systems.multihop.language import Route
from koreapas.systems.multihop.plans import Plan


class Rejected(Exception):
    """Its argument is the reason."""


@dataclass(frozen=True)
class Step:
    subject: str
    relation: str
    value: str
    sentence: int
    said: str  # the value, as that sentence has it


@dataclass(frozen=True)
class Question:
    type: str
    text: str
    answer: str
    subjects: tuple[str, ...]  # that it names
    steps: tuple[Step, ...]


class Builder:
    def __init__(self, knowledge: Knowledge, rng: random.Random) -> None:
        self.knowledge, self.language, self.rng = knowledge, knowledge.language, rng
        self.rejected = Counter[str]()
        self.entities = sorted(filter(knowledge.is_named, knowledge.facts))
        rng.shuffle(self.entities)
        self._rules: dict[tuple[str, str], list[str]] = {}
        for name, routes in self.language.rules.items():
            for route in routes:
                self._rules.setdefault((route.first, route.second), []).append(name)
        self._titles = Counter(knowledge.title(entity).lower() for entity in self.entities)

    def chains(self) -> Iterator[Question]:
        """Inference questions where a rule fits, and otherwise compositional ones."""
        facts = self.knowledge.facts
        for subject in self.entities:
            for first, bridges in facts[subject].items():
                for second in facts.get(bridges[0], ()):
                    if self.language.may_follow(first, second) and self.language.words("asks", second):
                        try:
                            yield self.chain(subject, first, second)
                        except Rejected as reason:
                            self.rejected[str(reason)] += 1

    def chain(self, subject: str, first: str, second: str) -> Question:
        steps, name = self._follow(subject, first, (second,)), self._as_asked(subject, first)
        answer = steps[1].value
        rules = [rule for rule in self._rules.get((first, second), ()) if self._kin(subject, rule) == {answer}]
        if rules:
            kind, text = "inference", self.language.inference(self.rng, name, self.rng.choice(rules))
        else:
            kind, text = "compositional", self.language.compositional(self.rng, name, first, second)
        if mentions(text, steps[1].said):
            raise Rejected("question_names_the_answer")
        return Question(kind, text, steps[1].said, (subject,), steps)

    def _as_asked(self, subject: str, relation: str) -> str:
        title, is_work = self.knowledge.title(subject), self.language.subject_type(relation) == "work"
        return self.language.say(self.rng, "frames", "work", x=title) if is_work else title

    def _kin(self, subject: str, rule: str) -> set[str]:
        """Everyone whom the rule reaches. One whose sex matters and is unknown counts as a second."""
        found: set[str] = set()
        for route in self.language.rules[rule]:
            if route.subject_sex in ("", self.knowledge.sex(subject)):
                found |= self._reached(subject, route)
        return found

    def _reached(self, subject: str, route: Route) -> set[str]:
        knowledge = self.knowledge
        ends = {
            end for bridge in knowledge.values(subject, route.first) for end in knowledge.values(bridge, route.second)
        }
        if route.unless:  # a father's wife is a stepmother only if the mother is known, and another
            own = knowledge.values(subject, route.unless)
            ends = ends - set(own) if own else set()
        if route.answer_sex:
            ends = {end if knowledge.sex(end) else "" for end in ends if knowledge.sex(end) in ("", route.answer_sex)}
        return ends - {subject}

    def _step(self, subject: str, relation: str) -> Step:
        value, *others = self.knowledge.values(subject, relation) or [""]
        if others:
            raise Rejected("several_true_answers")
        if not self.knowledge.is_named(value):
            raise Rejected("no_name_in_the_language")
        if self._titles[self.knowledge.title(subject).lower()] > 1:
            raise Rejected("name_shared_with_another_entity")
        support = self.knowledge.support(subject, relation, value)
        if isinstance(support, str):
            raise Rejected(support)
        return Step(subject, relation, value, *support)

    def _follow(self, subject: str, first: str, last: Sequence[str]) -> tuple[Step, ...]:
        knowledge = self.knowledge
        if not first:
            return tuple(self._step(subject, relation) for relation in last)
        bridge = self._step(subject, first)
        end = self._step(bridge.value, last[0])
        if len({subject, bridge.value, end.value}) < 3 or mentions(knowledge.title(subject), bridge.said):
            raise Rejected("one_hop_is_enough")
        if knowledge.names_in(knowledge.paragraph(subject), end.value):
            raise Rejected("first_paragraph_names_the_answer")
        if knowledge.names_in(knowledge.paragraph(bridge.value), subject):
            raise Rejected("second_paragraph_names_the_first_entity")
        return bridge, end

    def comparisons(self, is_bridged: bool) -> Iterator[Question]:
        """Each entity is paired with the last one like it, so that questions share entities only with near ones."""
        knowledge = self.knowledge
        plans = {
            first: [Plan(first, *compared) for compared in self.language.compared(first)]
            for first in (self.language.lists["nouns"] if is_bridged else [""])
        }
        waiting: dict[tuple[str, ...], tuple[Step, ...]] = {}
        for subject in self.entities:
            for first in [name for name in knowledge.facts[subject] if name in plans] if is_bridged else [""]:
                known = knowledge.facts.get(knowledge.values(subject, first)[0] if first else subject, {})
                possible = [plan for plan in plans[first] if known.keys() >= set(plan.last_hops)]
                for second in dict.fromkeys(plan.second for plan in possible):
                    plan = self.rng.choice([plan for plan in possible if plan.second == second])
                    try:
                        if question := self._pair(subject, plan, waiting):
                            yield question
                    except Rejected as reason:
                        self.rejected[str(reason)] += 1

    def _pair(self, subject: str, plan: Plan, waiting: dict[tuple[str, ...], tuple[Step, ...]]) -> Question | None:
        steps = self._follow(subject, plan.first, plan.last_hops)
        groups: list[tuple[str, ...]] = [(self.knowledge.type_of(subject), plan.first, plan.second)]
        if plan.comparison == "equal":  # chance pairs would nearly all differ
            groups.append((*groups[0], sameness_key(steps[-1].said, self.language)))
        others = [waiting[group] for group in groups if group in waiting]
        waiting.update(dict.fromkeys(groups, steps))
        if not others:
            return None
        sides = self.rng.sample([steps, self.rng.choice(others)], 2)
        if plan.first and sides[0][0].value == sides[1][0].value:
            raise Rejected("one_hop_is_enough")
        subjects = tuple(side[0].subject for side in sides)
        names, values = (
            [*map(self.knowledge.title, subjects)],
            [[step.said for step in side[bool(plan.first) :]] for side in sides],
        )
        if plan.comparison == "equal":
            is_same = (
                sides[0][-1].value == sides[1][-1].value
                or len({sameness_key(one[0], self.language) for one in values}) == 1
            )
            answer = "yes" if is_same else "no"
        elif (side := winner(plan.second, plan.comparison, values, self.language)) is None:
            raise Rejected("values_equal_or_unclear")
        else:
            answer = names[side]
        # The official order: both first hops, then both second ones.
        ordered = [step for pair in zip(*sides) for step in pair] if plan.first else [*sides[0], *sides[1]]
        text = self.language.comparison(
            self.rng, [self._as_asked(one, plan.first or plan.second) for one in subjects], *plan
        )
        return Question("bridge_comparison" if plan.first else "comparison", text, answer, subjects, tuple(ordered))
