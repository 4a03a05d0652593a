"""Finding a question's terms in many rows at once, in polars."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from koreapas.language.terms import question_terms, strength

if TYPE_CHECKING:
    import polars as pl

_EDGE = "\x1f"  # stands around every cell
_GAP = r"[ .:~_·'\-]{0,3}"


def searchable(lines: Iterable[Sequence[str]]) -> "pl.Series":
    import polars as pl

    joined = pl.Series("text", [f"{_EDGE}{_EDGE.join(line)}{_EDGE}" for line in lines], dtype=pl.String)
    return joined.str.normalize("NFKC").str.to_lowercase()


def _pattern(term: str) -> str:
    """Matches where `cell_terms` would find the term. Its units hold no character that needs escaping."""
    units = term.split(" ")
    if len(units) == 1 and not term.isascii():
        return f"[{_EDGE}(,/] ?{term} ?[{_EDGE}(),/]"
    spelled = ["0*" + ",?".join(unit) if unit.isdecimal() else unit for unit in units]
    before, after = (
        "[^0-9]" if unit.isdecimal() else "[^a-z]" if unit.isascii() else "" for unit in (units[0], units[-1])
    )
    return before + _GAP.join(spelled) + after


@dataclass(frozen=True)
class Hits:
    terms: list[str]
    found: np.ndarray  # (terms, lines)

    @property
    def strengths(self) -> np.ndarray:
        return np.array([strength(term) for term in self.terms])

    def rarity(self) -> dict[str, float]:
        """Inverse document frequency."""
        return dict(zip(self.terms, np.log((self.found.shape[1] + 1) / np.maximum(self.found.sum(axis=1), 1)).tolist()))

    def scores(self) -> np.ndarray:
        """For each line, the weight of the terms that it has."""
        scores = np.zeros(self.found.shape[1])
        for found, weight in zip(self.found, self.strengths * [*self.rarity().values()]):
            scores[found] += weight
        return scores


def search(question: str, lines: "pl.Series") -> Hits:
    import polars as pl

    terms = list(question_terms(question))
    if not terms:
        return Hits([], np.zeros((0, len(lines)), dtype=bool))
    found = lines.to_frame().select(
        pl.col("text").str.contains(_pattern(term)).alias(str(n)) for n, term in enumerate(terms)
    )
    return Hits(terms, found.to_numpy().T)
