"""The conditions on rows that a question could mean. Each is worked out on the whole table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from koreapas.systems.programs.clues import Clues
from koreapas.systems.programs.question import Span

RELATIONS = {"equal": "=", "above": ">", "at_least": "≥", "below": "<", "at_most": "≤"}
NAMING_KINDS = ("is", "has", "either")
KINDS = (
    *NAMING_KINDS, "is_not", *RELATIONS, "between", "next", "previous", "after", "before", "same", "more", "less",
    "over_mean", "under_mean", "filled", "empty", "earlier", "not_earlier", "with_totals",
)  # fmt: skip
COMPARED_COLUMNS = 4
MAX_SCOPES = 160

# Rare kinds are offered only beside such words; otherwise they would often be right by accident.
_HINTS = {
    kind: re.compile(pattern)
    for kind, pattern in {
        "is_not": r"\b(?:not?|other|besides?|except|exclud\w+|aside|but|without|"
        r"along|else|also|non)\b|n't|제외|빼고|뺀|말고|아닌|외",
        "neighbour": r"\b(?:next|after|before|above|below|previous\w*|prior|follow\w*|"
        r"preced\w+|behind|ahead|under|succe\w+|later|earlier|since|until)\b|다음|이후|이전|직전|앞|뒤",
        "same": r"\b(?:same|also|other|besides?|tied?|equal|as|along|like|else|shar\w+|another)\b|같|동일",
        "than": r"\b(?:than|after|before|above|below|beat)\b|보다",
        "mean": r"(?:above|below|than)(?: the)? average|평균 ?(?:보다|이상|이하|미만|[을에])",
    }.items()
}


@dataclass(frozen=True)
class Condition:
    kind: str
    column: int  # or -1
    rows: np.ndarray  # (rows,) a mask
    text: str
    prior: float  # decides which are kept when there are too many
    span: Span | None = None  # the words that it rests on
    share: float = 0  # of a quoted cell; for a number, whether it lies within the column's range
    is_cued: bool = False
    in_words: bool = False


def find_conditions(clues: Clues) -> list[Condition]:
    named = list(_named(clues))
    compared = list(_compared(clues))
    keys = [one for one in named if one.kind in ("is", "has")] + [one for one in compared if one.kind == "equal"]
    keys = sorted((one for one in keys if one.rows.any()), key=lambda one: -one.prior)
    found = [*named, *compared, *_either(clues, keys), *_relative(clues, keys), *_unanchored(clues)]
    totals = clues.indexed.totals
    found = [_without(one, totals) for one in found]
    if totals.any():
        found.append(Condition("with_totals", -1, np.ones_like(totals), "with totals", 0))
    # Only a count can be of no rows, and only in a column that the question names.
    found = [one for one in found if one.rows.any() or (one.kind in RELATIONS and clues.named[one.column] > 0.5)]
    return sorted(found, key=lambda one: -one.prior)[: MAX_SCOPES // 2]


def find_scopes(conditions: list[Condition]) -> list[tuple[int, int]]:
    """No condition, each one, and the likeliest pairs. -1 is none."""
    pairs = [
        (first, second)
        for (first, one), (second, other) in combinations(enumerate(conditions), 2)
        if _go_together(one, other)
    ]
    pairs.sort(key=lambda pair: -min(conditions[pair[0]].prior, 4) - min(conditions[pair[1]].prior, 4))
    return [(-1, -1), *((index, -1) for index in range(len(conditions))), *pairs][:MAX_SCOPES]


def _go_together(one: Condition, other: Condition) -> bool:
    if (one.span and other.span and one.span.overlaps(other.span)) or "with_totals" in (one.kind, other.kind):
        return False
    kinds = {one.kind, other.kind}
    if not (
        kinds & {*NAMING_KINDS, "equal", "earlier"}
        or (one.is_cued and other.is_cued)
        or min(one.prior, other.prior) > 2
    ):
        return False
    return bool((one.rows & other.rows).any()) or (one.is_cued != other.is_cued and one.column != other.column)


def _without(condition: Condition, totals: np.ndarray) -> Condition:
    """A total stays only if it is asked for by name."""
    rows = condition.rows & ~totals
    is_asked_for = condition.kind == "earlier" or (condition.kind in NAMING_KINDS and not rows.any())
    return condition if is_asked_for or condition.kind == "either" else replace(condition, rows=rows)


def _named(clues: Clues) -> Iterator[Condition]:
    for quote in clues.quotes:
        name, prior = clues.header[quote.column], 1 + quote.strength
        if quote.whole.any():
            yield Condition("is", quote.column, quote.whole, f"{name} = {quote.text}", prior, quote.span, 1)
        if (quote.within != quote.whole).any():
            text = f"{name} has {quote.text}"
            yield Condition("has", quote.column, quote.within, text, prior - 0.1, quote.span, quote.share)


def _compared(clues: Clues) -> Iterator[Condition]:
    indexed = clues.indexed
    ordered = [column for column in clues.by_relevance if indexed.values(column).kind != "text"]
    for place, column in enumerate(ordered):
        name, limits = clues.header[column], []
        for threshold in clues.thresholds:
            if not (bounds := threshold.bounds(indexed, column)):
                continue
            (low, high), values = bounds, indexed.values(column).values
            if indexed.values(column).kind == "date" and 0 <= high < 10_000:
                values = values % 10_000  # a month of any year
            masks = (low <= values) & (values <= high), values > high, values >= low, values < low, values <= high
            rows = dict(zip(RELATIONS, masks))
            in_range = bool(rows["at_least"].any() and rows["at_most"].any())
            words, span = threshold.text, threshold.span
            limits.append((low, rows, words, span))
            prior = 2 * clues.named[column] + in_range + bool(threshold.relation) - threshold.in_words
            may_compare = place < COMPARED_COLUMNS or (in_range and low >= 1000)
            relations = [threshold.relation or ""] if threshold.relation in RELATIONS else RELATIONS
            for kind in relations if may_compare else ["equal"]:
                text = f"{name} {RELATIONS[kind]} {words}"
                worth = prior + (kind == "equal" and rows[kind].any()) / 2
                yield Condition(
                    kind, column, rows[kind], text, worth, span, in_range, bool(threshold.relation), threshold.in_words
                )
        for (_, lower, first, one), (_, upper, last, other) in combinations(sorted(limits, key=lambda x: x[0]), 2):
            if abs(one.start - other.start) <= 10:
                cued = {threshold.span: threshold.relation for threshold in clues.thresholds}
                above, below = cued[one] == "above", cued[other] == "below"
                between = lower["above" if above else "at_least"] & upper["below" if below else "at_most"]
                text = f"{first} {'<' if above else '≤'} {name} {'<' if below else '≤'} {last}"
                span = Span(min(one.start, other.start), max(one.end, other.end))
                prior = 2 * clues.named[column] + 2
                yield Condition("between", column, between, text, prior, span, 1, bool(cued[one] or cued[other]))


def _either(clues: Clues, keys: list[Condition]) -> Iterator[Condition]:
    """Two or more cells of one column, named at different places."""
    totals, cues = clues.indexed.totals, [span for _, span in clues.operation_cues.values()]
    keys = [key for key in keys if key.span not in cues]  # the 합계 of 수력 합계 is no second row
    for column in dict.fromkeys(key.column for key in keys):
        chosen: list[Condition] = []
        for key in (key for key in keys if key.column == column):
            if key.span and not any(other.span and key.span.overlaps(other.span) for other in chosen):
                chosen.append(key)
        for count in range(2, len(chosen) + 1):
            some = chosen[:count]
            rows = np.any([key.rows & ~totals if (key.rows & ~totals).any() else key.rows for key in some], axis=0)
            spans = [key.span for key in some if key.span]
            span = Span(min(spans).start, max(spans).end)
            text = " or ".join(key.text for key in some)
            yield Condition("either", column, rows, text, some[-1].prior + 1, span, min(key.share for key in some))


def _relative(clues: Clues, keys: list[Condition]) -> Iterator[Condition]:
    """Rows that are told by how they stand to a named row."""
    indexed, numbers = clues.indexed, np.arange(len(clues.indexed.table.rows))
    hinted = {kind for kind, hint in _HINTS.items() if hint.search(clues.question.text)}
    for key in keys[:3]:

        def like(kind: str, rows: np.ndarray, column: int = -1, key: Condition = key) -> Condition:
            text = " ".join(filter(None, [clues.header[column] if column >= 0 else "", kind.replace("_", " ")]))
            prior = min(key.prior, 3) - 1 + (clues.named[column] if column >= 0 else 0.5)
            place = key.column if column < 0 else column
            return Condition(kind, place, rows, f"{text} ({key.text})", prior, key.span, key.share)

        first, last = numbers[key.rows][[0, -1]]
        if "is_not" in hinted:
            yield like("is_not", ~key.rows)
        if "neighbour" in hinted:
            yield from (like("next", numbers == last + 1), like("previous", numbers == first - 1))
            yield from (like("after", numbers > last), like("before", numbers < first))
        for column in clues.by_relevance[:COMPARED_COLUMNS] if first == last else []:
            codes, values = indexed.distinct(column)[1], indexed.values(column).values
            if "same" in hinted:
                yield like("same", (codes == codes[first]) & ~key.rows, column)
            if "than" in hinted:
                yield from (like("more", values > values[first], column), like("less", values < values[first], column))


def _unanchored(clues: Clues) -> Iterator[Condition]:
    indexed = clues.indexed
    for column in (column for column in clues.by_relevance[:2] if clues.named[column] >= 0.3):
        name, values, filled = clues.header[column], indexed.values(column).values, indexed.filled(column)
        if not filled[~indexed.totals].all():
            yield Condition("filled", column, filled, f"{name} has any", 1)
            yield Condition("empty", column, ~filled, f"{name} has none", 1)
        known = values[~indexed.totals & ~np.isnan(values)]
        if len(known) and _HINTS["mean"].search(clues.question.text):
            yield Condition("over_mean", column, values > known.mean(), f"{name} > its average", 3)
            yield Condition("under_mean", column, values < known.mean(), f"{name} < its average", 3)
    if clues.previous and clues.previous.cells:
        rows = np.zeros(len(indexed.table.rows), dtype=bool)
        rows[[row for row, _ in clues.previous.cells]] = True
        yield Condition("earlier", -1, rows, "in the previous answer", 9)
        yield Condition("not_earlier", -1, ~rows, "not in the previous answer", 0.5)
        # After 남한의 수력은?, 북한은? keeps 수력.
        for column in [column for column in clues.columns[:4] if indexed.values(column).kind == "text"]:
            texts, codes = indexed.distinct(column)
            shared = np.unique(codes[rows])
            if len(shared) == 1 and rows.sum() < (codes == shared[0]).sum() < len(rows):
                yield Condition("same", column, codes == shared[0], f"{clues.header[column]} = {texts[shared[0]]}", 2)
