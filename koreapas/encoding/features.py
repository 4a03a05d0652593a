"""Surface features of each cell, with those of its row, its column and the question.

A stored model depends on their order and meaning, so add new ones only under a new setting.
"""

import math
import re
from functools import lru_cache

import numpy as np

from koreapas.encoding import lexicon as words
from koreapas.encoding.cues import CUES, place_from_the_end
from koreapas.encoding.matching import measure_overlap
from koreapas.encoding.terms import cell_terms
from koreapas.encoding.view import View
from koreapas.values.column import MISSING

FEATURE_COUNT = 87
# The first features mark the ends: lowest and highest, among all rows and among the matching ones.
COLUMN_ENDS, TABLE_ENDS = slice(0, 4), slice(4, 8)

NEARLY_BEST = 0.7
TAIL = 9  # syllables at a question's end, where Korean names what it asks for
_KINDS = ("who", "when", "where", "remark")
_SCRIPTS = [re.compile(pattern) for pattern in (r"\d", "[가-힣]", "[A-Za-z]")]
_ANY_CUE = re.compile("|".join(cue.pattern for cue in CUES.values()), re.IGNORECASE)
_COUNTER = re.compile(r"몇 ?([가-힣])")
_PARTICLE = re.compile(r"(?:에서|으로|에는|[은는이가을를의에도로와과])$")

Feature = np.ndarray | float | bool


def surface_features(view: View) -> np.ndarray:
    """(cells, FEATURE_COUNT), row by row."""
    by_row = [np.asarray(feature)[:, None] for feature in _row_features(view)]
    features = [*_ends(view), *_cell_features(view), *by_row, *_column_features(view), *_question_features(view)]
    stacked = np.empty((len(view.body), len(view.header), len(features)), dtype=np.float32)
    for place, feature in enumerate(features):
        stacked[..., place] = feature
    return stacked.reshape(-1, len(features)).astype(np.float16)


def _relative(scores: np.ndarray) -> np.ndarray:
    return scores / (scores.max() or 1)


def _ends(view: View) -> list[np.ndarray]:
    """For each column, and then for the table's own order, the rows that a superlative would pick."""
    scopes = [np.ones(len(view.body), dtype=bool), view.row_scores >= NEARLY_BEST * view.row_scores.max()]
    scopes = [scope & ~view.is_total if (scope & ~view.is_total).any() else scope for scope in scopes]
    ranks = np.array([*(values.ranks[view.rows] for values in view.values), view.rows + 1]).T
    kinds = [(scope[:, None], direction) for scope in scopes for direction in (1, -1)]
    # (4, rows, orders): each kind's end has the least key, and a row out of its scope has none.
    keys = np.array([np.where(scope & (ranks > 0), direction * ranks, np.inf) for scope, direction in kinds])
    for _ in range(min(place_from_the_end(view.question) - 1, len(ranks))):
        keys[keys == keys.min(axis=1, keepdims=True)] = np.inf
    tied = (keys == keys.min(axis=1, keepdims=True)) & (keys < np.inf)
    # Of two films of one year, the first is listed first.
    place = tied.cumsum(axis=1)
    place[1::2] = place[1::2, -1:] + 1 - place[1::2]
    marks = tied * np.where(place == 1, 1, 0.6)
    return [*marks[:, :, :-1], *marks[:, :, -1:]]


@lru_cache(maxsize=65536)
def _shape(text: str) -> tuple[float, ...]:
    """Whether it is missing, its length, and its shares of digits, Hangul and Latin letters."""
    start = text[:40]
    shares = [len(script.findall(start)) / (len(start) or 1) for script in _SCRIPTS]
    return text.lower() in MISSING, math.log1p(len(text)) / 3, *shares


def _cell_features(view: View) -> list[Feature]:
    shares, in_title = view.overlap.cells, cell_terms(view.title)
    quoted = view.spread([*map(len, view.quoted_terms)])
    counter = _COUNTER.search(view.question)

    return [
        shares,
        shares > 0.999,
        np.log1p(quoted),
        quoted / np.maximum(quoted.max(axis=1, keepdims=True), 1),
        view.equal,
        np.where(view.places >= 0, view.places / view.length, 0),
        view.spread([len(terms & in_title) / (len(terms) or 1) for terms in view.terms]),
        *view.spread([*map(_shape, view.texts[0])]).transpose(2, 0, 1),
        view.spread([bool(re.search(rf"\d ?{counter[1]}", text)) for text in view.texts[0]]) if counter else 0,
    ]


