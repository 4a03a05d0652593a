"""A long sheet's values as columns of text. Each distinct value is formatted once."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from koreapas.tables.readers.workbooks.number_formats import Shown, showing
from koreapas.tables.table import cell_text
from koreapas.text import tidy_all
from koreapas.values.codes import distinct_texts
from koreapas.values.texts import Texts


class LongColumn(NamedTuple):
    shown: Texts
    exact: Texts | None  # if any figure is rounded
    untidy_rows: list[int]  # whose text is indented, or has several lines


def long_columns(rows: Sequence[list[Any]], formats: Mapping[int, str]) -> list[LongColumn]:
    width = max(map(len, rows))
    rows = [row if len(row) == width else row + [""] * (width - len(row)) for row in rows]
    return [_column([*map(itemgetter(at), rows)], formats.get(at, "")) for at in range(width)]


def _column(cells: list[Any], code: str) -> LongColumn:
    if bool in set(map(type, cells)):  # True is equal to 1
        cells = [cell_text(cell) if type(cell) is bool else cell for cell in cells]
    values, codes = distinct_texts(cells)
    texts, exact, show = list(values), {}, showing(code)
    for at, value in enumerate(values):
        if type(value) is float and not code:
            texts[at] = cell_text(value)
        elif type(value) is not str:
            texts[at], behind = value if type(value) is Shown else show(value)
            if behind:
                exact[at] = behind
    tidied, untidy_rows = tidy_all(texts), []
    if tidied is not texts:
        is_untidy = np.array([text[:1].isspace() or "\n" in text for text in texts])
        untidy_rows = np.flatnonzero(is_untidy[codes]).tolist()
    stored = Texts(tidied, codes)
    unrounded = stored.rewritten([exact.get(at, text) for at, text in enumerate(tidied)]) if exact else None
    return LongColumn(stored.rewritten(tidied), unrounded, untidy_rows)
