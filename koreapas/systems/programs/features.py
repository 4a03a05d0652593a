"""A space of programs as arrays. A program's score is the sum of its parts' scores and of its shapes'.

A stored model depends on the order and meaning of the features, the kinds and the shapes.
"""

import math
from collections.abc import Sequence

import numpy as np

from koreapas.answers.operations import OPERATIONS
from koreapas.encoding.encoded import Extra
from koreapas.systems.programs.clues import Clues
from koreapas.systems.programs.conditions import KINDS, Condition
from koreapas.systems.programs.question import Span
from koreapas.systems.programs.space import ProgramSpace
from koreapas.systems.programs.steps import GROUPS, PICKS, Output
from koreapas.tables.totals.names import is_total_name

COLUMN_FEATURES, CONDITION_FEATURES, OUTPUT_FEATURES, QUESTION_FEATURES = 21, 17, 5, 4 + len(OPERATIONS)
PART_FEATURES = COLUMN_FEATURES + CONDITION_FEATURES + OUTPUT_FEATURES + QUESTION_FEATURES
PART_KINDS = len(KINDS) + len(PICKS) + len(OPERATIONS) * len(GROUPS)
# How the parts go together: the result's size; each condition with the output; the pick with both.
_SHAPES = [(len(OPERATIONS), 2, len(PICKS), 4), (len(KINDS) + 1, 2, 4), (len(PICKS), 2, 2, 3)]
SHAPE_COUNT = sum(map(math.prod, _SHAPES))


def program_extras(space: ProgramSpace, token_ends: Sequence[int]) -> dict[str, Extra]:
    """`token_ends` has the character at which each token of the question ends."""
    clues = space.clues
    columns = [part.column for parts in (space.conditions, space.picks, space.outputs) for part in parts]
    kinds = [KINDS.index(one.kind) for one in space.conditions] + [
        len(KINDS) + PICKS.index(p.kind) for p in space.picks
    ]
    first = len(KINDS) + len(PICKS)
    kinds += [first + OPERATIONS.index(one.operation) * len(GROUPS) + GROUPS.index(one.group) for one in space.outputs]
    spans = [one.span for one in space.conditions] + [None] * len(space.picks)
    spans += [clues.operation_cues.get(one.operation, (0, None))[1] for one in space.outputs]

    def tokens(span: Span | None) -> list[int]:
        """Its first and last, after [CLS]."""
        if span is None or not len(token_ends):
            return [-1, -1]
        starts = [clues.question.starts[span.start], clues.question.starts[span.end - 1]]
        return (1 + np.searchsorted(token_ends, starts, side="right").clip(max=len(token_ends) - 1)).tolist()

    anchors = [tokens(span) + tokens(_header_span(clues, column, span)) for span, column in zip(spans, columns)]
    place_of = {column: place for place, column in enumerate(clues.columns)}
    parts, shapes = _programs(space)
    return {
        "question_tokens": Extra(np.arange(1 + len(token_ends)), into="tokens"),
        "question_features": Extra(np.array([[*_question_features(clues).values()]], dtype=np.float16)),
        "parts": Extra(_part_features(space, columns)),
        "part_kinds": Extra(np.array(kinds, dtype=np.int16)),
        "part_columns": Extra(np.array([place_of.get(c, -1) for c in columns], dtype=np.int16), into="columns"),
        "part_anchors": Extra(np.array(anchors, dtype=np.int16).reshape(-1, 4), into="question_tokens"),
        "programs": Extra(parts.astype(np.int16), into="parts"),
        "program_shapes": Extra(shapes.astype(np.int16)),
        "right_programs": Extra(np.zeros(0, dtype=np.int64), into="programs"),
    }


def _header_span(clues: Clues, column: int, near: Span | None = None) -> Span | None:
    spans = clues.header_spans[column] if column >= 0 else []
    longest = [span for span in spans if span.end - span.start == spans[-1].end - spans[-1].start]
    return min(longest, key=lambda span: abs(span.end - near.start) if near else -span.end, default=None)


def _part_features(space: ProgramSpace, columns: list[int]) -> np.ndarray:
    clues = space.clues
    features = np.zeros((len(columns), PART_FEATURES), dtype=np.float16)
    of_column, of_condition, of_output, of_question = np.split(
        features, np.cumsum([COLUMN_FEATURES, CONDITION_FEATURES, OUTPUT_FEATURES]), axis=1
    )
    if columns:
        known = {column: [*_column_features(clues, column).values()] for column in set(columns) - {-1}}
        of_column[:] = [known.get(column, [0] * COLUMN_FEATURES) for column in columns]
        for index, condition in enumerate(space.conditions):
            of_condition[index] = [*_condition_features(clues, condition).values()]
        of_output[-len(space.outputs) :] = [[*_output_features(clues, output).values()] for output in space.outputs]
        of_question[:] = [*_question_features(clues).values()]
    return features


