"""What a question could measure in each row."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import permutations
from operator import and_

from koreapas.parsing.bands import banded_columns
from koreapas.parsing.bounds import constant_for
from koreapas.parsing.contrasts import contrasted, contrasts, orientation
from koreapas.parsing.fields import Field, kinship
from koreapas.parsing.formulas import named_formulas
from koreapas.parsing.links import MEASURED, ColumnLink
from koreapas.parsing.measure import Measure
from koreapas.parsing.parts import Part, Role, first_of, last_of, run_of, union, when
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.aggregates import Across, Statistic
from koreapas.query.expressions.arithmetic import Arithmetic, Share
from koreapas.query.expressions.dates import Elapsed, ElapsedSpan
from koreapas.query.expressions.texts import TextFigure
from koreapas.query.node import Expression
from koreapas.values.periods import Grain
from koreapas.values.units import CLOCK

OPERANDS = 4

_BOUGHT = ("개", "명", "리터", "l", "kg", "박스", "대", "권", "장", "배", "달러", "시간", "개월", "달")


def measures(reading: Reading, count: int) -> list[Measure]:
    profile = reading.profile
    fields = [
        *profile.of_kind("number", "time"),
        *profile.loose,
        *(one for one in profile.of_kind("code") if reading.links[one.place].pieces),
    ]
    plain = [
        Measure(one.node, (part,), (one,), one.kind) for one, part in reading.best_columns(fields, Role.MEASURE, count)
    ]
    ages = [*banded_columns(reading, dict(contrasts(reading)).get("share"))]
    bands = {one for own in ages for one in own.fields}  # 65세 이상 is all of them, and no two against each other
    worked = sorted(
        [*(one for one in _worked_out(reading) if not bands & {*one.fields}), *named_formulas(reading), *ages],
        key=lambda one: (
            -sum(part.score for part in one.parts)
            - reading.scorer.worth(Part((), [claim for part in one.parts for claim in part.claims], 0, 0))
        ),
    )
    return plain + worked[:count]


def _worked_out(reading: Reading) -> Iterator[Measure]:
    profile, links = reading.profile, reading.links

    def is_meant(one: Field) -> bool:
        is_carried = reading.context and any(
            (role, one.name) in reading.context.identities for role in (Role.MEASURE, Role.OPERAND)
        )
        return bool(
            links[one.place].pieces
            or is_carried
            or ("total" in one.classes and reading.question.cued("all", "share", "percent"))
            or (links[one.place].asked and len(profile.measures) < 4)
        )

    operands = reading.best_columns(
        [one for one in (*profile.of_kind("number", "time"), *profile.loose) if is_meant(one)], Role.OPERAND, 8
    )
    for (base, first), (other, second) in permutations(operands[:OPERANDS], 2):
        own, theirs = links[base.place].pieces, links[other.place].pieces
        if base.kind != other.kind or ("rate" in other.classes and "rate" not in base.classes):
            continue
        units = base.column.units[0], other.column.units[0]
        fit = when(own == theirs, "same words") + when(own != theirs and own & theirs in (own, theirs), "nested words")
        fit += ["same unit" if units[0] == units[1] else "other units", *when("total" in base.classes, "total")]
        is_twice = bool(reading.question.repeats_of(links[other.place].main)) and not own & ~theirs
        fit += when(is_twice, "the part is named twice")
        is_nested = own & theirs in (own, theirs) and "total" not in base.classes
        parts, cost = (
            (first, second),
            -1.0 - 2.5 * is_nested - 1.0 * ("rate" in base.classes) * ("rate" not in other.classes),
        )
        is_closest = kinship(base, other) >= max(2, *(kinship(one, other) for one, _ in operands if one is not other))
        is_alien = bool(
            base.classes & MEASURED and other.classes & MEASURED and not base.classes & other.classes & MEASURED
        )
        fit += when(is_closest, "closest kin") + when(is_alien, "other things")
        cost += 1.0 * is_closest - 3.0 * is_twice
        own, theirs = own & ~theirs or own, theirs & ~own or theirs
        if base.kind == "time" or units[0] == CLOCK:
            if base.place < other.place and (part := reading.op("elapsed", Role.COMPARISON, "elapsed", "gap")):
                yield Measure(_elapsed(reading, base, other), (*parts, part), (base, other), "elapsed")
            continue
        for op, part in contrasts(reading):
            if (op != "gap" or base.place < other.place) and not (op == "exceeds" and is_nested):
                facing = orientation(
                    reading, op, own, theirs, *["larger" if base.span[1] > other.span[1] else "smaller"]
                )
                is_per = op in ("change", "fall", "gap") and not is_closest and _asks_only_per(reading)
                signs = [*fit, *when(is_per, "of unlike things, by 대비 alone")]
                doubt = 2.5 * (is_alien and op != "ratio") + 4.0 * is_per
                note = reading.note(*(f"columns {op}: {name}" for name in signs), prior=cost - doubt)
                yield Measure(
                    contrasted(op, base.node, other.node, reading.question.rate_base),
                    (*parts, part, facing, note),
                    (base, other),
                    op,
                    (base.node, other.node),
                )
        if base.place < other.place and reading.is_offered(
            part := reading.op("product", Role.COMPARISON, "product", "ask:money", uncued=-4.0)
        ):
            yield Measure(Arithmetic("*", base.node, other.node), (*parts, part), (base, other), "product")
    named: dict[int, tuple[Field, Part]] = {}
    for one, part in operands:
        if (
            one.kind == "number"
            and not one.text
            and links[one.place].pieces
            and "whole rival" not in links[one.place].features
            and "outdone" not in links[one.place].features
        ):
            named.setdefault(links[one.place].pieces, (one, part))
    yield from _of_one(reading, named)
    yield from _across(reading, named)


def _asks_only_per(reading: Reading) -> bool:
    return bool(reading.question.cued("per")) and not reading.question.cued("rise", "fall", "change", "gap", "more")


def _of_one(reading: Reading, named: dict[int, tuple[Field, Part]]) -> Iterator[Measure]:
    """A column's share among its kin, a multiple of it, or the length of its texts."""
    profile, links = reading.profile, reading.links
    share = dict(contrasts(reading)).get("share")
    for one, part in [*named.values()][:2]:
        wholes = dict.fromkeys(
            tuple(own) for own in (profile.siblings(one), profile.family) if one in own and len(own) > 1
        )
        for whole in wholes if share and "rate" not in one.classes else ():
            assert share is not None
            pieces = union(links[other.place].pieces for other in whole) | reading.question.cued("all", "sum")
            among = reading.part(
                "siblings", [f"{min(len(whole), 4)} of them"], [(pieces, Role.OPERAND)], -1.2, "siblings"
            )
            node = Across("sum", tuple(other.node for other in whole))
            yield Measure(Share(one.node, node), (part, share, among), (one,), "share", (node, one.node))
    for one, part in [*named.values()][:1] or reading.best_columns(profile.measures, Role.OPERAND, 1):
        for amount in (amount for amount in reading.question.amounts if amount.size > 1 and amount.unit in _BOUGHT):
            claims = [(reading.question.span(amount.start, amount.end).pieces, Role.NUMBER)]
            times = reading.part(
                "times", [f"price {'price' in one.classes}"], claims, -2.0 - 2.0 * ("price" not in one.classes)
            )
            yield Measure(
                Arithmetic("*", one.node, constant_for(amount._replace(unit=""), None)),
                (part, times),
                (one,),
                "product",
            )
    for one, part in (
        reading.best_columns(profile.of_kind("text"), Role.OPERAND, 1) if "letters" in reading.question.cues else ()
    ):
        yield Measure(
            TextFigure("length", one.node), (part, reading.op("letters", Role.MEASURE, "letters")), (one,), "number"
        )


