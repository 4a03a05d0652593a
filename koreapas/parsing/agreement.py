"""How well what a query gives agrees with what the question asks for, and with the turn before it."""

from itertools import product

from koreapas.language.sentence import squeezed
from koreapas.parsing.drafts import Draft
from koreapas.parsing.linked import Context
from koreapas.parsing.parts import Role, Signs
from koreapas.parsing.reading import Reading
from koreapas.parsing.vetoes.rules import points_at_nothing
from koreapas.query.node import Expression
from koreapas.query.result import Result
from koreapas.query.steps.rows import Distinct, Top
from koreapas.tables.column import Column, Kind

FEW, SEVERAL = 5, 30  # items

_RATES = ("growth", "decline", "share")


def agreement(reading: Reading, draft: Draft, result: Result | None) -> Signs:
    signs = _as_follow_up(reading, reading.context, draft) if reading.context else {}
    if result is None or not result.items:
        return signs | ({"result: empty": -3.0} if result else {"result: fault": -1.5})
    items, column = result.items, [one for one in result.values if one.known.any()][-1]
    size = "one" if len(items) == 1 else "few" if len(items) <= FEW else "several" if len(items) <= SEVERAL else "many"
    kind = "time" if column.kind.is_time else str(column.kind)
    if column.kind.is_words:
        kind = "figures" if items[0].rpartition(": ")[2][:1].isdecimal() else "text"
    form = f"keyed {kind}" if result.keys else kind
    names = [size, f"{size} from {draft.shape}", f"{size} {form}", form, *(f"{form} for {tag}" for tag in reading.asks)]
    signs |= {f"result: {name}": 0.0 for name in names} | ({"result: too many": -0.7} if size == "many" else {})
    own = squeezed(items[0])
    if len(items) == 1 and column.kind != Kind.YES_NO and len(own) > 1 and own in reading.question.sentence.text:
        signs[f"result: echo from {draft.shape}"] = 0.0 if "top" in draft.shape else -1.5
    if column.kind == Kind.NUMBER and len(items) == 1 and column.texts is None:
        name = f"result: {_size_of(column)} {draft.series.kind}"
        if reading.question.sentence.text.isascii() and reading.question.cued("percent", "share", "ratio"):
            signs[f"{name} for a rate"] = 0.0
        signs[name] = -2.0 * (name == "result: hundred share")  # the part was taken for the whole too
    if any(isinstance(step, Top) and 1 < step.count > len(items) for step in result.query.steps) and isinstance(
        result.query.steps[-1], Distinct
    ):
        signs["mismatch: fewer names than asked"] = -6.0  # the three largest sales were all of one item
    return signs | _mismatches(reading, draft, kind, bool(result.keys), len(items))


def _size_of(column: Column) -> str:
    value = float(column.values[column.known][0])
    plain: dict[float, str] = {0: "zero", 1: "one", 100: "hundred"}
    return plain.get(value) or ("negative" if value < 0 else "above 100" if value > 100 else "positive")


def _mismatches(reading: Reading, draft: Draft, kind: str, is_keyed: bool, count: int) -> Signs:
    wanted, measure = reading.wanted, draft.series.measure
    is_rate = draft.series.kind in _RATES or bool(
        measure and {"rate", "percentages"} & {*measure.fields[0].classes, *measure.fields[0].traits}
    )
    is_computed = draft.series.shape == "scalar" and draft.series.kind not in ("min", "max")
    doubts = {
        "yes or no for a what": (bool(wanted) and kind == "yes/no", -4.0),
        "no yes or no for a whether": (reading.asks_whether and kind != "yes/no", -2.5),
        "text for a number": (wanted in ({"number"}, {"number", "percent"}) and kind == "text", -3.0),
        "time for a number": (wanted == {"number"} and kind == "time", -2.0),
        "number for a name": (wanted == {"name"} and kind == "number" and not is_keyed, -2.0 - is_computed),
        "no time for a when": (
            wanted == {"time"} and not is_keyed and (kind in ("text", "yes/no") or is_computed),
            -2.0,
        ),
        "no rate for a percent": ("percent" in wanted and kind == "number" and not is_rate, -2.5),
        "keys unasked": (is_keyed and not reading.question.cued("by", "with", "and", "ranking", "list"), -1.0),
        "no keys for a by": (
            not is_keyed and "groups" in wanted and not draft.shape.startswith(("top", "having")),
            -1.5,
        ),
        "an adjective of another column": (_misses_its_adjective(reading, draft), -3.0),
        "a top of several breakdowns": (_mixes_breakdowns(reading, draft), -2.5),
        "bare figures": (kind == "number" and count > 1 and not is_keyed, -1.5),
    }
    return {f"mismatch: {name}": prior for name, (holds, prior) in doubts.items() if holds}


