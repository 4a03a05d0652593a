"""A query is built of parts. Each has named features, and claims some of the question's pieces in a role.

A reading's score is a log-odds: its parts' priors and features, and the roles of the pieces that they claim. The
bare numbers in this package are priors. -1 is a slight doubt, -3 a strong one, and training moves them all.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import reduce
from operator import or_
from typing import NamedTuple, TypeVar

import numpy as np

HOPE = 0.8  # how much of what its unread pieces could still gain is credited to an unfinished query


class Role(IntEnum):
    UNREAD = 0  # its score is that of being harmful; a harmless one's is 0
    VALUE = 1
    CONDITION = 2  # the column of one
    BOUND = 3
    MEASURE = 4
    OPERAND = 5
    OUTPUT = 6
    KEY = 7
    COUNT = 8
    STATISTIC = 9
    ORDER = 10
    COMPARISON = 11
    NUMBER = 12  # of rows, or a place
    OTHER = 13


Item = TypeVar("Item")
Signs = dict[str, float]  # features, each with its share of a prior
Claim = tuple[int, Role]  # the pieces, as bits


class Part(NamedTuple):
    features: Sequence[str]
    claims: Sequence[Claim]
    prior: float  # a guess at its score, from which training starts
    score: float  # of its features and prior
    identity: Hashable = None  # by which a follow-up knows it


class State(NamedTuple):
    """The parts so far."""

    score: float = 0.0
    read: int = 0
    part: Part | None = None
    before: "State | None" = None

    def parts(self) -> list[Part]:
        found, state = [], self
        while state.part and state.before is not None:
            found.append(state.part)
            state = state.before
        return found[::-1]


def places_of(pieces: int) -> Iterator[int]:
    while pieces:
        lowest = pieces & -pieces
        yield lowest.bit_length() - 1
        pieces ^= lowest


def when(condition: object, *items: Item) -> list[Item]:
    return list(items) if condition else []


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def first_of(pieces: int) -> int:
    return (pieces & -pieces).bit_length() - 1


def last_of(pieces: int) -> int:
    return pieces.bit_length() - 1


def run_of(first: int, last: int) -> int:
    return (1 << last + 1) - (1 << max(first, 0)) if last >= max(first, 0) else 0


class Scorer:
    """For one question: what each feature is worth, and each piece in each role."""

    def __init__(self, weights: Mapping[str, float], prior_weight: float, roles: np.ndarray, usable: int) -> None:
        self.weights, self.prior_weight = weights, prior_weight
        self._gains = (roles - np.logaddexp(0, roles[:, :1])).tolist()
        self._hopes = [max(0, *row[Role.MEASURE :]) * (usable >> at & 1) for at, row in enumerate(self._gains)]
        self._sums: dict[Claim, float] = {}
        self._hoped: dict[int, float] = {}

    def part(
        self, features: Sequence[str], claims: Sequence[Claim] = (), prior: float = 0.0, identity: Hashable = None
    ) -> Part:
        score, weights = prior * self.prior_weight, self.weights
        for name in features:
            score += weights[name]
        return Part(features, claims, prior, score, identity)

    def extend(self, state: State, *parts: Part) -> State:
        for part in parts:
            score, read = state.score + part.score, state.read
            for pieces, role in part.claims:
                if new := pieces & ~read:
                    if (gain := self._sums.get((new, role))) is None:
                        gain = self._sums[new, role] = sum(self._gains[at][role] for at in places_of(new))
                    score, read = score + gain, read | new
            state = State(score, read, part, state)
        return state

    def worth(self, part: Part, read: int = 0) -> float:
        return self.extend(State(0.0, read), part).score

    def likeliest(self, items: Sequence[Item], count: int, state_of: Callable[[Item], State]) -> list[Item]:
        """By their promise, which is only a guess, and a few more by what they have already."""
        promising = sorted(items, key=lambda one: -self.promise(state_of(one)))
        return promising[:count] + sorted(promising[count:], key=lambda one: -state_of(one).score)[: 1 + count // 6]

    def promise(self, state: State) -> float:
        if (spent := self._hoped.get(state.read)) is None:
            spent = self._hoped[state.read] = HOPE * sum(self._hopes[at] for at in places_of(state.read))
        return state.score - spent


def roles_of(parts: Iterable[Part], count: int) -> list[int]:
    """Of each piece: that of the first part to claim it."""
    roles = [0] * count
    for pieces, role in (claim for part in parts for claim in part.claims):
        for place in places_of(pieces):
            roles[place] = roles[place] or role
    return roles
