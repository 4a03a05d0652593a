"""Columns that have a question's words, and also something that it did not ask for."""

import re

from koreapas.parsing.fields import Field
from koreapas.parsing.linked import Linked

_OF_A_SEX = re.compile("[남여][자성]|(?<![가-힣])[남여](?![가-힣])")
_NAMES_A_SEX = re.compile("[남여녀]|성별|할[머아]|[a-z]{3}")
_NEGATED = re.compile("(?<![가-힣])[불비미무부][가-힣]{2}")
_SUM_OF_MONEY = re.compile("(?:[출입매래]|금|총)액")


def unasked_cost(linked: Linked, one: Field) -> float:
    """What is taken from that column's prior."""
    return 2.0 * _is_of_a_sex(linked, one) + 4.0 * _is_an_opposite(linked, one) + 3.0 * _is_a_weight(linked, one)


def _is_of_a_sex(linked: Linked, one: Field) -> bool:
    """이혼 인구 is not 남자-이혼, if a column that is of both has those words too."""
    pieces, text = linked.columns[one.place].pieces, linked.question.sentence.text
    if not pieces or not _OF_A_SEX.search(one.name) or _NAMES_A_SEX.search(text) or linked.context:
        return False
    others = (own for own in linked.profile.measures if not _OF_A_SEX.search(own.name))
    return any(not pieces & ~linked.columns[own.place].pieces for own in others)


def _is_an_opposite(linked: Linked, one: Field) -> bool:
    """매우 만족 is not the column 매우 불만족 beside it."""
    return bool(linked.columns[one.place].pieces) and any(
        found[0] not in linked.question.sentence.text
        and one.name[: found.start()] + one.name[found.start() + 1 :] in linked.profile.typed.names
        for found in _NEGATED.finditer(one.name)
    )


def _is_a_weight(linked: Linked, one: Field) -> bool:
    """수출액 is not the weight of what was exported."""
    is_weight = "weight" in one.classes and "money" not in one.classes
    return is_weight and bool(_SUM_OF_MONEY.search(linked.question.sentence.text))