def _mixes_breakdowns(reading: Reading, draft: Draft) -> bool:
    """Among the rows of 성별, 연령별 and 지역별 at once."""
    kinds, selection = {one for one, _, _ in reading.profile.breakdowns}, draft.series.selection
    return draft.shape.startswith("top") and any(selection.distinct(one) > 1 for one in kinds)


def _misses_its_adjective(reading: Reading, draft: Draft) -> bool:
    """더 길어? is of the length, if the table has one and no other figure is named."""
    fields = [*(draft.series.measure.fields if draft.series.measure else ())]
    fields += [atom.field for atom in draft.series.origin.atoms if atom.field.kind == "number"]
    links = [reading.links[one.place] for one in fields]
    return bool(reading.described) and not any(link.pieces or link.asked & reading.described for link in links)


def _as_follow_up(reading: Reading, context: Context, draft: Draft) -> Signs:
    """One that names no column and no operation asks for the same as before."""
    parts = draft.state.parts()
    own = [part for part in parts if isinstance(part.identity, str | tuple)]
    before = {one for one in context.identities if not isinstance(one, Expression)}
    said = {part.identity for part in own if any(pieces for pieces, _ in part.claims)}
    used = {part.identity for part in own}
    dropped, added = min(len(before - used), 2), min(len(used - before - said), 2)
    wording = "new words" if said - before else "the same words" if said else "no words"
    atoms = draft.series.origin.atoms
    kept, named = (
        sum(not atom.anchor and atom.condition in context.identities for atom in atoms),
        sum(bool(atom.anchor) for atom in atoms),
    )
    return {
        f"follow-up: {wording}, drops {dropped}": -1.5 * dropped * (not said),
        f"follow-up: {wording}, adds {added}": -1.5 * added * (not said),
        f"follow-up: {wording}, same shape {draft.shape == context.shape}": 0.7 * (draft.shape == context.shape),
        f"follow-up: {wording}, keeps {min(kept, 2)} conditions beside {min(named, 2)}": 0.0,
        **_of_pointing(reading, context, draft),
        **_of_swapping(reading, context, draft),
    }


def _of_pointing(reading: Reading, context: Context, draft: Draft) -> Signs:
    signs = {}
    if points_at_nothing(reading, context, draft):
        signs["follow-up: points at nothing"] = -3.0
    if reading.pointing("both"):
        has_two = draft.series.origin.names_several
        signs[f"follow-up: both, of two names {has_two}"] = 1.0 if has_two else -1.0
    return signs


def _of_swapping(reading: Reading, context: Context, draft: Draft) -> Signs:
    """After the year of most N2O, 메탄은? asks for methane's year; after the dearest item, 재고는? for its stock."""
    fields = reading.profile.measures
    old = next((one for one in fields if (Role.MEASURE, one.name) in context.identities), None)
    if old is None or not context.shape.startswith("top"):
        return {}
    said = {part.identity for part in draft.state.parts() if any(pieces for pieces, _ in part.claims)}
    is_pointing = bool(reading.pointing("that"))
    signs = {}
    for role, one in product((Role.MEASURE, Role.OUTPUT), fields):
        if (role, one.name) in said and one is not old:
            is_alike = one.classes == old.classes and one.column.unit == old.column.unit
            is_expected = (role == Role.MEASURE) == (is_alike and not is_pointing)
            signs[f"follow-up: new {role.name.lower()}, alike {is_alike}, pointing {is_pointing}"] = 1.0 * is_expected
    return signs
