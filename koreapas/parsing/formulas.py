"""Figures that a question names by a word of their own, and that no one column holds."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from koreapas.language.sentence import squeezed
from koreapas.parsing.contrasts import contrasted
from koreapas.parsing.fields import Field, kinship
from koreapas.parsing.measure import Measure
from koreapas.parsing.parts import Role
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.arithmetic import Arithmetic

_KINDS = {"share": "share", "ratio": "ratio", "less": "change", "times": "product"}
_RATE = re.compile(r"(?!증가|증감|감소|성장|변화|상승|하락|점유)([가-힣]{2})[율률]")


def named_formulas(reading: Reading) -> Iterator[Measure]:
    """달성률 is 실적 over 목표, unless a column is called so."""
    profile, question = reading.profile, reading.question
    for word, (operation, left, right) in (dict(_rates_by_stem(reading)) | profile.words.formulas).items():
        if (at := question.sentence.text.find(word)) < 0 or any(word in squeezed(one.name) for one in profile.fields):
            continue
        lefts, rights = (_called(reading, words.split()) for words in (left, right))
        pieces = question.span(at, at + len(word)).pieces
        for one, base in ((one, base) for one, base in product(lefts, rights) if one is not base and one not in rights):
            named = (reading.links[one.place].pieces | reading.links[base.place].pieces) & ~pieces
            cues = question.cued("percent", "per") if operation == "share" else 0
            claims = [(pieces | cues, Role.MEASURE), (named, Role.OPERAND)]
            part = reading.part("formula", [operation], claims, 2.0, word)
            if operation == "times":
                yield Measure(Arithmetic("*", one.node, base.node), (part,), (one, base), "product")
            else:
                node = contrasted(kind := _KINDS[operation], base.node, one.node)
                yield Measure(node, (part,), (one, base), kind, (base.node, one.node))


def _rates_by_stem(reading: Reading) -> Iterator[tuple[str, list[str]]]:
    """처리율 is 처리건수 over the column most like it that is never less."""
    figures = reading.profile.measures
    for found in _RATE.finditer(reading.question.sentence.text):
        for one in (one for one in figures if found[1] in one.name):
            wholes = [own for own in figures if own is not one and not (own.column.values < one.column.values).any()]
            if whole := max(
                wholes, key=lambda own: (reading.links[own.place].coverage, kinship(one, own)), default=None
            ):
                yield found[0], ["share", squeezed(one.name), squeezed(whole.name)]


def _called(reading: Reading, words: Sequence[str]) -> list[Field]:
    """The figures that have the first of those words that any has."""
    figures = [one for one in reading.profile.measures if "rate" not in one.classes]
    found = next(filter(None, ([one for one in figures if word in squeezed(one.name)] for word in words)), [])
    return sorted(found, key=lambda one: -reading.links[one.place].coverage)[:2]
