"""The words for which a question is declined."""

from typing import NamedTuple

from koreapas.language.question import Question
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
    places = [place for place, chance in enumerate(harm) if chance >= least and not _is_an_ending(question, place)]
    if not places:
        return None
    whole, worst = union(question.word_around(place) for place in places), max(places, key=harm.__getitem__)
    named = union(link.pieces for link in parse.reading.linked.values)
    begins_a_name = (named & question.word_around(worst)) >> worst + 1
    names_rows = begins_a_name or _OF_ROWS & {*parse.pieces.features[worst]}
    return Unread(question.words_at(whole), "entity" if names_rows else "attribute")


def _is_an_ending(question: Question, place: int) -> bool:
    """The 서 of 서대전역 is none."""
    piece, breaks = question.pieces[place], question.sentence.breaks
    return "suffix" in piece.tags and (piece.start not in breaks or piece.end in breaks)
