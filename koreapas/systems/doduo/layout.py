"""DODUO's token layout: [CLS] column [CLS] column ... [SEP], with no headers."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from koreapas.encoding.encoded import Encoded, Extra
from koreapas.encoding.layout import Layout
from koreapas.encoding.settings import LayoutSettings
from koreapas.encoding.windows import index_within_runs
from koreapas.errors import KoreapasError
from koreapas.tables.table import Table

NGRAM_BUCKETS = 1 << 15
NGRAM_CELLS, NGRAM_CHARACTERS = 10, 60  # that a column's character n-grams are taken from

_SHAPES = [
    (re.compile(pattern), mark) for pattern, mark in {r"\d": "0", "[a-z]+": "a", "[A-Z]": "A", "[가-힣]": "가"}.items()
]


@dataclass(frozen=True)
class ColumnSettings(LayoutSettings):
    cell_tokens: int = 32  # of a column
    single_column: bool = False  # each column or pair is read alone
    character_ngrams: bool = False  # the head also gets a column's character n-grams

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cell_tokens < 1:
            raise KoreapasError("encoding.cell_tokens must be at least 1")


class ColumnLayout(Layout[ColumnSettings]):
    name, settings_type = "columns", ColumnSettings

    def encode_columns(self, table: Table, typed: Sequence[int], pairs: Sequence[tuple[int, int]]) -> Encoded:
        """For the types of the columns `typed`, and the relations of `pairs`. Each column counts as one cell."""
        special, width = self.vocabulary.special, len(table.header)
        budget = min(self.settings.cell_tokens, self.settings.max_tokens // 2 - 2)
        cells = [_first_filled(table, column, max(budget, NGRAM_CELLS)) for column in range(width)]
        ids = [[*chain.from_iterable(self.vocabulary.cell_ids(texts))][:budget] for texts in cells]
        if self.settings.single_column:
            groups = [[column] for column in typed] + [list(pair) for pair in pairs]
        else:
            groups = _groups([1 + len(one) for one in ids], pairs[0][0] if pairs else 0, self.settings.max_tokens - 1)

        tokens: list[int] = []
        column_of_token, lengths, marks = [], [], []
        for group in groups:
            start, places = len(tokens), {}
            for column in group:
                places[column] = len(tokens)
                tokens += [
                    special.sep if self.settings.single_column and len(places) > 1 else special.cls,
                    *ids[column],
                ]
                column_of_token += [-1, *[column] * len(ids[column])]
            tokens.append(special.sep)
            column_of_token.append(-1)
            lengths.append(len(tokens) - start)
            marks.append(places)

        def marks_of(*columns: int) -> list[int]:
            """From one sequence, if any has them all."""
            together = [places for places in marks if set(columns) <= places.keys()]
            best = min(together, key=len) if together else {c: at for places in marks for c, at in places.items()}
            return [best[column] for column in columns]

        grams = [
            _ngrams(tuple(texts[:NGRAM_CELLS])) if self.settings.character_ngrams else np.zeros((2, 0))
            for texts in cells
        ]
        return Encoded(
            token_ids=np.array(tokens, dtype=np.int32),
            positions=index_within_runs(np.array(lengths)).astype(np.int16),
            channels=np.zeros((len(tokens), 1), dtype=np.uint8),
            lengths=np.array(lengths),
            cell_of_token=np.array(column_of_token, dtype=np.int32),
            cells=np.array([(0, column) for column in range(width)], dtype=np.int32),
            extras={
                "types": Extra(np.array(typed, dtype=np.int64), into="columns"),
                "type_tokens": Extra(np.array([marks_of(c)[0] for c in typed], dtype=np.int64), into="tokens"),
                "relations": Extra(np.array(pairs, dtype=np.int64).reshape(-1, 2), into="columns"),
                "relation_tokens": Extra(
                    np.array([marks_of(*p) for p in pairs], dtype=np.int64).reshape(-1, 2), into="tokens"
                ),
                "ngrams": Extra(np.concatenate([one[0] for one in grams]).astype(np.int64)),
                "ngram_weights": Extra(np.concatenate([one[1] for one in grams]).astype(np.float32)),
                "ngram_columns": Extra(np.repeat(np.arange(width), [one.shape[1] for one in grams]), into="columns"),
            },
        )


def _first_filled(table: Table, column: int, count: int) -> list[str]:
    filled = (row[column] for row in table.rows if row[column].strip())
    return [text for text, _ in zip(filled, range(count))] or [""]


def _groups(sizes: list[int], subject: int, room: int) -> list[list[int]]:
    """A wide table is split. Each part repeats the subject column, which the others are related to."""
    groups, used = [[subject]], sizes[subject]
    for column, size in enumerate(sizes):
        if column != subject:
            if used + size > room:
                groups, used = [*groups, [subject]], sizes[subject]
            groups[-1].append(column)
            used += size
    return [sorted(group) for group in groups]


@lru_cache(maxsize=65536)
def _cell_ngrams(text: str) -> tuple[int, ...]:
    """Of its characters, and of its shape: 2016-04-08 has the shape 0000-00-00."""
    shape = text
    for pattern, mark in _SHAPES:
        shape = pattern.sub(mark, shape)
    padded, shape = f"^{text.lower()}$", f"^{shape}$"
    grams = {padded[at : at + size] for size in (1, 2, 3, 4) for at in range(len(padded) + 1 - size)}
    grams |= {f"\0{shape[at : at + 4]}" for at in range(len(shape) - 2)} | {
        f"\0{shape[:14]}",
        f"\1{len(text).bit_length()}",
        f"\2{len(text)}",
    }
    return tuple(sorted(zlib.crc32(gram.encode(errors="replace")) % NGRAM_BUCKETS for gram in grams))


def _ngrams(texts: tuple[str, ...]) -> np.ndarray:
    """(2, n-grams): their buckets, and weights of unit length."""
    counts = Counter(gram for text in texts for gram in _cell_ngrams(text[:NGRAM_CHARACTERS]))
    weights = np.array([*counts.values()], dtype=float)
    return np.stack([[*counts], weights / np.linalg.norm(weights)])
