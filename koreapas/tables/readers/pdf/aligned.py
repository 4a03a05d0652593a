"""Tables with no rules between their columns, found from how their phrases line up."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from koreapas.tables.readers.grid import Merge, document_grid
from koreapas.tables.readers.lines import is_year
from koreapas.tables.readers.pdf.ruled import TOUCH, Found, Rule, ruled_table
from koreapas.tables.readers.pdf.text import Glyph, lines_of, phrases_of, text_of
from koreapas.values.periods import read_period

MAX_LINE_GAP = 3.2  # from one row's middle to the next, in the size of their text
MAX_HEADER_LINES = 3
MAX_LABEL_LENGTH = 30
MIN_RULE_LENGTH = 100  # points

_UNIT_LINE = re.compile(r"[(\[].*[)\]]|단위.*")

Phrases = list[Glyph]
Span = tuple[float, float]


def aligned_tables(glyphs: Sequence[Glyph], rules: Sequence[Rule]) -> Iterator[Found]:
    """Runs of lines of figures. One that has no header is given too, since it may go on from the page before."""
    lines = [phrases_of(line) for line in lines_of(glyphs)]
    floor = place = 0
    while place < len(lines):
        end = _end_of_figures(lines, place)
        found = _table(lines[max(floor, place - MAX_HEADER_LINES) : place], lines[place:end], rules) if end else None
        if found:
            yield found
            floor = end
        place = end or place + 1


def _has_figures(line: Phrases) -> bool:
    figures = [one for one in line if one.is_figure and any(map(str.isdecimal, one.text))]
    words = [one for one in line if not one.is_figure]
    is_set_apart = len(figures) > 1 or all(after.left - one.right > one.size for one, after in pairwise(line))
    return bool(figures) and len(line) > 1 and is_set_apart and all(len(one.text) <= MAX_LABEL_LENGTH for one in words)


def _follows(above: Phrases, line: Phrases) -> bool:
    return line[-1].y - above[-1].y <= MAX_LINE_GAP * max(line[-1].size, above[-1].size)


def _end_of_figures(lines: Sequence[Phrases], start: int) -> int:
    """0 if none begins there. A label may have a line to itself."""
    if not _has_figures(lines[start]) or all(
        is_year(one.text) or "/" in one.text for one in lines[start] if one.is_figure
    ):
        return 0
    end = start + 1
    for place in range(start + 1, len(lines)):
        line = lines[place]
        if not _follows(lines[place - 1], line) or place - end > 1:
            break
        if _has_figures(line):
            end = place + 1
        elif (
            line[-1].right > next(one for one in lines[end - 1][1:] if one.is_figure or one is lines[end - 1][-1]).left
        ):
            break
    return end


def _spans(phrases: Sequence[Glyph]) -> list[Span]:
    spans: list[Span] = []
    for one in sorted(phrases, key=lambda one: one.left):
        if spans and one.left < spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], one.right)
        else:
            spans.append((one.left, one.right))
    return spans


def _nearest(spans: Sequence[Span], phrase: Glyph) -> int:
    """The one that it overlaps most, or is least far from."""
    return max(range(len(spans)), key=lambda at: min(spans[at][1], phrase.right) - max(spans[at][0], phrase.left))


def _columns(body: Sequence[Phrases]) -> list[Span]:
    """Those of the figures are found first, since a long label may reach under a wide number."""
    phrases = [one for line in body for one in line]
    figures = _spans([one for one in phrases if one.is_figure and any(map(str.isdecimal, one.text))])
    apart = [one for one in phrases if not any(left <= one.x <= right for left, right in figures)]
    dashes = [
        one
        for one in apart
        if one.is_figure
        and not any(one.left < right + one.size / 2 and left - one.size / 2 < one.right for left, right in figures)
    ]
    return sorted([*figures, *_spans([*dashes, *(one for one in apart if not one.is_figure)])])


def _table(above: Sequence[Phrases], body: Sequence[Phrases], rules: Sequence[Rule]) -> Found | None:
    columns = _columns(body)
    rows = [[[one for one in line if _nearest(columns, one) == at] for at in range(len(columns))] for line in body]
    is_crowded = any(sum(one.is_figure for one in cell) > 1 for row in rows for cell in row)
    is_labelled = any(not one.is_figure for line in body for one in line[:1]) or all(
        is_year(line[0].text) for line in body
    )
    header = _header(above, body[0], columns)
    if is_crowded or not is_labelled or len(columns) < 2 or (len(body) < 2 and (not header or len(columns) < 4)):
        return None
    texts, merges = _header_rows(header, columns, rules)
    grid = document_grid([*texts, *_with_labels([[*map(text_of, row)] for row in rows], body)], merges)
    grid.header_marks = frozenset(range(len(header)))
    lines = [*header, *body]
    edges = [min(line[0].left for line in lines), *((one[1] + other[0]) / 2 for one, other in pairwise(columns))]
    return Found(grid, [*edges, max(line[-1].right for line in lines)], lines[0][0].top, body[-1][0].bottom)


def _with_labels(rows: list[list[str]], body: Sequence[Phrases]) -> list[list[str]]:
    """A label that is centred between two lines of figures names both."""
    kept = []
    for place, row in enumerate(rows):
        around = rows[max(place - 1, 0)], rows[min(place + 1, len(rows) - 1)]
        is_between = 0 < place < len(rows) - 1 and body[place + 1][0].y - body[place - 1][0].y < 2 * body[place][0].size
        if is_between and not any(row[1:]) and not any(other[0] for other in around):
            around[0][0] = around[1][0] = row[0]
        else:
            kept.append(row)
    return kept


def _header(above: Sequence[Phrases], first: Phrases, columns: Sequence[Span]) -> list[Phrases]:
    header: list[Phrases] = []
    for line in reversed(above):
        is_unit = len(line) == 1 and _UNIT_LINE.fullmatch(line[0].text)
        is_over = len({_nearest(columns, one) for one in line}) >= (2 if header else max(2, len(columns) // 2))
        is_short = all(len(one.text) <= MAX_LABEL_LENGTH // 2 for one in line)
        if is_unit or not (is_over and is_short and _follows(line, (header or [first])[0])):
            break
        header.insert(0, line)
    return header


def _header_rows(
    header: Sequence[Phrases], columns: Sequence[Span], rules: Sequence[Rule]
) -> tuple[list[list[str]], list[Merge]]:
    rows, merges = [[""] * len(columns) for _ in header], []
    middles = [(left + right) / 2 for left, right in columns]
    for depth, line in enumerate(header):
        line = [own for one in line for own in _apart(one, columns)] if depth == len(header) - 1 else line
        start = 1
        for one, following in zip(line, [*line[1:], None]):
            own = _nearest(columns, one)
            free = range(min(start, own), _nearest(columns, following) if following else len(columns))
            is_upper = own and depth < len(header) - 1 and 2 * len(line) <= len(header[-1]) + 1
            span = _covered(one, own, free, middles, rules) if is_upper else range(own, own + 1)
            rows[depth][span.start] = f"{rows[depth][span.start]} {one.text}".strip()
            merges += [Merge(depth, span.start, depth + 1, span.stop)] * (len(span) > 1)
            start = span.stop
    return rows, merges


def _apart(phrase: Glyph, columns: Sequence[Span]) -> Phrases:
    """Over narrow columns, two names may stand as close as the words of one."""
    words, under = phrase.text.split(), [span for span in columns[1:] if phrase.left <= sum(span) / 2 <= phrase.right]
    if len(words) != len(under) or len(under) < 2:
        return [phrase]
    return [phrase._replace(text=word, left=left, right=right) for word, (left, right) in zip(words, under)]


def _covered(name: Glyph, own: int, free: range, middles: Sequence[float], rules: Sequence[Rule]) -> range:
    """The columns under an upper name: those that the rule below it spans, or else the most on which it is centred."""
    for rule in rules:
        under = [at for at, middle in enumerate(middles) if rule.start <= middle <= rule.end]
        if 0 < rule.at - name.y < 1.5 * name.size and own in under and {*under} <= {*free}:
            return range(under[0], under[-1] + 1)
    reach = 0.35 * (middles[-1] - middles[1]) / max(1, len(middles) - 2)
    spans = (range(first, last + 1) for first in free for last in free if first <= own <= last)
    centred = [span for span in spans if abs((middles[span[0]] + middles[span[-1]]) / 2 - name.x) <= reach]
    if read_period(name.text):  # years leave no column out
        centred = [span for span in centred if span.start == free.start] or centred
    return max(centred, key=len, default=range(own, own + 1))


def banded_tables(glyphs: Sequence[Glyph], rules: Sequence[Rule]) -> Iterator[Found]:
    """Of words: three rules or more of one length, between which the phrases leave gutters from top to bottom."""
    long = sorted(
        (one for one in rules if one.end - one.start >= MIN_RULE_LENGTH), key=lambda one: (round(one.start / 4), one.at)
    )
    for _, same in groupby(long, key=lambda one: (round(one.start / 4), round(one.end / 4))):
        stack, lines = list[Rule](), list[Phrases]()
        for upper, lower in pairwise([*same, None]):
            assert upper is not None
            inside = (
                one for one in glyphs if lower and upper.at < one.y < lower.at and upper.start < one.x < upper.end
            )
            band = [phrases_of(line) for line in lines_of(inside)]
            if len(_spans([one for line in (*lines, *band) for one in line])) > 1 and any(
                len(line) > 1 for line in band
            ):
                stack, lines = [*stack, upper], [*lines, *band]
                continue
            if len(stack) > 1 and (found := _between_rules([*stack, upper], lines, glyphs)):
                yield found
            stack, lines = [], []


def _between_rules(stack: list[Rule], lines: Sequence[Phrases], glyphs: Sequence[Glyph]) -> Found | None:
    spans = _spans([one for line in lines for one in line])
    down = [Rule((one[1] + other[0]) / 2, stack[0].at, stack[-1].at) for one, other in pairwise(spans)]
    if len(stack) == 3:  # only the header is ruled off, so each line that has a first cell begins a row
        starts = [line for line in lines if line[0].top > stack[1].at and _nearest(spans, line[0]) == 0]
        stack = [*stack, *(stack[0]._replace(at=line[0].top - TOUCH / 2) for line in starts[1:])]
    return ruled_table(stack, down, glyphs)
