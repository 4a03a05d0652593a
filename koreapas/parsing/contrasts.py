"""The ways to set one figure against another."""

from koreapas.parsing.parts import Part, Role, last_of
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.arithmetic import Arithmetic, Change, Share
from koreapas.query.expressions.comparisons import Comparison
from koreapas.query.expressions.references import Constant
from koreapas.query.node import Expression

# The cues of each way to set one figure against another; the first is its own.
CONTRASTS = {
    "change": ("change", "rise", "fall", "than", "more", "how_much", "high", "gap"),
    "fall": ("fall", "than", "more", "how_much", "low"),
    "gap": ("gap", "than", "and", "between", "how_much"),
    "growth": ("growth", "percent", "rise", "fall", "change", "than", "high"),
    "decline": ("percent", "fall", "growth", "than", "low"),
    "ratio": ("ratio", "per", "than", "share"),
    "share": ("share", "percent", "among", "than"),
    "exceeds": ("than", "high", "more", "rise", "above", "low", "fall", "below", "whether", "same"),
}
_OF_ANY_CONTRAST = (
    "gap", "than", "change", "rise", "fall", "more", "ratio", "per", "share", "percent", "growth", "compound",
    "between", "last_period", "except", "above", "below", "before", "after", "same",
)  # fmt: skip
_BEFORE_A_MARKER = ("때", "당시", "쪽", "것", "거")
NAMES = {
    "change": "증감",
    "fall": "감소",
    "gap": "차이",
    "growth": "증감률",
    "decline": "감소율",
    "ratio": "배수",
    "share": "비율",
}


def contrasted(op: str, base: Expression, other: Expression, rate_base: float = 1.0) -> Expression:
    """`rate_base` is the 10,000 of 1만 명당."""
    match op:
        case "change" | "gap" | "growth":
            return Change(op, base, other)
        case "fall":
            return Change("change", other, base)
        case "decline":
            return Share(Change("change", other, base), base)
        case "ratio":
            ratio = Arithmetic("/", other, base)
            return ratio if rate_base == 1 else Arithmetic("*", ratio, Constant(int(rate_base)))
        case "share":
            return Share(other, base)
    return Comparison(">", other, base)


def asks_if_same(reading: Reading) -> bool:
    """It ends in 같아? or 동일한가요?"""
    question = reading.question
    is_last = any(question.distance(cue.last, len(question.pieces) - 1) < 4 for cue in question.cues.get("same", ()))
    return is_last and reading.asks_whether and not question.cued("than")


def contrasts(reading: Reading) -> list[tuple[str, Part]]:
    def has(*tags: str) -> bool:
        return bool(reading.question.cued(*tags))

    moves, is_rate = (
        has("rise", "fall", "change") or (has("than") and has("high", "low", "more")),
        has("percent", "growth"),
    )
    cued = {
        "change": (moves or has("last_period")) and not has("growth"),
        "fall": has("fall") or (has("than") and has("low")),
        "growth": has("growth") or (is_rate and (moves or has("last_period"))),
        "decline": is_rate and has("fall", "low"),
        "share": has("share") or (has("percent") and not moves),
        "ratio": has("ratio", "per"),
        "exceeds": asks_if_same(reading)
        or (has("than", "rise", "fall", "above", "below", "before", "after") and not has("how_much")),
    }
    parts = [
        (op, reading.op(op, Role.COMPARISON, *tags, uncued=-5.0, is_cued=cued.get(op)))
        for op, tags in CONTRASTS.items()
    ]
    carried = reading.context.identities if reading.context else ()
    if not (reading.context or has(*_OF_ANY_CONTRAST) or reading.question.sentence.text.isascii()):
        return []
    is_possible = is_rate or has("share", "compound")
    parts = [
        (op, part) for op, part in parts if is_possible or op in carried or op not in ("growth", "decline", "share")
    ]
    return sorted(
        (pair for pair in parts if reading.is_offered(pair[1])), key=lambda pair: -reading.scorer.worth(pair[1])
    )[:5]


def orientation(reading: Reading, op: str, base: int, other: int, *more: str) -> Part:
    """Which of two mentions is the one that the other is measured against."""
    question = reading.question

    def marker(pieces: int) -> str:
        last = last_of(pieces) if pieces else 0
        last += any(piece.text in _BEFORE_A_MARKER for piece in question.pieces[last + 1 : last + 2])  # 셀마 때에 비해
        tags = (tag for tag in ("than", "among", "per", "since") if pieces and question.cue_after(last, tag))
        return next(tags, "none")

    is_down = op == "exceeds" and bool(
        question.cued("low", "below") or (question.cued("fall") and not question.cued("high"))
    )
    is_down ^= op == "exceeds" and "of ranks" in more and bool(question.cued("high", "low"))  # a higher rank is less
    way = f"{op}{' down' * is_down}: base"
    features = [
        f"{way} {'first' if base < other else 'second'}",
        f"{way} marked {marker(base)}",
        f"{way} before {marker(other)}",
    ]
    agreement = (
        (marker(base) != "none") - (marker(other) != "none") + 0.5 * ("earlier" in more) - 0.5 * ("later" in more)
    )
    if op != "exceeds" and marker(base) == "none" and question.cued("per") & 1 << last_of(other) + 1:
        agreement -= 4  # 인구 대비 can only be the base
    if op == "ratio" and question.cued("per") & 1 << last_of(base) + 1:
        agreement += 2
    return reading.note(
        *features, *(f"{way} {name}" for name in more), prior=(-agreement if is_down else agreement) - 0.5
    )
