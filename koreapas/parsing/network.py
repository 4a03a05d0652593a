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


class Scores(NamedTuple):
    roles: np.ndarray  # (pieces, roles)
    features: dict[str, float]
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
        each = [member.score(pieces, rows) for member in self._members]
        roles, worths, prior_weight, no_query = (np.mean(own, axis=0) for own in zip(*each))
        return Scores(roles, dict(zip(self.query_features, worths.tolist())), float(prior_weight), float(no_query))


@dataclass(frozen=True, eq=False)
class _Member:
    weights: Mapping[str, np.ndarray]
    count: int  # of the queries' features that have a name

    def score(self, pieces: Pieces, rows: list[list[int]]) -> tuple[np.ndarray, ...]:
        """The fields of Scores. `rows` are each piece's features, as numbers."""
        weights, count = self.weights, self.count
        embedded = np.tanh(np.stack([weights["embedding"][own].sum(axis=0) for own in rows]))
        states = np.concatenate(
            [self._recur(embedded, ""), self._recur(embedded[::-1], "_reverse")[::-1], embedded], axis=1
        )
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

    def _recur(self, inputs: np.ndarray, way: str) -> np.ndarray:
        """A GRU, as torch defines it."""
        own = {
            name: self.weights[f"context.{name}_l0{way}"] for name in ("weight_ih", "bias_ih", "weight_hh", "bias_hh")
        }
        size = own["weight_hh"].shape[1]
        state, states = np.zeros(size, dtype=np.float32), []
        for given in inputs @ own["weight_ih"].T + own["bias_ih"]:
            carried = own["weight_hh"] @ state + own["bias_hh"]
            gates = 0.5 + 0.5 * np.tanh(0.5 * (given[: 2 * size] + carried[: 2 * size]))
            new = np.tanh(given[2 * size :] + gates[:size] * carried[2 * size :])
            state = new + gates[size:] * (state - new)
            states.append(state)
        return np.stack(states)
