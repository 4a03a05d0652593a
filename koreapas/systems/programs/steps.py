"""What a program does with its rows: it may pick some of them, and then applies an operation to a column."""

import re
from dataclasses import dataclass

import numpy as np

from koreapas.encoding.indexed_table import IndexedTable
from koreapas.language.cues import CUES
from koreapas.systems.programs.clues import Clues
from koreapas.tables.totals.names import is_total_name

PICKS = ("all", "first", "last", "highest", "lowest", "ends", "commonest", "distinct")
GROUPS = ("one", "two", "range", "alike", "every")  # the columns that an operation spans
ORDERED_COLUMNS = 6
COMPUTED_COLUMNS = 4
RIVAL_COLUMN_SHARE = 0.5

_CUES_OF = {"first": ["early"], "last": ["late"], "highest": ["high", "late"], "lowest": ["low", "early"]}
_COMMONEST = re.compile(r"\b(?:most|more|common\w*|frequent\w*|twice|multiple|majority|largest number)\b")
_RANGE = re.compile(r"부터.*까지|에서.*까지|\d\D? ?~ ?\d{4}")
_DISTINCT = re.compile(r"\b(?:how many|number of)\b|몇|수")


@dataclass(frozen=True)
class Pick:
    kind: str
    column: int = -1

    def apply(self, scopes: np.ndarray, indexed: IndexedTable) -> np.ndarray:
        """From masks of (scopes, rows) to the rows that it picks in each."""
        if self.kind == "all":
            return scopes
        if self.kind in ("commonest", "distinct"):
            return np.array([self._by_text(scope, indexed) for scope in scopes]).reshape(scopes.shape)
        if self.kind == "ends":
            ends = [Pick(kind, self.column).apply(scopes, indexed) for kind in ("highest", "lowest")]
            return Pick("first").apply(ends[0], indexed) | Pick("first").apply(ends[1], indexed)
        if self.column < 0:
            ranks = np.arange(1, scopes.shape[1] + 1)[:: 1 if self.kind == "last" else -1]
        else:
            values = indexed.values(self.column)
            ranks = values.ranks if self.kind == "highest" else values.inverse_ranks
        within = scopes * ranks.astype(np.int32)
        return (within == within.max(axis=1, keepdims=True)) & (within > 0)

    def _by_text(self, scope: np.ndarray, indexed: IndexedTable) -> np.ndarray:
        rows = np.flatnonzero(scope & indexed.filled(self.column))
        _, first, counts = np.unique(indexed.distinct(self.column)[1][rows], return_index=True, return_counts=True)
        picked = np.zeros_like(scope)
        picked[rows[first if self.kind == "distinct" else first[counts == counts.max(initial=2)]]] = True
        return picked


@dataclass(frozen=True)
class Output:
    operation: str
    columns: tuple[int, ...] = ()  # none for a count
    group: str = "one"

    @property
    def column(self) -> int:
        return self.columns[0] if self.columns else -1


def find_picks(clues: Clues) -> list[Pick]:
    indexed, text = clues.indexed, clues.question.text
    ordered = [column for column in clues.by_relevance if indexed.values(column).kind != "text"][:ORDERED_COLUMNS]
    repeating = [c for c in clues.by_relevance if len(indexed.distinct(c)[0]) < len(indexed.table.rows)][:3]
    picks = [Pick("all")]
    if clues.may_ask_for("NONE"):
        ends = [Pick("first"), Pick("last"), *(Pick(kind, c) for c in ordered for kind in ("highest", "lowest"))]
        # In Korean the words settle the direction.
        picks += [
            pick for pick in ends if not clues.is_guided or any(CUES[name].search(text) for name in _CUES_OF[pick.kind])
        ]
        picks += [Pick("commonest", column) for column in repeating if _COMMONEST.search(text)]
    picks += [Pick("ends", column) for column in ordered[:2] if clues.may_ask_for("DIFFERENCE")]
    return picks + [Pick("distinct", c) for c in repeating[:2] if clues.named[c] >= 0.3 and _DISTINCT.search(text)]


def find_outputs(clues: Clues) -> list[Output]:
    figures = [column for column in clues.by_relevance if clues.indexed.amounts(column) is not None]
    # With a lexicon, a column that is barely named does not compete with one that is, unless that one is a condition's.
    is_plain = clues.is_guided and not clues.previous and not any(one.relation for one in clues.thresholds)
    best_match = max(clues.named[figures], default=0)
    min_match = best_match * RIVAL_COLUMN_SHARE if is_plain else 0
    named = [column for column in figures[:COMPUTED_COLUMNS] if clues.named[column] >= min_match]
    spans = [((column,), "one") for column in named] + _column_groups(clues, figures)
    outputs = [Output("NONE", (column,)) for column in clues.columns] + [Output("COUNT")]
    outputs += [Output(name, *span) for name in ("SUM", "AVERAGE", "MAX", "MIN") for span in spans]
    outputs += [Output("DIFFERENCE", columns, group) for columns, group in spans if group in ("one", "two")]
    return [output for output in outputs if clues.may_ask_for(output.operation)]


def _column_groups(clues: Clues, figures: list[int]) -> list[tuple[tuple[int, ...], str]]:
    """Two named columns, the range between them, all that are named alike, or every one."""
    if not clues.is_guided or not any(map(clues.may_ask_for, ("SUM", "AVERAGE", "DIFFERENCE", "MAX", "MIN"))):
        return []
    indexed, named = clues.indexed, clues.named
    groups: dict[tuple[int, ...], str] = {}

    def add(columns: list[int] | range, group: str) -> None:
        kept = tuple(
            c for c in columns if indexed.is_measured(c) and (group == "two" or not is_total_name(clues.header[c]))
        )
        if len(kept) > 1:
            groups.setdefault(kept, group)

    best = sorted(column for column in figures[:2] if named[column] > 0)
    alike = np.flatnonzero(named > 0.999).tolist()
    if len(best) == 2 and len(alike) <= 2:
        is_range = _RANGE.search(clues.question.text) and not clues.may_ask_for("DIFFERENCE")
        add(range(best[0], best[1] + 1) if is_range else best, "range" if is_range else "two")
    else:
        add(alike, "alike")
    add(range(len(clues.header)), "every")
    return list(groups.items())
