"""Rows that are a part of the row above them: 그중 임차료, or one that is indented or numbered under it."""

from collections.abc import Sequence

import numpy as np

from koreapas.tables.totals.names import bullet_width, is_part_name, is_total_name, numbering_of

MAX_LEVELS = 8
MIN_FITTING_SHARE = 0.7  # of the rows that have parts: those that are no smaller than each of them
_DEEPEST = 1000


def nested_parents(names: np.ndarray, indents: Sequence[int], figures: np.ndarray) -> np.ndarray:
    """For each row, the one that it stands under, or -1."""
    has_figure = np.asarray(figures.any(axis=1))
    indented = [2 * bullet_width(name) + indent for name, indent in zip(names, indents)]
    fitting = (
        marks
        for marks in (indented, _numbered_depths(names))
        if 1 < len(set(marks)) <= MAX_LEVELS and _is_deliberate(_parents(marks), marks, figures)
    )
    marks = next(fitting, [0] * len(names))
    is_part = [is_part_name(name) and has_figure[row] for row, name in enumerate(names)]
    return _parents([mark + _DEEPEST * part for mark, part in zip(marks, is_part)])


def _numbered_depths(names: np.ndarray) -> list[int]:
    """A new style opens a level. A row with no number is only half a level in, so it must add up to be a part."""
    depths, open_styles = [], list[int]()
    for name in names:
        if (style := numbering_of(name)) is None:
            depths.append(2 * len(open_styles) - 1 if open_styles and not is_total_name(name) else 0)
        else:
            open_styles[open_styles.index(style) if style in open_styles else len(open_styles) :] = [style]
            depths.append(2 * len(open_styles) - 2)
    return depths


def _parents(depths: Sequence[int]) -> np.ndarray:
    parents, above = np.full(len(depths), -1), []  # type: ignore[var-annotated]
    for row, depth in enumerate(depths):
        while above and depths[above[-1]] >= depth:
            above.pop()
        parents[row] = above[-1] if above else -1
        above.append(row)
    return parents


def _is_deliberate(parents: np.ndarray, depths: Sequence[int], figures: np.ndarray) -> bool:
    """A stray space, or names padded to one width, must not take a row out of the sums."""
    children: dict[int, list[int]] = {}
    for row in np.flatnonzero(parents >= 0).tolist():
        children.setdefault(int(parents[row]), []).append(row)
    if not children or any(len({depths[row] for row in rows}) > 2 for rows in children.values()):
        return False
    fitting = 0
    for parent, rows in children.items():
        own, parts = np.abs(figures[parent]), figures[rows]
        adds_up = own.any() and (np.abs(parts.sum(axis=0)) == own).mean() >= 0.5
        holds_them = not own.any() or (np.abs(parts).max(axis=0) <= own).mean() >= 0.5
        is_clear = depths[rows[0]] - depths[parent] > 1
        fitting += bool(adds_up or (is_clear and (holds_them or len(rows) > 1)))
    return fitting >= MIN_FITTING_SHARE * len(children)
