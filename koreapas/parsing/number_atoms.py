"""The conditions that a number in a question could mean."""

import re
from collections.abc import Iterator
from itertools import pairwise

from koreapas.language.amounts import Amount
from koreapas.language.question import Cue
from koreapas.parsing.atoms import Atom, beside, make, naming, rows_of
from koreapas.parsing.bounds import Bound, bounds_of, constant_for, range_between
from koreapas.parsing.fields import Field
from koreapas.parsing.parts import Role, when
from koreapas.parsing.reading import Reading
from koreapas.parsing.values import equal_to
from koreapas.query.expressions.comparisons import Between, Comparison
from koreapas.query.expressions.references import Constant
from koreapas.query.expressions.texts import Covers
from koreapas.query.node import Expression
from koreapas.values.brackets import read_bracket
from koreapas.values.units import CLOCK, stated_unit

COLUMNS_A_NUMBER = 3
_SPANS = ("년", "개월", "세", "살")  # that a column has only if it says so
_PLACES = ("위", "등")
_OF_HOURS = re.compile("시간|시각|hour", re.IGNORECASE)
MAX_BRACKETS, MAX_NAMES_BESIDE_AGES = 60, 200
MAX_COMMON = 30  # a number up to this stands in some column by chance


def number_atoms(reading: Reading) -> Iterator[Atom]:
    question = reading.question
    condition: Expression
    for amount in question.amounts:
        mention = question.span(amount.start, amount.end)
        bounds = bounds_of(question, mention)
        for one, named, features, prior in _columns_for(reading, amount, mention):
            constant, claims = constant_for(amount, one.column), [(mention.pieces, Role.VALUE), (named, Role.CONDITION)]
            for bound in bounds:
                condition = Comparison(bound.sign, one.node, constant)
                yield make(
                    reading,
                    "bound",
                    one,
                    condition,
                    [*claims, (bound.pieces, Role.BOUND)],
                    [*features, *bound.features],
                    prior + bound.prior,
                )
            equal = Comparison("=", one.node, constant)
            is_telling = amount.size > MAX_COMMON or not amount.size.is_integer() or prior > -1.6
            is_telling = is_telling and not _ends_a_range(reading, amount)
            if is_telling and (rows := rows_of(reading, equal)) is not None and rows.any():
                is_bounded = bool(bounds)
                yield make(
                    reading,
                    "equal",
                    one,
                    equal,
                    claims,
                    [*features, *when(is_bounded, "has a bound")],
                    prior / 2 - 1.5 * is_bounded,
                    is_naming=True,
                )
                yield from beside(reading, one, equal, claims, prior - 1)
            if amount.unit == "대" and amount.size % 10 == 0:
                decade = Between(one.node, Constant(int(amount.size)), Constant(int(amount.size) + 9))
                yield make(
                    reading, "decade", one, decade, claims, features, prior + ("age" in one.classes), is_naming=True
                )
        yield from _numbered(reading, amount, mention)
        yield from _brackets_of_a_decade(reading, amount, mention)
        yield from (atom for bound in bounds for atom in _brackets_beyond(reading, amount, mention, bound))
    for low, high in pairwise(sorted(one for one in question.amounts if one.unit != "시")):
        ends = question.span(low.start, low.end), question.span(high.start, high.end)
        if low.size < high.size and (within := range_between(question, *ends)) is not None:
            mention = Cue(ends[0].pieces | ends[1].pieces, ends[0].first, ends[1].last)
            for one, named, features, prior in _columns_for(reading, high, mention):
                condition = Between(one.node, constant_for(low, one.column), constant_for(high, one.column))
                yield make(
                    reading,
                    "range",
                    one,
                    condition,
                    [(mention.pieces, Role.VALUE), (within, Role.BOUND), (named, Role.CONDITION)],
                    features,
                    prior,
                )


