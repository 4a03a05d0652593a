"""Surface features of each cell, with those of its row, its column and the question.

A model stores the names of its features, so add any; but never change what one means.
"""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.shortlist import NEARLY_BEST
from koreapas.encoding.view import View
from koreapas.language import lexicon as words
from koreapas.language.cues import CUES, place_from_the_end
from koreapas.language.matching import measure_overlap
from koreapas.language.terms import cell_terms
from koreapas.tables.table import Table
from koreapas.values.column import MISSING

_ENDS = ("lowest", "highest", "lowest_matching", "highest_matching")
# Where those stand among the features of the retired ordered head.
COLUMN_ENDS, TABLE_ENDS = slice(0, 4), slice(4, 8)

TAIL = 9  # syllables at a question's end, where Korean names what it asks for
_KINDS = ("who", "when", "where", "remark")
_SHAPE_NAMES = ("cell_missing", "cell_length", "cell_digits", "cell_hangul", "cell_latin")
_SCRIPTS = [re.compile(pattern) for pattern in (r"\d", "[가-힣]", "[A-Za-z]")]
_ANY_CUE = re.compile("|".join(cue.pattern for cue in CUES.values()), re.IGNORECASE)
_COUNTER = re.compile(r"몇 ?([가-힣])")
_PARTICLE = re.compile(r"(?:에서|으로|에는|[은는이가을를의에도로와과])$")

Feature = np.ndarray | float | bool


def surface_features(view: View, names: Sequence[str]) -> np.ndarray:
    """(cells, features), row by row."""
    features = _by_name(view)
    stacked = np.empty((len(view.body), len(view.header), len(names)), dtype=np.float32)
    for place, name in enumerate(names):
        stacked[..., place] = features[name]
    return stacked.reshape(-1, len(names)).astype(np.float16)


def feature_names() -> list[str]:
    """All that there are, for a new model."""
    one_cell, only = IndexedTable(Table(["a"], [["b"]])), np.zeros(1, dtype=int)
    return list(_by_name(View("?", "", one_cell, only, only, {})))


def _by_name(view: View) -> dict[str, Feature]:
    """Each broadcasts to (rows, columns)."""
    by_row = {name: np.asarray(feature)[:, None] for name, feature in _row_features(view).items()}
    return _ends(view) | _cell_features(view) | by_row | _column_features(view) | _question_features(view)


def _relative(scores: np.ndarray) -> np.ndarray:
    return scores / (scores.max() or 1)


def _ends(view: View) -> dict[str, Feature]:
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
    by_column = {f"column_{end}": mark[:, :-1] for end, mark in zip(_ENDS, marks)}
    return by_column | {f"table_{end}": mark[:, -1:] for end, mark in zip(_ENDS, marks)}


@lru_cache(maxsize=65536)
def _shape(text: str) -> tuple[float, ...]:
    start = text[:40]
    shares = [len(script.findall(start)) / (len(start) or 1) for script in _SCRIPTS]
    return text.lower() in MISSING, math.log1p(len(text)) / 3, *shares


def _cell_features(view: View) -> dict[str, Feature]:
    shares, in_title = view.overlap.cells, cell_terms(view.title)
    quoted = view.spread([*map(len, view.quoted_terms)])
    counter = _COUNTER.search(view.question)

    return {
        "cell_quoted_share": shares,
        "cell_quoted_whole": shares > 0.999,
        "cell_quoted_terms": np.log1p(quoted),
        "cell_quoted_in_row": quoted / np.maximum(quoted.max(axis=1, keepdims=True), 1),
        "cell_value_stated": view.equal,
        "cell_quoted_place": np.where(view.places >= 0, view.places / view.length, 0),
        "cell_in_title": view.spread([len(terms & in_title) / (len(terms) or 1) for terms in view.terms]),
        **dict(zip(_SHAPE_NAMES, view.spread([*map(_shape, view.texts[0])]).transpose(2, 0, 1))),
        "cell_has_counter": view.spread([bool(re.search(rf"\d ?{counter[1]}", text)) for text in view.texts[0]])
        if counter
        else 0,
    }


