"""유료예요, 무료예요? asks for the column that has both, and picks no rows."""

import re
from itertools import permutations

from koreapas.language.question import Question
from koreapas.parsing.links import ColumnLink
from koreapas.parsing.parts import first_of, last_of
from koreapas.parsing.values import ValueLink

_ASKING = r"(?:이?야|이?[예에]요|인가요?|인지|입니까|임|이?니|이?냐)"
_BETWEEN = re.compile(rf"{_ASKING}(?:아니면|또는)?|아니면")


def without_choices(question: Question, columns: list[ColumnLink], values: list[ValueLink]) -> list[ValueLink]:
    """The values that are left. The choices become the link of their column."""
    whole, text = [one for one in values if one.features[0] == "whole"], question.sentence.text
    for first, second in permutations(whole, 2):
        end, start = question.pieces[last_of(first.pieces)].end, question.pieces[first_of(second.pieces)].start
        is_asked = re.match(_ASKING, text[question.pieces[last_of(second.pieces)].end :])
        if first.field is second.field and is_asked and _BETWEEN.fullmatch(text, end, start):
            pieces = (2 << last_of(second.pieces)) - (1 << first_of(first.pieces))
            own = columns[first.field.place]
            columns[first.field.place] = ColumnLink(
                pieces | own.pieces, coverage=1.0, features=["full", "its values as choices"], prior=1.5
            )
            return [one for one in values if not one.pieces & pieces]
    return values