def _columns_for(reading: Reading, amount: Amount, mention: Cue) -> list[tuple[Field, int, list[str], float]]:
    found, unit = [], stated_unit(amount.unit)
    is_period = any(
        one.start <= amount.start and amount.end <= one.end and reading.question.sentence.text[one.end - 1] > "z"
        for one in reading.question.times
    )
    quotes = [one.pieces for one in reading.linked.values if one.features[0] == "whole"]
    quotes += [one.pieces for one in reading.links if one.is_written and one.coverage >= 0.6]
    is_a_name = any(not mention.pieces & ~pieces for pieces in quotes)  # 4주 among weeks, or 14세 in a header
    wanted = {tag[4:] for word in (amount.unit, f"몇{amount.unit}") for tag in reading.profile.words.tags.get(word, ())}
    for one in (*reading.profile.of_kind("number"), *reading.profile.loose):
        own = one.column.units[0]
        if (own == CLOCK) != (amount.unit == CLOCK.name):
            continue
        named, features, prior = naming(reading, one, mention)
        if _is_only_a_place(amount, one):
            continue
        if own == CLOCK or (own.name and unit.name and own.mixes_with(unit)):
            fit, bonus = "same unit", 1.2
        elif wanted & one.classes or (amount.unit and amount.unit in one.name):
            fit, bonus = "same class", 0.9
        else:
            fit, bonus = (
                ("other unit", -1.5)
                if own.name and unit.name and not (own.is_count and unit.is_count)
                else ("no unit", 0.0)
            )
        size = (
            amount.size
            * (unit.size if fit == "same unit" else 1)
            / (own.size if fit == "same unit" or amount.is_scaled else 1)
        )
        is_within = one.span[0] <= size <= one.span[1]
        if (
            fit in ("no unit", "other unit")
            and ((amount.is_ordinal and not one.name.isascii()) or amount.unit in _SPANS)
            and not one.classes & {"duration", "age", "time"}
        ):
            fit, bonus = "a place or a span", -3.5
        is_of_time = "time" in one.classes or one.name.endswith(("년", "월", "분기", "도"))
        if is_period and not is_of_time and not (named and "duration" in one.classes):
            fit, bonus = "a period", -2.5 - (not named)
        if fit != "same unit" and amount.unit and is_a_name:
            fit, bonus = "a name", bonus - 3.0
        if "index" in one.traits and amount.unit == "번":
            fit, bonus = "same class", 1.5
        bonus -= 1.5 * (not named and not is_within)
        bonus -= 2.0 * (
            not named
            and fit != "same class"
            and bool({"serial", "index"} & {*one.traits} or one.classes & {"latitude", "longitude"})
        ) + 0.5 * bool(one.text)
        features = [
            *features,
            fit,
            "within" if is_within else "outside",
            *(trait for trait in one.traits if trait in ("only number", "nameless", "serial", "loose", "loose time")),
        ]
        is_carried = bool(reading.context and any((role, one.name) in reading.context.identities for role in Role))
        if reading.context and any(atom.field is one for atom in reading.context.atoms):
            features, bonus = [*features, "as before"], bonus + 2.0
        bonus += 1.0 * ("nameless" in one.traits or "only number" in one.traits or is_carried)
        found.append(
            (
                one,
                named,
                [*features, *when(is_carried, "carried"), *when(amount.is_ordinal, "ordinal")],
                prior + bonus - (not is_within),
            )
        )
    return sorted(found, key=lambda one: -one[3])[:COLUMNS_A_NUMBER]


def _ends_a_range(reading: Reading, amount: Amount) -> bool:
    return bool(re.search(r"\d[가-힣]?~$", reading.question.sentence.text[: amount.start]))


def _is_only_a_place(amount: Amount, one: Field) -> bool:
    """3위까지 is no bound on a column that holds no ranks."""
    is_rank = "rank" in one.classes or one.name.isascii() or one.text or amount.unit in one.name
    return amount.unit in _PLACES and not is_rank


