"""Match channels: which tokens, cells, rows and headers share text with the question.

Table pretraining teaches a model to find these. A model without it cannot learn to from a small sample.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from koreapas.language.terms import cell_terms, question_terms, strength
from koreapas.values.column import dense_index

TITLE_DISCOUNT = 0.3  # questions repeat the title, which tells no row from another
_SHARE_BOUNDS = np.array([0, 0.2, 0.4, 0.6, 0.8, 0.999])


@dataclass(frozen=True)
class Overlap:
    cells: np.ndarray  # (rows, columns) the share of a cell's terms that the question has
    rows: np.ndarray  # (rows,) the weight of the question's terms that the row has
    headers: np.ndarray  # (columns,) as for cells
    header_places: np.ndarray  # (columns,) where the question last names the header, or -1


def measure_overlap(
    question: str,
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    title: str = "",
    rarity: Mapping[str, float] | None = None,
) -> Overlap:
    """`rarity` gives the terms' inverse document frequencies, if the rows are a part of a longer table."""
    asked = question_terms(question)
    in_title = cell_terms(title)
    terms_asked = frozenset(asked)
    shared = {text: cell_terms(text) & terms_asked for text in {*header, *(cell for row in rows for cell in row)}}
    share = {text: _weight(terms) / _weight(cell_terms(text)) if terms else 0.0 for text, terms in shared.items()}

    # A term counts for more in a cell that the question quotes whole.
    evidence: list[dict[str, float]] = []
    for row in rows:
        matched = sorted((cell for cell in row if shared[cell]), key=share.__getitem__)
        evidence.append({term: 0.3 + 0.7 * share[cell] for cell in matched for term in shared[cell]})
    worth = {
        term: strength(term)
        * (rarity[term] if rarity else math.log((len(rows) + 1) / count))
        * (TITLE_DISCOUNT if term in in_title else 1)
        for term, count in Counter(term for terms in evidence for term in terms).items()
    }
    return Overlap(
        cells=np.array([[share[cell] for cell in row] for row in rows]),
        rows=np.array([math.fsum(worth[term] * part for term, part in terms.items()) for terms in evidence]),
        headers=np.array([share[name] for name in header]),
        header_places=np.array([max((asked[term] for term in shared[name]), default=-1) for name in header]),
    )


def _weight(terms: frozenset[str] | set[str]) -> float:
    return math.fsum(map(strength, terms))  # exact, so the order of a set cannot change it


def cell_match_channels(overlap: Overlap, edges: np.ndarray) -> dict[str, np.ndarray]:
    """Arrays that broadcast to (1 + rows, columns), header first. `edges` is 1 for the first row, 2 the last."""
    row_shares = overlap.rows / (overlap.rows.max() or 1)
    return {
        "cell_match": _bucket(np.vstack([overlap.headers, overlap.cells])),
        "header_match": _bucket(overlap.headers),
        # Korean names what it asks for last.
        "header_place": _places(overlap.header_places + 1, most=4),
        # A column whose cell is quoted is a key, and seldom the answer.
        "column_match": _bucket(overlap.cells[overlap.rows.argmax()]),
        "row_match": _below_header(_bucket(row_shares)),
        "row_place": _below_header(_places(overlap.rows, most=5)),
        "row_edge": _below_header(edges),
    }


def token_matches(ids: np.ndarray, question: np.ndarray, header: np.ndarray, body: np.ndarray) -> np.ndarray:
    """Given masks of the three regions: 1 for a table token that is in the question, and for a question
    token 1 if it is in the body plus 2 if it is in the header."""
    same = ids[question][:, None] == ids
    matches = (same.any(axis=0) & (header | body)).astype(np.uint8)
    matches[question] = same @ body + 2 * (same @ header)
    return matches


def _bucket(shares: np.ndarray) -> np.ndarray:
    return np.searchsorted(_SHARE_BOUNDS, shares)


def _places(scores: np.ndarray, most: int) -> np.ndarray:
    """1 for the highest score, 2 for the next and so on up to `most`; 0 for no score."""
    places = dense_index(-scores) + 1
    return np.where(scores > 0, np.minimum(places, most), 0)


def _below_header(by_row: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], by_row])[:, None]