def _across(reading: Reading, named: dict[int, tuple[Field, Part]]) -> Iterator[Measure]:
    links = reading.links
    statistics: tuple[Statistic, ...] = ("sum", "mean")
    for statistic in statistics:
        part = reading.op(f"{statistic} across", Role.STATISTIC, statistic, "and", "all")
        is_tied = statistic == "sum" and any("tied" in links[one.place].features for one, _ in named.values())
        for fields, parts, how in (
            side_by_side(reading, [*named.values()]) if reading.is_offered(part) or is_tied else ()
        ):
            node = Across(statistic, tuple(one.node for one in fields))
            yield Measure(node, (*parts, part, reading.note(f"across: {how}", prior=-1.0)), fields, "number")


def side_by_side(
    reading: Reading, named: Sequence[tuple[Field, Part]]
) -> Iterator[tuple[tuple[Field, ...], tuple[Part, ...], str]]:
    """Several columns at once: those that are named, those that share a word, or all of a family."""
    named = sorted(named, key=lambda pair: pair[0].place)
    if len(named) > 1:
        how = _listing(reading, [reading.links[one.place] for one, _ in named])
        totals = ["total" in one.classes for one, _ in named]
        if how == "joined" or (how == "in a row" and any(totals) == all(totals)):
            parts = (*(part for _, part in named), reading.note(f"columns: {how}"))
            yield tuple(one for one, _ in named), parts, "named"
    family, links = reading.profile.family, reading.links
    most = max((links[one.place].pieces for one in family), key=int.bit_count, default=0)
    sharing = [one for one in family if links[one.place].pieces == most]
    for fields, how in ((family, "family"), (sharing if most and len(sharing) < len(family) else [], "sharing")):
        if len(fields) > 1:
            pieces = -1
            for one in fields:
                pieces &= links[one.place].pieces | links[one.place].asked
            counted = [one for one in reading.question.amounts if one.size == len(fields)]
            pieces |= reading.question.span(counted[0].start, counted[0].end).pieces if counted else 0
            is_singled = any(links[one.place].pieces & ~pieces for one in fields)
            features = when(counted, "counted") + when(is_singled, "one is named") + [f"named {bool(pieces)}"]
            has_total = any("total" in one.classes for one in reading.profile.measures)
            features += when(has_total, "beside a total")
            yield (
                tuple(fields),
                (
                    reading.part(
                        how, features, [(pieces, Role.MEASURE)], -0.5 - is_singled - (not pieces) + bool(counted), how
                    ),
                ),
                how,
            )


