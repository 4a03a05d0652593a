"""Whether a reading of a stack has chosen among its tables, or added them up, without being asked to."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.parsing.fields import Field
from koreapas.parsing.reading import Reading
from koreapas.parsing.search import Candidate
from koreapas.parsing.selections import all_of
from koreapas.parsing.values import equal_to
from koreapas.query.expressions.logic import Connective
from koreapas.query.expressions.references import ColumnName
from koreapas.query.node import Expression, Step
from koreapas.query.query import Query
from koreapas.query.result import Result
from koreapas.query.steps.rows import Filter

MAX_OFFERED = 12
TOGETHER = re.compile(
    r"(?:[두세네각]|모든|전체|개)(?:파일|시트|표)|(?:파일|시트|표)(?:별|전부|전체|모두)|통틀어|합[치쳐친]|합산"
)


def readings_by_table(reading: Reading, candidate: Candidate) -> dict[str, Candidate]:
    """The same query on each part that could be meant, as by 나루점 매출은? of a sheet for each year; by its name."""
    profile, origin = reading.profile, candidate.draft.series.origin
    if not profile.stacked or reading.linked.counts_its_tables or not candidate.items:
        return {}
    latest = next(
        (one for one in origin.groups if one.atoms[0].kind == "latest" and one.field.name in profile.labels), None
    )
    rows = origin.without(latest).rows if latest else origin.rows
    if not (
        label := latest.field if latest and not reading.question.cued("late") else _unsaid(reading, candidate, rows)
    ):
        return {}
    _, firsts = np.unique(label.column.order[rows & label.column.known], return_index=True)
    names = [*map(label.column.shown, np.flatnonzero(rows & label.column.known)[firsts][::-1][:MAX_OFFERED].tolist())]
    found, steps = {}, candidate.query.steps
    start = len(profile.source.steps) + sum(step in steps for step in profile.view)
    for name in names:
        rest = _without(steps[start:], latest.condition if latest and latest.field is label else None)
        query = Query((*steps[:start], Filter(equal_to(label, [name])), *rest))
        with suppress(KoreapasError):
            found[name] = Candidate(candidate.draft, query, Result.of(query, profile.executor))
    return {name: one for name, one in found.items() if one.items}


def _unsaid(reading: Reading, candidate: Candidate, rows: np.ndarray) -> Field | None:
    """A column that tells the tables apart, and that the query passes over though it may not."""
    profile, question, draft = reading.profile, reading.question, candidate.draft
    assert profile.stacked is not None
    own = candidate.query.steps[len(profile.source.steps) :]
    used = {node.column for step in own for node in step.walk() if isinstance(node, ColumnName)}
    is_bare = draft.shape == "all figure" or (draft.shape == "sum" and not question.cued("sum", "all", "and"))
    is_bare = is_bare and not any(atom.periods or atom.kind == "since" for atom in draft.series.origin.atoms)
    labels = [one for one in profile.fields if one.name in profile.labels]
    are_apart = (
        np.unique(np.stack([one.column.order[rows] for one in labels]), axis=1).shape[1] == rows.sum()
        if is_bare and labels
        else False
    )
    for one in labels:
        is_open = one.name not in used and len(np.unique(one.column.order[rows & one.column.known])) > 1
        are_peers = profile.stacked.labels[profile.labels.index(one.name)].are_peers
        if is_open and (are_apart or not (are_peers or TOGETHER.search(question.sentence.text))):
            return one
    return None


def _without(steps: tuple[Step, ...], condition: Expression | None) -> Iterator[Step]:
    for step in steps:
        if not isinstance(step, Filter) or condition is None:
            yield step
        elif kept := [one for one in _conjuncts(step.where) if one != condition]:
            yield Filter(all_of(kept))


def _conjuncts(condition: Expression) -> tuple[Expression, ...]:
    return condition.of if isinstance(condition, Connective) and condition.op == "and" else (condition,)
