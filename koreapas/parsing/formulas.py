"""Figures that a question names by a word of their own, or by a range, and that no one column holds."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from koreapas.language.sentence import squeezed
from koreapas.parsing.contrasts import contrasted
from koreapas.parsing.fields import Field, kinship
from koreapas.parsing.measure import Measure
from koreapas.parsing.parts import Part, Role, union
from koreapas.parsing.reading import Reading
from koreapas.query.expressions.aggregates import Across
from koreapas.query.expressions.arithmetic import Arithmetic, Share

OLDEST = 200

_KINDS = {"share": "share", "ratio": "ratio", "less": "change", "times": "product"}
_RATE = re.compile(r"(?!증가|증감|감소|성장|변화|상승|하락|점유)([가-힣]{2})[율률]")
_AGES = re.compile(
    r"(\d+)(?:세|살)?(?:~|부터|에서)(\d+)(?:세|살)|(\d+)(?:세|살)(이상|이하|미만|초과)|([1-9]0)대(이상)?"
)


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


def age_ranges(reading: Reading, share: Part | None) -> Iterator[Measure]:
    """65세 이상, of a table with a column for each five years."""
    bands = {one: own for one in reading.profile.measures if (own := _ages_in(squeezed(one.name)))}
    text = reading.question.sentence.text
    for found in _AGES.finditer(text) if len(bands) > 2 else ():
        low, high = _ages(found)
        within = [one for one, (first, last) in bands.items() if low <= first and last <= high]
        covered = sorted(bands[one] for one in within)
        is_exact = len(within) > 1 and covered[0][0] == low and covered[-1][1] == high
        if not is_exact or any(before[1] + 1 != after[0] for before, after in pairwise(covered)):
            continue
        pieces = reading.question.span(*found.span()).pieces
        shared = union(reading.links[one.place].pieces | reading.links[one.place].asked for one in within)
        part = reading.part("ages", [], [(pieces | shared, Role.MEASURE)], 2.0, (low, high))
        node = Across("sum", tuple(one.node for one in within))
        yield Measure(node, (part,), tuple(within), "number")
        if share:
            whole = Across("sum", tuple(one.node for one in bands))
            totals = union(reading.links[one.place].pieces for one in reading.profile.measures if one not in bands)
            among = reading.part("siblings", ["of ages"], [(totals | reading.question.cued("all"), Role.OPERAND)])
            if sorted(bands.values())[0][0] == 0 and len({*bands.values()}) == len(bands):
                yield Measure(Share(node, whole), (part, share, among), tuple(within), "share", (whole, node))


def _ages_in(name: str) -> tuple[int, int] | None:
    if found := _AGES.search(name.replace("+", "이상").replace("이상세", "세이상")):
        return _ages(found)
    single = re.search(r"(?<![\d~])(\d+)세$", name)
    return (int(single[1]), int(single[1])) if single else None


def _ages(found: re.Match[str]) -> tuple[int, int]:
    if found[1]:
        return int(found[1]), int(found[2])
    if found[5]:
        return int(found[5]), OLDEST if found[6] else int(found[5]) + 9
    age = int(found[3])
    return {"이상": (age, OLDEST), "초과": (age + 1, OLDEST), "이하": (0, age), "미만": (0, age - 1)}[found[4]]