def _listing(reading: Reading, links: Sequence[ColumnLink]) -> str:
    """How several columns are named: 국어와 영어, 국어 영어, or by words that have nothing to do with each other."""
    question = reading.question
    shared = reduce(and_, (link.pieces for link in links))
    first, second, *_ = own = sorted(link.pieces & ~shared for link in links)
    if not all(own):
        return "within one another"
    between = run_of(last_of(first) + 1, first_of(second) - 1)
    if between & question.cued("and", "or") or question.sentence.marks_after(question.pieces[last_of(first)].end):
        return "joined"
    are_alike = abs(links[0].coverage - links[1].coverage) < 0.3 and links[0].is_written == links[1].is_written
    return "in a row" if between.bit_count() < 2 and are_alike else "apart"


def _elapsed(reading: Reading, start: Field, end: Field) -> Expression:
    text = reading.question.sentence.text
    spans: dict[str, ElapsedSpan] = {
        "몇년": "year",
        "몇개월": "month",
        "몇달": "month",
        "몇시간": "hour",
        "몇분": "minute",
    }
    plain: ElapsedSpan = "hour" if start.kind == "number" else "year" if start.grain == Grain.YEAR else "day"
    return Elapsed(start.node, end.node, next((span for word, span in spans.items() if word in text), plain))