def _numbered(reading: Reading, amount: Amount, mention: Cue) -> Iterator[Atom]:
    """A number among words: 1일 for 01일, 셋째 for 제3회, or an amount in its bracket."""
    for one in reading.profile.of_kind("text", "code"):
        word = one.numbered.get(int(amount.size)) if amount.size.is_integer() else None
        if _OF_HOURS.search(one.name) and (clock := _clock_around(reading, amount)):  # 오후 3시 is 15, not 03
            if amount is clock and not amount.size % 3600 and (hour := one.numbered.get(int(amount.size // 3600))):
                claims, features = [(mention.pieces, Role.VALUE)], ["unit fits True"]
                yield make(reading, "numbered", one, equal_to(one, [hour]), claims, features, 1.0, is_naming=True)
                continue
            if word and clock.size // 3600 != amount.size:
                continue
        if (word or _may_cover(one, amount)) and not (
            amount.unit in _PLACES and amount.unit not in (word or "") + one.name
        ):
            named, features, prior = naming(reading, one, mention)
            claims = [(mention.pieces, Role.VALUE), (named, Role.CONDITION)]
            fits = bool(amount.unit) and amount.unit in (word or "".join(one.column.words)) + one.name
            fits = fits or (not word and amount.unit in ("세", "살", "대") and "세" in "".join(one.column.words))
            condition = (
                equal_to(one, [word])
                if word
                else Covers(one.node, amount.text + amount.unit * (fits and amount.unit not in ("살", "대")))
            )
            if (fits or amount.unit not in _SPANS) and (rows := rows_of(reading, condition)) is not None and rows.any():
                yield make(
                    reading,
                    "numbered" if word else "bracket",
                    one,
                    condition,
                    claims,
                    [*features, f"unit fits {fits}"],
                    prior / 2 - 1 + fits,
                    is_naming=True,
                )


def _clock_around(reading: Reading, amount: Amount) -> Amount | None:
    clocks = (one for one in reading.question.amounts if one.unit == CLOCK.name)
    return next((one for one in clocks if one.start <= amount.start < one.end), None)


def _may_cover(one: Field, amount: Amount) -> bool:
    """The 10 of 10번 구간 is no sum of money, and 17개 no age."""
    if not _holds_brackets(one) or amount.unit == "번":
        return False
    units = "".join(one.column.words[:6]) + one.name
    is_small = not amount.is_scaled and amount.size <= MAX_COMMON
    return not is_small or not (("원" in units and amount.unit != "원") or ("세" in units and amount.unit == "개"))


def _holds_brackets(one: Field) -> bool:
    return one.distinct <= MAX_BRACKETS and sum(bool(read_bracket(text)) for text in one.column.words[:6]) > 2


def _brackets_of_a_decade(reading: Reading, amount: Amount, mention: Cue) -> Iterator[Atom]:
    """30대 is 30세 이상~40세 미만, or both 30~34세 and 35~39세."""
    is_decade = amount.unit == "대" and amount.size % 10 == 0
    for one in reading.profile.of_kind("text") if is_decade else ():
        ages = [word for word in one.column.words[:MAX_NAMES_BESIDE_AGES] if "세" in word]
        ends = {
            word: (float(own.low.size), float(own.high.size) + own.has_high)
            for word in ages
            if (own := read_bracket(word)) and own.low and own.high
        }
        within = {word: own for word, own in ends.items() if amount.size <= own[0] and own[1] <= amount.size + 10}
        if sum(high - low for low, high in within.values()) == 10:
            claims, features = [(mention.pieces, Role.VALUE)], ["unit fits True", "a decade"]
            yield make(reading, "bracket", one, equal_to(one, [*within]), claims, features, 1.0, is_naming=True)


def _brackets_beyond(reading: Reading, amount: Amount, mention: Cue, bound: Bound) -> Iterator[Atom]:
    """10억을 넘으면 is the brackets from there upward, if one of them begins just there."""
    for one in filter(_holds_brackets, reading.profile.of_kind("text", "code")):
        brackets = {word: found for word in one.column.words if (found := read_bracket(word))}
        is_up = bound.sign in (">", ">=")
        edges = {word: float(edge.size) for word, own in brackets.items() if (edge := own.low if is_up else own.high)}
        if amount.size in edges.values():
            words = [word for word, edge in edges.items() if (edge >= amount.size if is_up else edge <= amount.size)]
            named, features, prior = naming(reading, one, mention)
            claims = [(mention.pieces, Role.VALUE), (bound.pieces, Role.BOUND), (named, Role.CONDITION)]
            features = [*features, "unit fits True", "beyond"]
            yield make(reading, "bracket", one, equal_to(one, words), claims, features, prior / 2 + 1, is_naming=True)
