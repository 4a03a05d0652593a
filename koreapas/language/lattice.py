"""Cutting a question into words, where each of many readings of its characters has a cost."""

from collections.abc import Sequence
from typing import NamedTuple

from koreapas.language.sentence import Sentence

UNKNOWN_WORD, UNKNOWN_LETTER = 2.5, 0.5
GLUED = 1.0  # for each side on which an unknown word touches another that is not its particle


class Edge(NamedTuple):
    start: int
    end: int
    cost: float


class Lattice:
    def __init__(self, sentence: Sentence, edges: Sequence[Edge], suffix_starts: set[int]) -> None:
        self._edges = sorted([*edges, *_unknown(sentence, {at for edge in edges for at in edge[:2]}, suffix_starts)])
        size = len(sentence.text)
        self._to, self._from = [0.0] + [float("inf")] * size, [float("inf")] * size + [0.0]
        self._came_from = [0] * (size + 1)
        for start, end, cost in self._edges:
            if self._to[start] + cost < self._to[end]:
                self._to[end], self._came_from[end] = self._to[start] + cost, start
        for start, end, cost in reversed(self._edges):
            self._from[start] = min(self._from[start], cost + self._from[end])

    def slack(self, edge: Edge) -> float:
        """How much dearer the best reading with that edge is than the best of all."""
        return self._to[edge.start] + edge.cost + self._from[edge.end] - self._from[0]

    def best_cuts(self) -> list[int]:
        cuts = [len(self._came_from) - 1]
        while cuts[-1]:
            cuts.append(self._came_from[cuts[-1]])
        return cuts[::-1]


def _unknown(sentence: Sentence, cuts: set[int], suffix_starts: set[int]) -> list[Edge]:
    found, places = [], sorted(cuts | sentence.breaks)
    for number, start in enumerate(places):
        for end in places[number + 1 :]:
            sides = (start not in sentence.breaks) + (end not in sentence.breaks and end not in suffix_starts)
            letters = (end - start) / (3 if sentence.text[start].isascii() else 1)
            found.append(Edge(start, end, UNKNOWN_WORD + UNKNOWN_LETTER * letters + GLUED * sides))
            if end in sentence.breaks:
                break
    return found
