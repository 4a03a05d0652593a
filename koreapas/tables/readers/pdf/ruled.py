"""Tables whose rules cross. The outer rules may be missing, and so may those between rows."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from koreapas.tables.readers.grid import Grid, Merge, document_grid
from koreapas.tables.readers.limits import MAX_DOCUMENT_CELLS, MAX_PAGE_RULES, check_size
from koreapas.tables.readers.pdf.text import SAME_LINE, Glyph, lines_of, phrases_of, text_of

TOUCH = 2.5  # points, within which rules meet or are the same
MIN_LENGTH = 6


class Rule(NamedTuple):
    at: float  # from the top if it runs across, and otherwise from the left
    start: float
    end: float


class Found(NamedTuple):
    grid: Grid
    edges: list[float]  # of its columns, from the left
    top: float
    bottom: float

    def holds(self, glyph: Glyph) -> bool:
        return self.top <= glyph.y <= self.bottom and self.edges[0] <= glyph.x <= self.edges[-1]


def rules_of(edges: Iterable[dict[str, Any]]) -> tuple[list[Rule], list[Rule]]:
    """Those that run across, and down. The sides of a shaded area are none."""
    across, down = [], []
    for one in edges:
        width, height = one["x1"] - one["x0"], one["bottom"] - one["top"]
        if height < TOUCH and width >= height:
            across.append(Rule((one["top"] + one["bottom"]) / 2, one["x0"], one["x1"]))
        elif width < TOUCH:
            down.append(Rule((one["x0"] + one["x1"]) / 2, one["top"], one["bottom"]))
        elif one.get("stroke") and one["object_type"] == "rect":
            across += [Rule(one[side], one["x0"], one["x1"]) for side in ("top", "bottom")]
            down += [Rule(one[side], one["top"], one["bottom"]) for side in ("x0", "x1")]
    return joined_rules(across), joined_rules(down)


def joined_rules(pieces: Sequence[Rule]) -> list[Rule]:
    places, by_place = _clustered(one.at for one in pieces), defaultdict(list)
    for one in pieces:
        by_place[places[bisect_right(places, one.at) - 1]].append(one)
    rules: list[Rule] = []
    for at, own in sorted(by_place.items()):
        for one in sorted(own, key=lambda one: one.start):
            if rules and rules[-1].at == at and one.start - rules[-1].end <= TOUCH:
                rules[-1] = rules[-1]._replace(end=max(rules[-1].end, one.end))
            else:
                rules.append(one._replace(at=at))
    return [one for one in rules if one.end - one.start >= MIN_LENGTH][:MAX_PAGE_RULES]


def _clustered(places: Iterable[float]) -> list[float]:
    """The first of each run of places that are as good as the same."""
    found: list[float] = []
    for place in sorted(places):
        found += [place] * (not found or place - found[-1] > TOUCH)
    return found


def frames(across: Sequence[Rule], down: Sequence[Rule]) -> list[tuple[list[Rule], list[Rule]]]:
    """The sets of rules that touch each other, from the smallest, so that a table within a box comes before it."""
    if not across or not down:
        return []
    (y, left, right), (x, top, bottom) = np.array(across).T[:, :, None], np.array(down).T[:, None, :]
    touch = (left - TOUCH <= x) & (x <= right + TOUCH) & (top - TOUCH <= y) & (y <= bottom + TOUCH)
    found, is_left = [], touch.any(axis=1)
    while is_left.any():
        rows = np.arange(len(across)) == is_left.argmax()
        while ((more := touch[:, touch[rows].any(axis=0)].any(axis=1)) != rows).any():
            rows = more
        found.append(
            (
                [across[at] for at in np.flatnonzero(rows).tolist()],
                [down[at] for at in np.flatnonzero(touch[rows].any(axis=0)).tolist()],
            )
        )
        is_left &= ~rows
    return sorted(
        found,
        key=lambda frame: max(one.end - one.start for one in frame[0]) * max(one.end - one.start for one in frame[1]),
    )


def ruled_table(across: Sequence[Rule], down: Sequence[Rule], glyphs: Sequence[Glyph]) -> Found | None:
    """None if it is a box or a chart, or if its rules do not part its columns of figures."""
    xs = _clustered([*(one.at for one in down), min(one.start for one in across), max(one.end for one in across)])
    ys = _clustered([*(one.at for one in across), min(one.start for one in down), max(one.end for one in down)])
    if len(xs) < 3 or len(ys) < 2:
        return None
    check_size(len(ys), len(xs), MAX_DOCUMENT_CELLS)
    sides = _walls(down, xs, ys)
    cells = list(_cells(sides, _walls(across, ys, xs)))
    owner = {
        (row, at): cell for cell in cells for row in range(cell.top, cell.bottom) for at in range(cell.left, cell.right)
    }
    within, cuts = defaultdict(list), 0
    before: tuple[object, Glyph] | None = None
    for one in glyphs:
        row, column = bisect_right(ys, one.y) - 1, bisect_right(xs, one.x) - 1
        if cell := owner.get((row, column)):
            within[cell].append(one)
            is_next = (
                before and before[0] != cell and abs(one.left - before[1].right) + abs(one.y - before[1].y) < TOUCH
            )
            cuts += bool(is_next and not sides[column, row])
            before = cell, one
    if cuts > 1:  # lines run on where no rule is, as under a box's title tab
        return None
    lines = {part: own for cell in within for part, own in _parted(cell, lines_of(within[cell]), xs) if own}
    crowded = [own for own in lines.values() if any(map(_is_several_figures, own))]
    if len({cell.left for cell in lines}) < 2 or 4 * len(crowded) > len({cell.top for cell in lines}):
        return None
    rows = [[""] * (len(xs) - 1) for _ in ys[1:]]
    figure_lines = _figure_lines(lines)
    for cell, own in lines.items():
        rows[cell.top][cell.left] = _cell_text(own, figure_lines.get((cell.top, cell.bottom), []))
    merges = [cell for cell in lines if (cell.bottom - cell.top) * (cell.right - cell.left) > 1]
    return Found(document_grid(rows, merges), xs, ys[0], ys[-1])


def _walls(rules: Sequence[Rule], places: Sequence[float], along: Sequence[float]) -> np.ndarray:
    """For each of those places, beside which of the steps along it a rule runs."""
    middles = np.array([(first + second) / 2 for first, second in pairwise(along)])
    walls = np.zeros((len(places), len(middles)), dtype=bool)
    for one in rules:
        walls[bisect_right(places, one.at) - 1] |= (one.start <= middles) & (middles <= one.end)
    walls[-1] = True
    return walls


def _cells(sides: np.ndarray, floors: np.ndarray) -> Iterator[Merge]:
    is_taken = np.zeros((len(floors) - 1, len(sides) - 1), dtype=bool)
    for top, left in np.ndindex(is_taken.shape):
        if is_taken[top, left]:
            continue
        right, bottom = left + 1, top + 1
        while not sides[right, top] and not is_taken[top, right]:
            right += 1
        while not floors[bottom, left:right].any() and not sides[left + 1 : right, bottom].any():
            bottom += 1
        is_taken[top:bottom, left:right] = True
        yield Merge(top, left, bottom, right)


def _is_several_figures(words: Sequence[Glyph]) -> bool:
    phrases = phrases_of(words)
    return sum(one.is_figure and one.text[-1].isdecimal() for one in phrases) >= max(2, len(phrases) - 2)


def _parted(cell: Merge, lines: list[list[Glyph]], xs: Sequence[float]) -> Iterator[tuple[Merge, list[list[Glyph]]]]:
    """Where only the header has rules between its columns, a row of figures is cut where they would run."""
    phrases = [phrases_of(line) for line in lines] if cell.right - cell.left > 1 else []
    columns = [[bisect_right(xs, one.x) - 1 for one in line] for line in phrases]
    has_figures = any(
        len({at for at, one in zip(own, line) if one.is_figure}) > 1 for own, line in zip(columns, phrases)
    )
    if not has_figures:
        yield cell, lines
        return
    for column in range(cell.left, cell.right):
        own = ([one for at, one in zip(places, line) if at == column] for places, line in zip(columns, phrases))
        yield cell._replace(left=column, right=column + 1), [line for line in own if line]


def _figure_lines(lines: dict[Merge, list[list[Glyph]]]) -> dict[tuple[int, int], list[float]]:
    """For each band of cells, the heights at which its figures stand, if some cell has one under another."""
    found: dict[tuple[int, int], list[float]] = defaultdict(list)
    for cell, own in sorted(lines.items(), key=lambda item: -len(item[1])):
        heights = found[cell.top, cell.bottom]
        if (len(own) > 1 or heights) and all(
            phrases_of(line)[0].is_figure and len(phrases_of(line)) == 1 for line in own
        ):
            new = [line[0] for line in own if all(abs(line[0].y - y) > SAME_LINE * line[0].size for y in heights)]
            heights += [one.y for one in new if len(own) > 1]
    return {band: sorted(heights) for band, heights in found.items() if heights}


def _cell_text(lines: list[list[Glyph]], heights: Sequence[float]) -> str:
    """With a line for each of those heights, blank if need be, unless it is one text for them all."""
    if not heights:
        return "\n".join(map(text_of, lines))
    nearest = [min(heights, key=lambda y: abs(line[0].y - y)) for line in lines]
    is_aligned = all(abs(line[0].y - y) <= SAME_LINE * line[0].size for line, y in zip(lines, nearest))
    if len({*nearest}) < len(heights) and not (is_aligned and (len(lines) > 1 or lines[0][0].is_figure)):
        return text_of(word for line in lines for word in line)
    return "\n".join(
        text_of(word for line, own in zip(lines, nearest) if own == y for word in line) or "\u200b" for y in heights
    )
