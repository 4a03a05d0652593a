"""The parser's network, in NumPy: one pass over the pieces gives their roles, and what each feature is worth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from koreapas.parsing.parts import Role, places_of
from koreapas.parsing.pieces import Pieces

# Where training starts: reading a word that has content is good, and passing over it may do harm.
CONTENT_PRIOR = [-1.0, *[1.8] * (len(Role) - 1)]
FUNCTION_PRIOR = [-6.0, *[0.3] * (len(Role) - 1)]
SETTLED = [-8.0, *[0.0] * (len(Role) - 1)]
NO_QUERY_PRIOR = -4.0  # of a reading that the search did not find, beside one that would read every piece


class Worths(dict[str, float]):
    """Of the queries' features, looked up on first use: a question has a few hundred of the thousands."""

    def __init__(self, places: Mapping[str, int], worths: np.ndarray) -> None:
        self._places, self._worths = places, worths

    def __missing__(self, name: str) -> float:
        self[name] = worth = float(self._worths[self._places[name]]) if name in self._places else 0.0
        return worth


class Scores(NamedTuple):
    roles: np.ndarray  # (pieces, roles)
    features: Worths
    prior_weight: float
    no_query: float  # that none of the candidates is meant


def role_priors(is_content: Sequence[bool]) -> np.ndarray:
    return np.where(np.array(is_content)[:, None], CONTENT_PRIOR, FUNCTION_PRIOR).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Network:
    """`weights` has the names and shapes of systems/parser/head.py. A feature that it has no name for counts as 0."""

    weights: Mapping[str, np.ndarray]
    piece_features: Sequence[str]
    query_features: Sequence[str]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.piece_features)}

    @cached_property
    def _query_places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.query_features)}

    @cached_property
    def _members(self) -> list["_Member"]:
        by_number: dict[str, dict[str, np.ndarray]] = {}
        for name, weight in self.weights.items():
            _, number, own = name.split(".", 2)
            by_number.setdefault(number, {})[own] = weight
        return [_Member(by_number[number], len(self.query_features)) for number in sorted(by_number)]

    @cached_property
    def harms(self) -> dict[str, float]:
        """How much each of a query's features adds to the odds that a word which it passes over matters."""
        harms = np.mean([member.weights["feature_harm"] for member in self._members], axis=0)
        return dict(zip(self.query_features, harms.tolist()))

    def score(self, pieces: Pieces) -> Scores:
        rows = [[self._places[name] for name in own if name in self._places] for own in pieces.features]
        embedded = [member.embed(rows) for member in self._members]
        states = self._recur(np.stack([inputs for own in embedded for inputs in (own, own[::-1])]))
        each = [
            member.score(pieces, rows, np.concatenate([forward, backward[::-1], own], axis=1))
            for member, own, forward, backward in zip(self._members, embedded, states[::2], states[1::2])
        ]
        roles, worths, prior_weight, no_query = (np.mean(own, axis=0) for own in zip(*each))
        return Scores(roles, Worths(self._query_places, worths), float(prior_weight), float(no_query))

    @cached_property
    def _grus(self) -> list[np.ndarray]:
        """Each weight, transposed, for each member's two ways."""
        ways = [(member.weights, way) for member in self._members for way in ("", "_reverse")]
        return [
            np.stack([np.atleast_2d(own[f"context.{name}_l0{way}"].T) for own, way in ways])
            for name in ("weight_ih", "bias_ih", "weight_hh", "bias_hh")
        ]

    def _recur(self, inputs: np.ndarray) -> np.ndarray:
        """All the GRUs, as torch defines one, in step. Both arrays are (GRUs, pieces, size)."""
        input_weight, input_bias, state_weight, state_bias = self._grus
        size = state_weight.shape[1]
        state, states = np.zeros((len(inputs), 1, size), dtype=np.float32), []
        for given in (inputs @ input_weight + input_bias).swapaxes(0, 1)[:, :, None]:
            carried = state @ state_weight + state_bias
            gates = 0.5 + 0.5 * np.tanh(0.5 * (given[..., : 2 * size] + carried[..., : 2 * size]))
            new = np.tanh(given[..., 2 * size :] + gates[..., :size] * carried[..., 2 * size :])
            state = new + gates[..., size:] * (state - new)
            states.append(state)
        return np.concatenate(states, axis=1)


@dataclass(frozen=True, eq=False)
class _Member:
    weights: Mapping[str, np.ndarray]
    count: int  # of the queries' features that have a name

    def embed(self, rows: list[list[int]]) -> np.ndarray:
        """`rows` are each piece's features, as numbers."""
        return np.tanh(np.stack([self.weights["embedding"][own].sum(axis=0) for own in rows]))

    def score(self, pieces: Pieces, rows: list[list[int]], states: np.ndarray) -> tuple[np.ndarray, ...]:
        """The fields of Scores."""
        weights, count = self.weights, self.count
        hidden = np.maximum(self._linear("hidden", states), 0)
        whole = np.tanh(self._linear("summary", np.concatenate([hidden.max(axis=0), hidden[0]])))
        worths = weights["feature_bias"][:count] + weights["feature_vectors"][:count] @ whole
        own, biases = self._linear("roles", hidden), np.stack([weights["piece_bias"][own].sum(axis=0) for own in rows])
        roles = np.concatenate([own[:, :1] + biases[:, :1], own[:, 1:-1] + own[:, -1:] + biases[:, 1:]], axis=1)
        roles += role_priors(pieces.is_content)
        roles[[*places_of(pieces.settled)]] = SETTLED
        no_query = self._linear("no_query", whole)[0] + NO_QUERY_PRIOR + np.maximum(roles[1:, 1:].max(axis=1), 0).sum()
        return roles, worths, weights["prior_weight"][0], no_query

    def _linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
