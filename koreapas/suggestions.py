"""Questions that are known to work on a table: each is asked, and kept if it gives what its own query gives."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from koreapas.answers.items import same_items
from koreapas.errors import KoreapasError
from koreapas.language.words import our_words
from koreapas.loading.model import Model
from koreapas.parsing.fields import Field
from koreapas.parsing.joins import NOT_ADDED
from koreapas.parsing.profile import Profile
from koreapas.parsing.values import equal_to
from koreapas.particles import with_particle
from koreapas.query.expressions.aggregates import Count, Summary
from koreapas.query.expressions.dates import DatePart, Within
from koreapas.query.node import Step
from koreapas.query.query import Query
from koreapas.query.result import Result
from koreapas.query.steps.columns import Select, Summarize
from koreapas.query.steps.rows import Filter, Top
from koreapas.tables.table import Table
from koreapas.values.periods import Grain

MAX_GROUPS, MAX_LETTERS, TRIED = 25, 24, 12
_BRACKETS = re.compile(r" ?\([^()]*\)")

Idea = tuple[str, list[Step]]


def suggestions(model: Model, tables: Sequence[Table], place: int, count: int = 5) -> list[str]:
    """About one of the tables, and tried on all of them, as they will be asked."""
    if not tables[place].height:
        return []
    profile = Profile(tables[place], our_words())

    def works(question: str, steps: list[Step]) -> bool:
        with suppress(KoreapasError):
            expected = Result.of(Query((*profile.view, *steps)), profile.executor).items
            return bool(expected) and same_items(model.ask(tables, question).items, expected)
        return False

    return [*islice((idea[0] for idea in islice(_ideas(profile), TRIED) if works(*idea)), count)]


def _called(one: Field) -> str:
    return _BRACKETS.sub("", one.name).strip().removesuffix("별") or one.name


def _ideas(profile: Profile) -> Iterator[Idea]:
    names = next(one for one in profile.fields if "names rows" in one.traits)
    texts = [one for one in profile.of_kind("text") if len(_called(one)) <= MAX_LETTERS and "long" not in one.traits]
    groups = [one for one in texts if 1 < one.distinct <= min(MAX_GROUPS, profile.members / 2)]
    figures = sorted(
        profile.measures, key=lambda one: (not one.is_melted, "money" not in one.classes, "price" in one.classes)
    )
    members = (profile.typed.hidden == 0) & names.column.known
    name = names.column.shown(int(members.argmax()))
    if figures and profile.view:
        yield from _by_period(profile, names, name, figures[0])
    elif figures:
        yield from _of_figures(profile, names, groups, figures[0])
    for one in [*figures[:1], *(one for one in texts if one is not names)][:2] if "unique" in names.traits else ():
        steps = [Filter(equal_to(names, [name])), Select((one.node,))]
        yield f"{name}의 {with_particle(_called(one), '은')}?", steps
    for one in groups[:2] if not profile.view else ():
        yield f"{_called(one)}별 건수는?", [Summarize((Count("count"),), (one.node,))]


def _of_figures(profile: Profile, names: Field, groups: Sequence[Field], figure: Field) -> Iterator[Idea]:
    is_added = not NOT_ADDED & {*figure.classes, *figure.traits}
    summary, word = (Summary("sum", figure.node), "합계") if is_added else (Summary("mean", figure.node), "평균")
    measure, subject = f"{_called(figure)} {with_particle(word, '은')}?", with_particle(_called(figure), "이")
    for one in groups[:1]:
        yield f"{_called(one)}별 {measure}", [Summarize((summary,), (one.node,))]
    for time in [one for one in profile.of_kind("time") if one.distinct > 2 and one.grain >= Grain.DAY][:1]:
        for month in (Within(time.node, "month"), DatePart(time.node, "month")):
            yield f"월별 {measure}", [Summarize((summary,), (month,))]
    if "unique" in names.traits:
        asked = with_particle(_called(names), "은")
        yield f"{subject} 가장 큰 {asked}?", [Top(figure.node), Select((names.node,))]
        yield f"{_called(figure)} 상위 3개는?", [Top(figure.node, count=3), Select((names.node,))]
    for one in groups[1:2] or groups[:1]:
        value = one.column.words[0]
        yield f"{value}의 {measure}", [Filter(equal_to(one, [value])), Summarize((summary,))]
    yield measure, [Summarize((summary,))]


def _by_period(profile: Profile, names: Field, name: str, figure: Field) -> Iterator[Idea]:
    """Of a table with its periods across the top."""
    called = "" if "nameless" in figure.traits else f" {_called(figure)}"
    for time in [one for one in profile.of_kind("time") if one.is_melted][:1]:
        latest = time.column.shown(int(time.column.order.argmax()))
        said, own, then = latest + "년" * latest.isdecimal(), equal_to(names, [name]), equal_to(time, [latest])
        yield f"{name}{called} 추이는?", [Filter(own), Select((time.node, figure.node))]
        yield f"{said} {name}{called} 얼마야?", [Filter(own), Filter(then), Select((figure.node,))]
        yield f"{said}{called} 상위 3개는?", [Filter(then), Top(figure.node, count=3), Select((names.node,))]