def _row_features(view: View) -> dict[str, np.ndarray]:
    scores, relative = view.row_scores, _relative(view.row_scores)
    is_best = (relative > 0.999).astype(float)
    runner_up = np.sort(scores)[-2] if len(scores) > 1 else 0
    quoted = np.maximum(view.overlap.cells, view.equal)
    best_rows = set(view.rows[is_best > 0].tolist())
    return {
        "row_relative_score": relative,
        "row_score": np.log1p(scores) / 2,
        "row_is_best": is_best,
        "row_share_of_best": is_best / max(1, is_best.sum()),
        "row_lead": is_best * np.log1p(scores.max() - runner_up) / 2,
        "row_place": (scores[:, None] < scores).sum(axis=1).clip(max=5) / 5,
        "row_best_quote": quoted.max(axis=1),
        "row_whole_quotes": _relative((quoted > 0.999).sum(axis=1)),
        "row_quotes": _relative((quoted**2).sum(axis=1)),
        "row_is_first": view.rows == 0,
        "row_is_last": view.rows == view.table_length - 1,
        "row_after_best": np.array([row - 1 in best_rows for row in view.rows]),
        "row_before_best": np.array([row + 1 in best_rows for row in view.rows]),
        "row_is_total": view.is_total,
    }


def _column_features(view: View) -> dict[str, Feature]:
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

    return {
        "header_quoted_share": overlap.headers,
        "header_quoted_whole": overlap.headers > 0.999,
        "header_relative_score": _relative(rare),
        "header_share_of_best": (_relative(rare) > 0.999) / max(1, (_relative(rare) > 0.999).sum()),
        "header_score": np.log1p(rare) / 2,
        "header_synonym": called >= 0,
        "header_near_end": overlap.headers * nearness(named, view.length),
        "synonym_near_end": nearness(called, view.length),
        "header_in_tail": either >= max(0, view.length - TAIL),
        "header_named_last": (either >= 0) & (either == either.max()),
        "header_after_keys": (either >= 0) & (either > last_key),
        "header_before_superlative": nearness(either, cue) * (either < cue),
        "header_after_superlative": nearness(either, cue) * (either > cue),
        "header_in_title": np.array(
            [len(cell_terms(name) & in_title) / max(1, len(cell_terms(name))) for name in view.header]
        ),
        "header_has_counter": np.array([bool(counter and counter[1] in name) for name in view.header]),
        **{f"column_is_{kind}": np.array([kind in found for found in kinds]) for kind in _KINDS},
        "column_kind_asked": np.array(
            [any(CUES[kind].search(view.question) for kind in found if kind in CUES) for found in kinds]
        ),
        "column_is_text": is_text,
        "column_is_date": np.array([values.kind == "date" for values in view.values]),
        "column_distinct": distinct,
        "column_filled": np.array([len(cells) / len(view.body) for cells in filled]),
        "column_names_rows": is_name & (is_name.cumsum() == 1),
        "column_is_first": np.arange(width) == 0,
        "column_place": np.arange(width) / width,
        "column_quoted_in_best_row": quoted[best],
        "column_best_quote": quoted.max(axis=0),
    }


def _question_features(view: View) -> dict[str, Feature]:
    """Its cue words, and how much of it the table cannot account for."""
    known = frozenset().union(*map(cell_terms, [view.title, *view.header]), *view.terms)
    stems = [_PARTICLE.sub("", word) for word in re.findall(r"\w+", view.question)]
    content = [stem for stem in stems if stem and not _ANY_CUE.search(stem)]
    unknown = [not cell_terms(stem) & known for stem in content]
    numbers = [term for term in view.asked if term.isdecimal()]
    return {
        **{f"cue_{name}": bool(cue.search(view.question)) for name, cue in CUES.items()},
        "unknown_words": sum(unknown) / max(1, len(unknown)),
        "first_word_unknown": bool(unknown and unknown[0]),
        "last_word_unknown": bool(unknown and unknown[-1]),
        "number_unmatched": any(number not in known for number in numbers) and not view.equal.any(),
        "number_unknown": any(number not in known for number in numbers),
        "best_row_score": np.log1p(view.row_scores.max()) / 2,
        "best_cell_quote": view.overlap.cells.max(),
        "best_header_quote": view.overlap.headers.max(),
        "question_length": np.log(view.length) / 4,
        "table_height": np.log(len(view.body)) / 3,
        "table_width": np.log(len(view.header)) / 3,
    }