def _row_features(view: View) -> list[np.ndarray]:
    scores, relative = view.row_scores, _relative(view.row_scores)
    is_best = (relative > 0.999).astype(float)
    runner_up = np.sort(scores)[-2] if len(scores) > 1 else 0
    quoted = np.maximum(view.overlap.cells, view.equal)
    best_rows = set(view.rows[is_best > 0].tolist())
    return [
        relative,
        np.log1p(scores) / 2,
        is_best,
        is_best / max(1, is_best.sum()),
        is_best * np.log1p(scores.max() - runner_up) / 2,
        (scores[:, None] < scores).sum(axis=1).clip(max=5) / 5,
        quoted.max(axis=1),
        _relative((quoted > 0.999).sum(axis=1)),
        _relative((quoted**2).sum(axis=1)),
        view.rows == 0,
        view.rows == view.table_length - 1,
        np.array([row - 1 in best_rows for row in view.rows]),
        np.array([row + 1 in best_rows for row in view.rows]),
        view.is_total,
    ]


def _column_features(view: View) -> list[Feature]:
    overlap, width = view.overlap, len(view.header)
    quoted = np.maximum(overlap.cells, view.equal)
    best = view.row_scores.argmax()
    # Quoted cells may hold a header's words too; what follows the last of them is what is asked for.
    last_key = np.where(overlap.cells[best] > 0.5, view.places[best], -1).max()
    cue = max(view.last_place(word) for word in ("가장", "제일", "번째로"))
    rare = measure_overlap(view.question, [], [[name] for name in view.header]).rows
    named = np.where(overlap.headers > 0.3, overlap.header_places + 1, -1)
    called = np.array(
        [max(map(view.last_place, words.synonyms(view.lexicon, name)), default=-1) for name in view.header]
    )
    either = np.maximum(named, called)
    kinds = [words.kinds(view.lexicon, name) for name in view.header]
    filled = [[row[column] for row in view.body if row[column].lower() not in MISSING] for column in range(width)]
    distinct = np.array([len(set(cells)) / len(view.body) for cells in filled])
    is_text = np.array([values.kind == "text" for values in view.values])
    is_name = is_text & (distinct > 0.7)
    in_title = cell_terms(view.title)
    counter = _COUNTER.search(view.question)

    def nearness(places: np.ndarray, to: float) -> np.ndarray:
        return (places >= 0) * (to >= 0) * np.exp(-np.abs(to - places) / 6)

    return [
        overlap.headers,
        overlap.headers > 0.999,
        _relative(rare),
        (_relative(rare) > 0.999) / max(1, (_relative(rare) > 0.999).sum()),
        np.log1p(rare) / 2,
        called >= 0,
        overlap.headers * nearness(named, view.length),
        nearness(called, view.length),
        either >= max(0, view.length - TAIL),
        (either >= 0) & (either == either.max()),
        (either >= 0) & (either > last_key),
        nearness(either, cue) * (either < cue),
        nearness(either, cue) * (either > cue),
        np.array([len(cell_terms(name) & in_title) / max(1, len(cell_terms(name))) for name in view.header]),
        np.array([bool(counter and counter[1] in name) for name in view.header]),
        *(np.array([kind in found for found in kinds]) for kind in _KINDS),
        np.array([any(CUES[kind].search(view.question) for kind in found if kind in CUES) for found in kinds]),
        is_text,
        np.array([values.kind == "date" for values in view.values]),
        distinct,
        np.array([len(cells) / len(view.body) for cells in filled]),
        is_name & (is_name.cumsum() == 1),
        np.arange(width) == 0,
        np.arange(width) / width,
        quoted[best],
        quoted.max(axis=0),
    ]


def _question_features(view: View) -> list[Feature]:
    """Its cue words, and how much of it the table cannot account for."""
    known = frozenset().union(*map(cell_terms, [view.title, *view.header]), *view.terms)
    stems = [_PARTICLE.sub("", word) for word in re.findall(r"\w+", view.question)]
    content = [stem for stem in stems if stem and not _ANY_CUE.search(stem)]
    unknown = [not cell_terms(stem) & known for stem in content]
    numbers = [term for term in view.asked if term.isdecimal()]
    return [
        *(bool(cue.search(view.question)) for cue in CUES.values()),
        sum(unknown) / max(1, len(unknown)),
        bool(unknown and unknown[0]),
        bool(unknown and unknown[-1]),
        any(number not in known for number in numbers) and not view.equal.any(),
        any(number not in known for number in numbers),
        np.log1p(view.row_scores.max()) / 2,
        view.overlap.cells.max(),
        view.overlap.headers.max(),
        np.log(view.length) / 4,
        np.log(len(view.body)) / 3,
        np.log(len(view.header)) / 3,
    ]