def _column_features(clues: Clues, column: int) -> dict[str, float]:
    indexed, span = clues.indexed, _header_span(clues, column)
    values, share = indexed.values(column), clues.header_overlap.cells[column, 0]
    ends = [spans[-1].end for other, spans in enumerate(clues.header_spans) if spans and clues.named[other] > 0.5]
    quoted = [quote.share for quote in clues.quotes if quote.column == column]
    answered = {place for _, place in clues.previous.cells} if clues.previous else set()
    return {
        "header_quoted_share": share,
        "header_quoted_whole": share > 0.999,
        "named": clues.named[column],
        "share_of_best_named": (clues.named[column] > 0.999) / max(1, (clues.named > 0.999).sum()),
        "has_span": span is not None,
        "span_place": span.end / len(clues.question.units) if span else 0,
        "named_last": bool(span and span.end >= max(ends, default=0)),
        "named_first": bool(span and span.end <= min(ends, default=span.end)),
        "within_a_quoted_cell": bool(
            span and any(span.is_within(quote.span) and quote.share > 0.5 for quote in clues.quotes)
        ),
        "is_text": values.kind == "text",
        "is_date": values.kind == "date" or indexed.holds_years(column),
        "is_measured": indexed.is_measured(column),
        "is_total": is_total_name(clues.header[column]),
        "distinct": len(indexed.distinct(column)[0]) / len(indexed.table.rows),
        "filled": indexed.filled(column).mean(),
        "is_first": column == 0,
        "names_rows": column == indexed.naming_column,
        "place": column / len(clues.header),
        "best_quote": max(quoted, default=0),
        "was_answered": column in answered,
        "named_before": clues.named_before[column],
    }


def _closeness(first: Span | None, second: Span | None) -> float:
    """Above 0 if `first` comes before `second`."""
    return math.exp((first.end - second.start) / 4) if first and second and first.end <= second.start else 0


def _condition_features(clues: Clues, condition: Condition) -> dict[str, float]:
    span, count = condition.span, int(condition.rows.sum())
    header = _header_span(clues, condition.column, span)
    names = [spans[-1] for column, spans in enumerate(clues.header_spans) if spans and clues.named[column] > 0.5]
    before = _closeness(header, span)
    rivals = [
        quote for quote in clues.quotes if span and quote.span.overlaps(span) and quote.column != condition.column
    ]
    return {
        "quoted_share": condition.share,
        "quoted_whole": condition.share > 0.999,
        "prior": min(condition.prior, 8) / 4,
        "is_cued": condition.is_cued,
        "in_words": condition.in_words,
        "span_length": math.log1p(span.end - span.start) / 2 if span else 0,
        "within_a_header": bool(span and any(span.is_within(name) for spans in clues.header_spans for name in spans)),
        "best_rival": max((quote.share for quote in rivals), default=0),
        "within_a_rival": bool(span and any(span != quote.span and span.is_within(quote.span) for quote in rivals)),
        "after_its_header": before,
        "before_its_header": _closeness(span, header),
        "nearest_header": before > 0 and before >= max((_closeness(name, span) for name in names), default=0),
        "share_of_rows": count / len(condition.rows),
        "no_row": count == 0,
        "one_row": count == 1,
        "two_rows": count == 2,
        "only_totals": bool(count and clues.indexed.totals[condition.rows].all()),
    }


def _output_features(clues: Clues, output: Output) -> dict[str, float]:
    clarity, cue = clues.operation_cues.get(output.operation, (0, None))
    header = _header_span(clues, output.column, cue)
    return {
        "cue_clarity": clarity,
        "cue_after_header": _closeness(header, cue),
        "cue_before_header": _closeness(cue, header),
        "same_as_before": bool(clues.previous and clues.previous.operation == output.operation),
        "least_named": min((clues.named[column] for column in output.columns), default=0),
    }


def _question_features(clues: Clues) -> dict[str, float]:
    cells = clues.previous.cells if clues.previous else ()
    return {
        "follows_up": clues.previous is not None,
        "follows_one_cell": len(cells) == 1,
        "has_bound": any(threshold.relation for threshold in clues.thresholds),
        "best_header_quote": clues.header_overlap.cells.max(),
        **{f"cue_{name}": clues.operation_cues.get(name, (0, None))[0] for name in OPERATIONS},
    }


def _programs(space: ProgramSpace) -> tuple[np.ndarray, np.ndarray]:
    """(programs, 4) twice: the parts, with -1 for a condition that is absent; and the shapes."""
    if not len(space.programs):
        return np.zeros((0, 4)), np.zeros((0, 4))
    pick, scope, output = space.programs.T
    conditions, counts = space.scopes[scope].T, np.cumsum([len(space.conditions), len(space.picks)])
    kind, column = np.array([*((KINDS.index(c.kind), c.column) for c in space.conditions), (len(KINDS), -2)]).T
    pick_kind, by = np.array([(PICKS.index(one.kind), one.column) for one in space.picks])[pick].T
    outputs = [(OPERATIONS.index(one.operation), len(one.columns) > 1, one.column) for one in space.outputs]
    operation, spans_several, of = np.array(outputs)[output].T
    use = np.where(operation == 0, pick_kind > 0, 2 + (operation == OPERATIONS.index("COUNT")))
    filters_by = (by >= 0) & (column[conditions] == by).any(axis=0)
    shapes = [
        (0, (operation, spans_several, pick_kind, space.sizes[pick, scope].clip(max=3))),
        *((1, (kind[index], (of >= 0) & (column[index] == of), use)) for index in conditions),
        (2, (pick_kind, by == of, filters_by, (conditions >= 0).sum(axis=0))),
    ]
    starts = np.cumsum([0, *map(math.prod, _SHAPES)])
    return (
        np.stack([*conditions, counts[0] + pick, counts[1] + output], axis=1),
        np.stack([starts[table] + np.ravel_multi_index(index, _SHAPES[table]) for table, index in shapes], axis=1),
    )
