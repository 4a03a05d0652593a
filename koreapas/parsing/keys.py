"""What a question could group by."""

from collections import Counter
from typing import NamedTuple, get_args

from koreapas.parsing.fields import FEW_VALUES, PLACE_ENDINGS, Field
from koreapas.parsing.parts import Part, Role
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.arithmetic import Bin
from koreapas.query.expressions.dates import DatePart, Span, Within
from koreapas.query.expressions.texts import Word
from koreapas.query.node import Expression
from koreapas.values.periods import Grain, date_part


class Key(NamedTuple):
    node: Expression
    parts: tuple[Part, ...]
    field: Field
    kind: str


def keys(reading: Reading, count: int) -> list[Key]:
    profile, question = reading.profile, reading.question
    fields = [
        one
        for one in profile.fields
        if one.distinct > 1 and (one.kind != "number" or (_recurs(one) and reading.links[one.place].pieces))
    ]
    found = [Key(one.node, (part,), one, one.kind) for one, part in reading.best_columns(fields, Role.KEY, count)]

    def derived(node: Expression, one: Field, kind: str, tag: str, *more: str) -> Key:
        link, cues = reading.links[one.place], question.cues.get(tag, [])
        is_by = any(question.cue_after(cue.last, "by", reach=1) or cue.pieces & question.cued("by") for cue in cues)
        claims = [(question.cued(tag), Role.KEY), (link.pieces | link.asked, Role.KEY)]
        features = [f"by {is_by}", f"column named {bool(link.pieces)}", *more]
        return Key(node, (reading.part(f"key {tag}", features, claims, -1.0 + is_by, (tag, one.name)),), one, kind)

    def is_said(tag: str, one: Field) -> bool:
        return tag in question.cues or bool(reading.context and (tag, one.name) in reading.context.identities)

    for one, _ in reading.best_columns([one for one in profile.of_kind("time") if one.distinct > 1], Role.KEY, 2):
        years = (
            len(set(date_part(one.column.values[one.column.known][[0, -1]], "year").tolist()))
            if one.column.known.all()
            else 2
        )
        for span in get_args(Span):
            if not is_said(span, one) or Grain[span.upper()] >= one.grain:
                continue
            recurs = span in ("half", "quarter", "month")  # in each year
            if recurs:
                found.append(derived(DatePart(one.node, span), one, "time", span, f"bare in {years} years"))
            if not (recurs and one.column.is_yearless):
                found.append(derived(Within(one.node, span), one, "time", span, f"dated in {years} years"))
        if is_said("weekday", one) and one.grain >= Grain.DAY:
            found.append(derived(DatePart(one.node, "weekday"), one, "text", "weekday"))
        if is_said("hour", one) and one.grain >= Grain.SECOND:
            found.append(derived(DatePart(one.node, "hour"), one, "text", "hour"))
    for one in [one for one in profile.of_kind("text") if "address" in one.classes or "place" in one.classes][:3]:
        for tag, endings in PLACE_ENDINGS.items():
            named = {
                link.pieces
                for link in reading.linked.values
                if link.field is one and question.words_at(link.pieces)[-1].endswith(endings)
            }
            is_wanted = (is_said(tag, one) or len(named) > 1) and all(tag not in own.classes for own in profile.fields)
            if is_wanted and (place := _word_ending_in(one, endings)):
                found.append(derived(Word(one.node, place), one, "text", tag, *one.traits[1:]))
    for one, _ in reading.best_columns(profile.measures, Role.KEY, 2) if "band" in question.cues else ():
        width = next(
            (
                amount
                for amount in question.amounts
                if amount.size > 0 and question.cue_after(question.span(amount.start, amount.end).last, "band")
            ),
            None,
        )
        if width or "age" in one.classes:
            key = derived(
                Bin(one.node, int(width.size) or width.size if width else 10, suffix="" if width else "대"),
                one,
                "text",
                "band",
            )
            claims = [(question.span(width.start, width.end).pieces if width else 0, Role.NUMBER)]
            found.append(key._replace(parts=(*key.parts, reading.part("width", [], claims))))
    best = sorted(found, key=lambda key: -reading.scorer.worth(key.parts[0]))[: count + 1]
    said = Counter(link.field for link in reading.linked.values if link.features[0] == "whole")
    compared = [one for one in fields if said[one] > 1 and all(key.node is not one.node for key in best)]
    return best + [Key(one.node, (reading.column(one, Role.KEY),), one, one.kind) for one in compared[:1]]


def _recurs(one: Field) -> bool:
    return one.distinct <= FEW_VALUES and ("unique" not in one.traits or "leftmost" in one.traits)


def _word_ending_in(one: Field, endings: tuple[str, ...]) -> int:
    """The place, from 1, of the word that tells an address's district or town; 0 if there is none."""
    cells = [text.split()[:4] for text in one.column.words[:: max(1, len(one.column.words) // 60)]]
    counts = Counter(
        place for words in cells if len(words) > 1 for place, word in enumerate(words) if word.endswith(endings)
    )
    varied = [
        place
        for place in sorted(counts)
        if counts[place] > 0.6 * len(cells) and len({words[place] for words in cells if len(words) > place}) > 1
    ]
    is_province = endings is PLACE_ENDINGS["province"]
    return next((place + 1 for place in varied if (place == 0) == is_province or len(varied) == 1), 0)
