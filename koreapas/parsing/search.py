"""The beam: conditions, then figures, then what is asked of them. The best drafts are run."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import takewhile

from koreapas.errors import KoreapasError
from koreapas.language.amounts import Format
from koreapas.parsing.agreement import agreement
from koreapas.parsing.choosing import selections
from koreapas.parsing.drafts import Draft
from koreapas.parsing.endings import Endings
from koreapas.parsing.figures import SeriesMaker
from koreapas.parsing.parts import Part, Role, union
from koreapas.parsing.profile import Profile
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.arithmetic import Conversion, Rounding
from koreapas.query.expressions.references import ColumnName, Named
from koreapas.query.node import Expression, Step
from koreapas.query.query import Query
from koreapas.query.result import Result
from koreapas.query.steps.columns import Select, Summarize, Unpivot
from koreapas.query.steps.rows import Distinct
from koreapas.tables.column import CellFault, Kind
from koreapas.values.units import stated_unit

AS_IF_SOUND = 3.5  # a file that cannot be read makes no other reading likelier
_DATED_MONTH = re.compile(r"(\d{4})-(\d\d)(: .*|)")
SERIES_SLACK = 1.0  # what an ending may gain beyond the promise of its series


@dataclass(frozen=True)
class Effort:
    width: int  # of the beam
    runs: int  # the most drafts that are run
    margin: float  # none is run that scores so much less than the best


@dataclass(eq=False)
class Candidate:
    draft: Draft
    query: Query
    result: Result | None  # None if the query is wrong for the table, or a cell that it needs is
    fault: str = ""  # that cell's
    repeating: Result | None = None  # before its repeats were dropped, if it had any

    @cached_property
    def parts(self) -> list[Part]:
        return self.draft.state.parts()

    @property
    def items(self) -> list[str]:
        return self.result.items if self.result else []

    @cached_property
    def outcome(self) -> frozenset[str] | str:
        """The same for two that give the same answer, or fail in the same way."""
        return self.fault or frozenset(_without_their_year(self.items))

    @property
    def cells(self) -> list[tuple[int, int]]:
        result = self.repeating or self.result
        return [(row, column) for _, row, column in result.cells] if result else []


def _without_their_year(items: list[str]) -> list[str]:
    """Within one year, the group 2024-03 is the group 3월."""
    months = [*takewhile(bool, map(_DATED_MONTH.fullmatch, items))]
    if len(months) < len(items) or len({one[1] for one in months if one}) > 1:
        return items
    return [f"{int(one[2])}월{one[3]}" for one in months if one]


def search(reading: Reading, effort: Effort) -> list[Candidate]:
    reading.profile.executor.forget()
    endings = Endings(reading, effort.width)
    series = SeriesMaker(reading, effort.width).all(selections(reading, effort.width))
    promises = [reading.scorer.promise(one.state) for one in series]
    least = max(promises, default=0) - effort.margin - SERIES_SLACK
    series = [one for one, promise in zip(series, promises) if promise >= least]
    drafts = sorted((draft for one in series for draft in endings.of(one)), key=lambda draft: -draft.state.score)
    if reading.question.formats:
        drafts = [*(other for draft in drafts[: 2 * effort.runs] for other in _formatted(reading, draft)), *drafts]
        drafts.sort(key=lambda draft: -draft.state.score)
    found: list[Candidate] = []
    ran: dict[Query, Candidate] = {}
    best = -float("inf")
    for draft in drafts[: 3 * effort.runs]:
        if len(ran) == effort.runs or draft.state.score < best - effort.margin:
            break
        query = query_of(reading.profile, draft.steps())
        if query not in ran:
            ran[query] = _run(reading, draft, query)
        if (candidate := replace(ran[query], draft=draft)).result or candidate.fault:
            signs = agreement(reading, draft, candidate.result)
            if any(one.cause in candidate.fault for one in reading.profile.unread_files):
                signs["result: lacks a file"] = AS_IF_SOUND
            candidate.draft = draft._replace(
                state=reading.extend(draft.state, reading.note(*signs, prior=sum(signs.values())))
            )
            best = max(best, candidate.draft.state.score)
            found.append(candidate)
    return found


def query_of(profile: Profile, steps: Sequence[Step]) -> Query:
    """On the unpivoted view only if it uses a column of that."""
    if profile.view:
        nodes = [node for step in steps for node in step.walk()]
        names = {node.column for node in nodes if isinstance(node, ColumnName)}
        names |= {name for node in nodes if isinstance(node, Unpivot) for name in node.columns}
        steps = [*profile.view, *steps] if names & profile.melted else steps
    return Query((*profile.source.steps, *steps))


def _run(reading: Reading, draft: Draft, query: Query) -> Candidate:
    try:
        result = Result.of(query, reading.profile.executor)
        is_list = len(result.table.names) == 1 and (result.values[0].kind != Kind.NUMBER or len(set(result.items)) == 1)
        if (is_list or draft.shape.startswith("top")) and len(set(result.items)) < len(result.items):
            query = Query((*query.steps, Distinct()))
            return Candidate(draft, query, Result.of(query, reading.profile.executor), repeating=result)
    except KoreapasError as error:
        return Candidate(
            draft, query, None, str(cause) if isinstance(cause := error.__cause__ or error, CellFault) else ""
        )
    return Candidate(draft, query, result)


def _formatted(reading: Reading, draft: Draft) -> Iterator[Draft]:
    """Rounded, or in the unit that is asked for."""
    question = reading.question
    if draft.shape.endswith(("name", "part", "rank", "count", "yes or no")):
        return
    rounding = [one for one in question.formats if one.op != "convert"]
    for units in ([], *([one] for one in question.formats if one.op == "convert" and _converts(draft, one.unit))):
        if formats := [*units, *rounding]:
            pieces = union(question.span(one.start, one.end).pieces for one in formats)
            part = reading.part("format", [one.op for one in formats], [(pieces, Role.OTHER)], 0.5)
            yield draft._replace(
                state=reading.extend(draft.state, part), steps=partial(_in_format, draft, formats[: len(units) + 1])
            )


def _converts(draft: Draft, name: str) -> bool:
    """Figures with no unit can be scaled, and only money be given in 원."""
    measure, unit = draft.series.measure, stated_unit(name)
    if not measure or measure.fields[0].column.units == (unit,):
        return False
    return bool(measure.fields[0].column.units[0].name) or (
        1 < unit.scale <= 100 * measure.fields[0].span[1]
        and ("money" in measure.fields[0].classes or not unit.is_money)
    )


def _in_format(draft: Draft, formats: Sequence[Format]) -> list[Step]:
    *steps, last = draft.steps()
    assert isinstance(last, Select | Summarize)
    *others, figure = last.columns if isinstance(last, Select) else last.values
    value: Expression = figure.of if isinstance(figure, Named) else figure
    for one in formats:
        value = Conversion(value, one.unit) if one.op == "convert" else Rounding(one.op, value, one.digits)
    columns = (*others, replace(figure, of=value) if isinstance(figure, Named) else value)
    return [*steps, replace(last, columns=columns) if isinstance(last, Select) else replace(last, values=columns)]
