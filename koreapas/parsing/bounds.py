"""What the words around a number or a period make of it: 이상, 넘는, 보다 싼, 부터."""

from typing import NamedTuple

from koreapas.language.amounts import Amount
from koreapas.language.question import Cue, Question
from koreapas.parsing.parts import run_of
from koreapas.query.expressions.comparisons import Sign
from koreapas.query.expressions.references import Constant
from koreapas.tables.column import Column
from koreapas.values.units import CLOCK, stated_unit

REACH = 4  # pieces: 20홈런 20도루 이상

_SIGNS: dict[str, Sign] = {
    "at_most": "<=",
    "at_least": ">=",
    "above": ">",
    "below": "<",
    "since": ">=",
    "until": "<=",
    "after": ">",
    "before": "<",
}
_THAN: dict[str, Sign] = {
    "high": ">",
    "late": ">",
    "after": ">",
    "since": ">",
    "low": "<",
    "early": "<",
    "before": "<",
    "until": "<",
}
OPPOSITES: dict[Sign, Sign] = {"=": "!=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Bound(NamedTuple):
    sign: Sign
    pieces: int  # of its cues
    features: list[str]
    prior: float


def bounds_of(question: Question, mention: Cue) -> list[Bound]:
    """All that it may be, but for equality."""
    found = {}
    if than := question.cue_after(mention.last, "than") or _before(question, mention, "than"):
        for tag, sign in _THAN.items():
            if cue := question.cue_after(than.last, tag, reach=REACH + 1) or _before(question, than, tag, reach=3):
                found[sign] = Bound(
                    sign, than.pieces | cue.pieces, [f"than {tag}"], -0.2 * abs(cue.first - than.last - 1)
                )
    for tag, sign in _SIGNS.items():
        after = question.cue_after(mention.last, tag, reach=REACH)
        if after and _has_a_nearer_owner(question, mention, after):
            continue
        cue = after or _before(question, mention, tag, is_korean=tag in ("at_least", "at_most"))
        distance = after.first - mention.last if after else 1
        if cue and (sign not in found or found[sign].prior < 0.8 - 0.8 * distance) and not (than and distance > 1):
            found[sign] = Bound(sign, cue.pieces, [tag, f"cue {distance} away"], 0.8 - 0.8 * distance)
    for bound in list(found.values()):  # 넘지 않는
        if denial := question.cue_after(bound.pieces.bit_length() - 1, "not", reach=3):
            denied = Bound(OPPOSITES[bound.sign], bound.pieces | denial.pieces, ["denied"], bound.prior - 0.3)
            found.setdefault(denied.sign, denied)
    return list(found.values())


def _has_a_nearer_owner(question: Question, mention: Cue, cue: Cue) -> bool:
    """The 이상 of 2023년 1월 61세 이상 does not bound the period."""
    between = run_of(mention.last + 1, cue.first - 1)
    is_period = any(question.span(one.start, one.end) == mention for one in question.times)
    return is_period and any(not question.span(one.start, one.end).pieces & ~between for one in question.amounts)


def _before(question: Question, mention: Cue, tag: str, reach: int = 2, is_korean: bool = False) -> Cue | None:
    """Where English puts it."""
    cue = question.cue_before(mention.first, tag, reach=reach)
    return cue if cue and (question.pieces[cue.first].text.isascii() or is_korean) else None


def range_between(question: Question, low: Cue, high: Cue) -> int | None:
    """The pieces that make the two a range, if they are one."""
    within = run_of(low.last + 1, high.first - 1)
    if not 0 <= high.first - low.last - 1 <= 2:
        return None
    closing = question.cue_after(high.last, "between", "until") or question.cue_before(low.first, "between", "since")
    is_dashed = question.sentence.marks_after(question.pieces[low.last].end) == "-"
    if is_dashed or within & question.cued("between", "since") or closing:
        return within | (closing.pieces if closing else 0)
    return None


def constant_for(amount: Amount, column: Column | None) -> Constant:
    """With its unit only if the column's can be converted to it."""
    if amount.unit == CLOCK.name:
        return Constant(amount.text)
    unit = column.units[0] if column else None
    if column and unit and amount.unit == "%" and not unit.name and (abs(column.values[column.known]) <= 1).all():
        return Constant(round(amount.size / 100, 10))
    if unit and unit.name and amount.unit and stated_unit(amount.unit).dimension == unit.dimension:
        return Constant(amount.text + amount.unit)
    return Constant(amount.text if amount.is_scaled else int(amount.size) if amount.size.is_integer() else amount.size)
