"""The conditions that a name in a question could mean."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import Literal

from koreapas.language.question import Cue, Question
from koreapas.parsing.atoms import Atom, beside, cue_of, make, naming
from koreapas.parsing.bounds import range_between
from koreapas.parsing.parts import Role, union, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.values import ValueLink, equal_to
from koreapas.query.expressions.comparisons import Comparison
from koreapas.query.expressions.logic import Not
from koreapas.query.expressions.nesting import Level, Under
from koreapas.query.expressions.texts import TextTest
from koreapas.tables.word_order import text_key

_NUMBERED = re.compile(r"제? ?\d+.*[가-힣]")
_LEFT_OUT = re.compile(r"[은는] (?:(?![은는] )[^.?]){0,30}?(?<![가-힣])(빼|뺀|뺍|뺐|제외)")
_AFFIXES: tuple[Literal["starts", "ends"], ...] = ("starts", "ends")


def value_atoms(reading: Reading) -> Iterator[Atom]:
    question = reading.question
    headers = union(link.pieces for link in reading.links if "outdone" not in link.features and link.coverage > 0.3)
    any_header = reading.linked.in_headers
    flags = union(reading.links[one.place].pieces for one in reading.profile.of_kind("flag"))
    for value in reading.linked.values:
        mention = cue_of(value.pieces)
        named, near, _ = naming(reading, value.field, mention, before=3)
        denial = _denial_of(question, mention)
        doubts = {"in a header": 0.7 * (not value.pieces & ~headers), "in a flag": 1.5 * (not value.pieces & ~flags)}
        doubts["in a header"] *= not value.field.lists_its_values
        doubts["part, in a header"] = 1.5 * (value.features[0] != "whole" and not value.pieces & ~any_header)
        if (
            doubts["part, in a header"]
            and "names rows" in value.field.traits
            and not isinstance(value.condition, Comparison)
        ):
            continue  # it says what the rows are
        doubts["in the title"] = 0.5 * (not value.pieces & ~reading.linked.titled)
        doubts["included"] = 2.5 * bool(question.cue_after(mention.last, "including", reach=5))
        features = [*value.features, *near[:2], *(name for name in doubts if doubts[name])]
        prior, claims = value.prior - sum(doubts.values()), [(value.pieces, Role.VALUE)]
        is_denied = bool(denial and (denial.first - mention.last <= 2 or _set_aside(question, mention)))
        for is_named in {False, bool(named)}:
            own, more = (
                [*claims, *when(is_named, (named, Role.CONDITION))],
                when(is_named, "takes its column") + when(is_denied, "denied"),
            )
            yield make(
                reading,
                "value",
                value.field,
                value.condition,
                own,
                [*features, *more],
                prior + 0.5 * is_named - 2 * is_denied,
                is_naming=True,
            )
        claims.append((named, Role.CONDITION))
        if denial and not value.features[0].startswith("apart"):  # of 고구마 … (1kg짜리는 빼고), only the end is denied
            tag = "except" if denial.pieces & question.cued("except") else "not"
            far = [f"{tag} {min(4, max(-2, denial.first - mention.last))} away", value.features[-1]]
            condition = (
                replace(value.condition, op="!=") if isinstance(value.condition, Comparison) else Not(value.condition)
            )
            yield make(
                reading,
                "denial",
                value.field,
                condition,
                [*claims, (denial.pieces, Role.BOUND)],
                far,
                prior - 0.3 - 0.7 * min(2, max(0, denial.first - mention.last - 2)),
            )
        for tag in _AFFIXES:
            if isinstance(value.condition, TextTest) and (cue := question.cue_after(mention.last, tag, reach=3)):
                affix = replace(value.condition, op=tag)
                yield make(
                    reading, "affix", value.field, affix, [*claims, (cue.pieces, Role.BOUND)], [tag], value.prior
                )
        if value.features[-1] == "best" or value.features[0] == "whole":
            yield from beside(reading, value.field, value.condition, claims, value.prior)


def nesting_atoms(reading: Reading) -> Iterator[Atom]:
    """Where a column has both: the districts of 서울, or the provinces alone."""
    profile = reading.profile
    for value in (one for one in reading.linked.values if isinstance(one.condition, Comparison)):
        assert isinstance(value.condition, Comparison)
        name = value.condition.value.wording()
        may_hold = value.field.is_nested and name not in value.field.totals and value.features[-1] != "outdone"
        if may_hold and profile.has_rows(under := Under(value.field.node, name)):
            is_picked = any(one.field is value.field and one.pieces > value.pieces for one in reading.linked.values)
            is_chosen = bool(reading.question.cued("most", "ranking", "each", "list", "among"))
            if value.field.measures and not (is_picked or is_chosen):
                continue  # 소비량 is that row, and not the 점유율 that is set under it
            features = [f"a name follows {is_picked}", f"chosen among {is_chosen}"]
            prior = value.prior - 2.0 + 2.0 * (is_picked or is_chosen)
            yield make(reading, "under", value.field, under, [(value.pieces, Role.VALUE)], features, prior)
    asked = reading.linked.said(["(?:광역)?시도(?![간내외])|광역(?:자치)?단체"])
    for one in (one for one in profile.of_kind("text") if asked and one.is_nested and "district" in one.classes):
        if profile.has_rows(level := Level(one.node, 1)):
            yield make(reading, "level", one, level, [(asked, Role.VALUE)], [], 2.0)


def range_atoms(reading: Reading) -> Iterator[Atom]:
    """1주~5주, or 20대부터 40대까지: the names from one to the other, where names are numbered."""
    whole = [
        one for one in reading.linked.values if one.features[0] == "whole" and isinstance(one.condition, Comparison)
    ]
    for low, high in permutations(whole, 2):
        ends, words = (cue_of(low.pieces), cue_of(high.pieces)), low.field.column.words
        if (
            low.field is high.field
            and ends[0].last < ends[1].first
            and (joining := range_between(reading.question, *ends))
        ):
            first, last = (_place_in_its_column(one) for one in (low, high))
            names = words[first : last + 1]
            if first >= 0 and len(names) > 2 and all(_NUMBERED.match(name) for name in names):
                claims = [(low.pieces | high.pieces, Role.VALUE), (joining, Role.BOUND)]
                yield make(reading, "span", low.field, equal_to(low.field, names), claims, ["of names"], 2.5)


def _place_in_its_column(link: ValueLink) -> int:
    assert isinstance(link.condition, Comparison)
    return link.field.column.places.get(text_key(link.condition.value.wording()), -1)


def _denial_of(question: Question, mention: Cue) -> Cue | None:
    """Korean puts it after the word, but for a prefix such as 비; English before."""
    if question.sentence.text.isascii():
        return question.cue_before(mention.first, "not", "except", reach=3)
    before = question.cue_before(mention.first, "not", reach=1)
    is_prefix = before and question.pieces[before.first].text in ("비", "미", "안", "못", "non")
    after = question.cue_after(mention.last, "not", "except", reach=4) or _set_aside(question, mention)
    return before if is_prefix else after if after and not after.pieces & mention.pieces else None


def _set_aside(question: Question, mention: Cue) -> Cue | None:
    """강남구는 값이 유난히 커서 뺀다: the topic of a sentence that leaves something out."""
    sentence = question.sentence
    found = _LEFT_OUT.match(sentence.folded, sentence.places[question.pieces[mention.last].end - 1] + 1)
    return question.span(*sentence.span_of(*found.span(1))) if found else None
