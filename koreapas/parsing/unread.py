"""The words for which a question is declined."""

from typing import NamedTuple

from koreapas.parsing.parse import Parse
from koreapas.parsing.parts import union

HARMFUL = 0.25  # the chance that a piece matters and was not read, from which it is named
NEARLY_WORST = 0.5  # of the worst piece's chance

_OF_ROWS = {"period", "number", "rival listed", "follows a cell closely", "leads a cell closely", "cell", "unknown"}


class Unread(NamedTuple):
    words: list[str]  # as they were typed, without their particles
    reason: str  # "entity" if they would have picked rows; "attribute" if a column, or something else


def unread_words(parse: Parse) -> Unread | None:
    question, harm = parse.reading.question, parse.harm.tolist()
    least = max(HARMFUL, NEARLY_WORST * max(harm))
    places = [
        place for place, chance in enumerate(harm) if chance >= least and "suffix" not in question.pieces[place].tags
    ]
    if not places:
        return None
    whole = union(question.word_around(place) for place in places)
    names_rows = _OF_ROWS & {*parse.pieces.features[max(places, key=harm.__getitem__)]}
    return Unread(question.words_at(whole), "entity" if names_rows else "attribute")
